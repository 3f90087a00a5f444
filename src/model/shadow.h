/* Shadow memory: what a checked kernel keeps about the user's memory. passes/backend/shadow.cl is
 * the code that keeps it, and src/check reads what it found.
 *
 * The host describes it in more words of the first hidden argument, after those of the objects.
 * The shadow itself is the third hidden argument: 64-bit words that start as zeros. First come the
 * findings and the witnesses, which are read back. Then come the slots, and the shadows of buffers.
 * A slot holds the shadow of one work-group's local memory, for as long as that group runs.
 * Where a barrier orders only some lanes, it starts with 32 bits per work-item and lane: a clock.
 */
#pragma once

#include "model/hidden.h"
#include "model/signature.h"

enum {
    SHADOW_LEADING_GROUPS, /* that run besides those of the probe */
    SHADOW_ITEM_BITS,      /* a work-item is its group, above this many bits of its local id */
    SHADOW_SLOTS,
    SHADOW_SLOT_WORDS, /* 0 when no local memory is watched */
    SHADOW_LOCKS_AT,   /* per slot: one more than its group, above 32 bits of its users */
    SHADOW_SLOTS_AT,
    SHADOW_WITNESSES_AT,
    SHADOW_WATCHED_RACE, /* one more than the RaceClass whose accesses are witnessed; 0 for none */
    SHADOW_WATCHED_KEY,
    SHADOW_ENTRIES, /* then per object: */
};

/* A cell is the piece of an object that has one shadow word. */
enum {
    ENTRY_CELLS,      /* that are watched for races; 0 for none */
    ENTRY_FIRST_CELL, /* a large buffer is watched one window at a time */
    ENTRY_CELL_SHIFT, /* log2 of a cell's bytes */
    ENTRY_ORIGIN,     /* bytes from the start of the buffer, for an alias */
    ENTRY_START,      /* of its words, in the shadow or in a slot */
    ENTRY_FINDINGS,   /* where its buffer's are */
    ENTRY_UNSET,      /* of local memory: one more than the word of a slot at which a byte for each
                         of its bytes starts, to say whether that has a value; 0 for none */
    ENTRY_WORDS,
};

/* In a kernel that orders lanes, a cell has more words. The first then takes a sub-group for one
 * work-item, and the others find the races within it. */
enum { CELL_SHARED, CELL_LAST_WRITE, CELL_LOWEST_READ, CELL_HIGHEST_READ, CELL_WORDS };

/* Of one buffer, the first of these that has a race is reported. */
typedef enum {
    RACE_OF_GROUPS,
    RACE_WITH_COPY, /* an async copy that nobody has waited for */
    RACE_OF_ITEMS,  /* of one group, with no barrier between */
    RACE_OF_LANES,  /* of one sub-group, in a kernel that orders lanes */
    RACE_BENIGN_OF_GROUPS,
    RACE_BENIGN_OF_ITEMS,
    RACE_BENIGN_OF_LANES,
    N_RACE_CLASSES,
} RaceClass;

/* Findings and witnesses only ever rise, so a minimum is kept as the complement. */
enum {
    FINDING_WRAPPED,     /* a conflict came after more barriers than a shadow word counts */
    FINDING_NO_SLOT,     /* a work-group gave up waiting for one */
    FINDING_UNAWAITED,   /* one more than an async copy that a work-item never waited for */
    FINDING_UNSET_LOCAL, /* bits without a value were, or may have been, in or from local memory */
    FINDING_LANES_WRAPPED, /* a work-group had more meetings than a cell's words count */
    FINDING_LANE_PAIR,     /* the complement of the watched race of lanes; see below */
    FINDING_RACES,         /* then per object and RaceClass, the complement of the least key */
};

/* A key is a cell. Within a group it is also the number of barriers that came before, or the event
 * of a copy; and in local memory the group. */
#define KEY_GLOBAL_CELL_BITS 40
#define KEY_LOCAL_CELL_BITS 22
#define SHADOW_CLOCK_BITS 13
#define SHADOW_WHO_BITS 28

/* A race of lanes is two accesses and their work-items. From the top bits down: the work-item that
 * came second, the lane of the first, and the access of each. */
#define SHADOW_LANE_BITS 6
#define SHADOW_ACCESS_BITS 12

/* Per access of the kernel, the least and the greatest of each of these among its executions at the
 * watched key. */
enum {
    WITNESS_WHO,
    WITNESS_VALUE,    /* a hash of what it writes, above SHADOW_WHO_BITS of who writes it */
    WITNESS_EPOCH,    /* barriers before it that order its address space */
    WITNESS_BARRIERS, /* all barriers before it */
    WITNESS_OBJECT,
    N_WITNESSED,
};

/* The masks of a private variable start at its size, rounded up to this. */
#define MASK_ALIGNMENT 8

typedef enum {
    TOUCH_READ = 1 << 0,
    TOUCH_WRITE = 1 << 1,
    TOUCH_ATOMIC = 1 << 2,
    TOUCH_PEEK = 1 << 3, /* a read that expects atomics to change the value meanwhile */
    TOUCH_TYPES = 15,
    TOUCH_BY_COPY = 1 << 4,
    TOUCH_LOCAL = 1 << 5,
} Touch;

/* How an access might be ordered with another work-item's through a flag, which shadows do not
 * follow. The other needs the same bit. */
typedef enum { FLAG_ACROSS_GROUPS = 1 << 0, FLAG_WITHIN_GROUP = 1 << 1 } FlagScope;

/* A place that reads or writes memory which other work-items can reach. */
typedef struct {
    SourceLine place;
    unsigned touch; /* Touch */
    bool is_atomic_load;
    unsigned releases; /* FlagScope: a fence and an atomic write can follow it */
    unsigned acquires; /* it can follow an atomic or volatile read whose value is used */
} SharedAccess;

/* The words of the first hidden argument. The steps of an interpreter follow them. */
static inline size_t control_length(size_t n_objects, bool has_shadow)
{
    return CONTROL_OBJECTS + OBJECT_WORDS * n_objects +
           (has_shadow ? SHADOW_ENTRIES + ENTRY_WORDS * n_objects : 0);
}
