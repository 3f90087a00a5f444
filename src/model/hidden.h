/* The two hidden arguments of an instrumented kernel, both arrays of 64-bit words. The printer
 * passes this layout on to the prelude as macros. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* "Control" is written by the host. */
enum {
    CONTROL_FUEL,        /* that a work-item may burn in loops */
    CONTROL_PROBE_SHIFT, /* one work-group in 2^shift runs, and the last */
    CONTROL_OBJECTS,     /* then two words per object: */
};
enum {
    OBJECT_EXTENT,   /* an access past this is noted in the object's reach... */
    OBJECT_CAPACITY, /* ...and past this, skipped as a fault */
    OBJECT_WORDS,
};

/* "State" starts as zeros and is read back. */
enum {
    STATE_OUT_OF_FUEL,
    STATE_UNWRITTEN_LOCAL, /* some load saw the pattern that local memory starts with */
    STATE_REACH,           /* then a word per object, SITE_WORDS per site, and the counters */
};
enum {
    SITE_DISTANCE, /* how far off the worst fault was; 0 for none */
    SITE_WITNESS,  /* its object in the top bits, and its signed offset below them */
    SITE_WORDS,
};
#define WITNESS_OFFSET_BITS 48

/* Reaches and distances are kept with 32-bit atomics, which every device has: exact below 2^31,
 * and from there rounded up to a multiple of 2^DISTANCE_SHIFT. */
#define DISTANCE_SHIFT 12

static inline uint64_t distance_decode(uint64_t word)
{
    return word < 1U << 31 ? word : (word - (1U << 31)) << DISTANCE_SHIFT;
}

/* Work-groups add to different copies of the counters, each on cache lines of its own. */
#define COUNTER_SHARDS 128
#define LINE_WORDS 16

typedef struct {
    size_t sites; /* first word of each part */
    size_t counters;
    size_t shard_words;
    size_t variables; /* program-scope global variables live at the end */
} StateLayout;

static inline size_t whole_lines(size_t words)
{
    return (words + LINE_WORDS - 1) / LINE_WORDS * LINE_WORDS;
}

static inline StateLayout state_layout(size_t n_objects, size_t n_sites, size_t n_counters)
{
    StateLayout layout = {.sites = STATE_REACH + n_objects, .shard_words = whole_lines(n_counters)};
    layout.counters = whole_lines(layout.sites + SITE_WORDS * n_sites);
    layout.variables = layout.counters + COUNTER_SHARDS * layout.shard_words;
    return layout;
}

/* The choice moves on by one in each run of 2^shift groups, so that it is not one column of a grid.
 */
static inline uint64_t probe_group_count(uint64_t groups, unsigned shift)
{
    if (shift == 0)
        return groups;
    uint64_t mask = (UINT64_C(1) << shift) - 1;
    uint64_t count = 1;
    for (uint64_t run = 0; run << shift < groups; run++)
        count += (run << shift) + (run & mask) < groups - 1;
    return count;
}
