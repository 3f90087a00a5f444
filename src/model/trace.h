/* The third hidden argument, which only a traced kernel has: an array of 64-bit words.
 *
 * The raw words that one traced work-item writes are called its tape. That holds the number of
 * every block that it enters, each followed by the words of that block's events; the facts list
 * those, so no word needs a tag. Work-groups are sampled by strata, each of TRACE_PERIOD groups in
 * a row. */
#pragma once

#include "model/hidden.h"
#include "model/signature.h"

enum {
    TRACE_PERIOD,       /* at most one work-group runs in each stratum of this many; 0 for all */
    TRACE_FIRST_FAULTY, /* the lowest linear id of a work-item that faulted, in 32 bits */
    TRACE_ITEMS_AT,     /* where ITEM_WORDS per work-item of each stratum start */
    TRACE_GROUPS,       /* then per stratum, the group that runs */
};

enum {
    ITEM_START,    /* of its tape, which has one spare word at the end */
    ITEM_CAPACITY, /* words that fit */
    ITEM_LENGTH,   /* words that it had to write */
    ITEM_FAULT,    /* one more than the site of its first fault */
    ITEM_FAULT_AT,
    ITEM_FAULT_ADDRESS,
    ITEM_WORDS,
};

typedef enum {
    EVENT_LINE,
    EVENT_BARRIER,
    EVENT_ACCESS,  /* an address; a count and a stride if it is "counted"; then the value's lanes */
    EVENT_IMAGE,   /* an address that only names the image; the coordinates; the value's lanes */
    EVENT_POINTER, /* the address that a variable gets */
    EVENT_WORK,    /* "size" instructions have run, up to and with the next call or jump */
    EVENT_BRANCH,  /* the condition of the bitcode's branch number "size" */
} EventKind;

/* A scalar or vector on a tape, a word per lane. */
typedef struct {
    bool is_real;
    unsigned size;
    unsigned lanes; /* 0 if it was not recorded */
} ValueShape;

/* The kinds of operation in a GPU's code that differ in cost; src/warp/costs.c has the costs. */
typedef enum {
    OPERATION_NONE, /* the compiler folds it into others */
    OPERATION_SIMPLE,
    OPERATION_BRANCH,
    OPERATION_ACCESS,
    OPERATION_IMAGE_ACCESS,
    OPERATION_CONVERSION,
    OPERATION_INTEGER_TO_FLOAT,
    OPERATION_EXTREME, /* the lesser or the greater of two floating-point numbers */
    OPERATION_SWITCH,
    OPERATION_GLOBAL_ID,
    OPERATION_INTEGER_DIVISION,
    OPERATION_INTEGER_DIVISION_BY_CONSTANT,
    OPERATION_INTEGER_DIVISION_AGAIN, /* by a number whose reciprocal is at hand */
    OPERATION_FLOAT_DIVISION,
    OPERATION_FLOAT_DIVISION_BY_CONSTANT,
    OPERATION_MATH,
    N_OPERATION_KINDS,
} OperationKind;

typedef struct {
    OperationKind kind;
    double count;           /* per work-item: a vector's lanes, or an access's requests */
    const char *function;   /* for OPERATION_MATH */
    bool is_float;          /* floating-point arithmetic */
    bool is_double;         /* it takes the double-precision unit */
    bool is_long;           /* it works on integers of 64 bits */
    bool changes_precision; /* of a floating-point number */
    bool is_loop_overhead;  /* it counts or steps in a loop that is short enough to be unrolled */
} GpuOperation;

/* A block's longest chains of loads, of which each waits for the one before. */
typedef struct {
    unsigned depth; /* in global memory */
    unsigned local_depth;
    unsigned batch; /* trips whose loads start together, once the loop is unrolled; at least 1 */
    bool is_unrolled_whole;
} LoadChain;

typedef struct {
    EventKind kind;
    SourceLine place;
    size_t words;
    Space space;
    bool reads;
    bool writes;
    bool is_counted;
    bool is_combined;         /* an atomic whose lanes on one address take a single turn */
    bool by_group;            /* the work-group shares the elements out */
    uint64_t size;            /* of an element */
    uint64_t piece;           /* bytes per work-item and request */
    GpuOperation *operations; /* of a line, in a warp trace */
    size_t n_operations;
    char *name; /* of the built-in that makes an access, or of the pointer that is set */
    ValueShape value;
    ValueShape coordinates;
} Event;

typedef struct {
    size_t number; /* in the block_runs of a counting kernel */
    SourceLine branch;
    size_t first_event;
    size_t end_event;
    size_t words; /* after the block's own number */
    size_t join;  /* where work-items that part here meet again */
    size_t *successors;
    size_t n_successors;
    LoadChain loads;
    unsigned live_words; /* the most that registers must hold at once */
    bool in_loop;
    bool ends_loop;
    bool is_switch;
} Block;

/* How to read a traced kernel's tapes: its blocks, and the events in each. */
typedef struct {
    Block *blocks;
    size_t n_blocks; /* also stands for the end of the kernel */
    Event *events;
    size_t n_events;
} Script;
extern const Codec script_codec;

static inline bool event_is_private(const Event *event)
{
    return event->kind == EVENT_ACCESS && event->space == SPACE_PRIVATE;
}

bool block_leads_to(const Block *block, size_t next);

/* An address is an object above a signed offset, or this for an access that does not happen. */
#define NO_ADDRESS UINT64_MAX

static inline size_t address_object(uint64_t address)
{
    return address >> WITNESS_OFFSET_BITS;
}

static inline int64_t address_offset(uint64_t address)
{
    return (int64_t)(address << (64 - WITNESS_OFFSET_BITS)) >> (64 - WITNESS_OFFSET_BITS);
}
