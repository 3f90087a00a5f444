/* What to make of a kernel. The passes that run, the printed source and the cache key all follow
 * from the plan. With no instruments, the printed kernel means what the original means. */
#pragma once

#include "model/facts.h"
#include "model/launch.h"

typedef enum {
    INSTRUMENT_TABLES = 1 << 0, /* a row per block; on its own it gives facts and no source */
    INSTRUMENT_COUNTERS = 1 << 1,
    INSTRUMENT_GUARDS = 1 << 2,
    INSTRUMENT_FUEL = 1 << 3,
    /* At most one of these, in place of counters. They record blocks, and addresses... */
    INSTRUMENT_WARP_TRACE = 1 << 5,    /* as a GPU would request them */
    INSTRUMENT_STEP_TRACE = 1 << 6,    /* as the source has them, with values */
    INSTRUMENT_FEATURE_TRACE = 1 << 7, /* as the bitcode has them, with AIWC's marks */
    /* In place of counters too. The first two keep shadow memory, and come together. */
    INSTRUMENT_RACES = 1 << 8,
    INSTRUMENT_UNSET = 1 << 9,   /* uses of values that were never set */
    INSTRUMENT_STRICT = 1 << 10, /* each index against its own array, and declared alignments */
    /* With those and a specialisation: no source, only what need not be watched in that launch. */
    INSTRUMENT_PROOFS = 1 << 11,
    INSTRUMENT_GRAPH = 1 << 12, /* with tables: rows list their instructions and edges */
} Instrument;

#define INSTRUMENTS_COUNTING (INSTRUMENT_TABLES | INSTRUMENT_COUNTERS)
#define INSTRUMENTS_CHECKING (INSTRUMENT_GUARDS | INSTRUMENT_FUEL)
#define INSTRUMENTS_SHADOWING (INSTRUMENT_RACES | INSTRUMENT_UNSET)
#define INSTRUMENTS_TRACING                                                                        \
    (INSTRUMENT_WARP_TRACE | INSTRUMENT_STEP_TRACE | INSTRUMENT_FEATURE_TRACE)

typedef struct {
    GBytes *value; /* of an argument that is passed by value */
    unsigned bits; /* of a buffer of plain integers from `low` to `high`; else 0 */
    int64_t low;
    int64_t high;
} KnownArg;

/* Bytes, or pixels along one axis. */
typedef struct {
    uint64_t now;
    uint64_t stretched; /* as many as the host would add */
} KnownExtent;

/* The one launch that a specialised kernel is made for, and what a probe of it found. */
typedef struct {
    Geometry geometry;
    KnownArg *args;
    size_t n_args;
    KnownExtent *extents; /* per object */
    size_t n_extents;
    BlockExits *exits; /* per block of the inlined kernel: how often each was taken */
    size_t n_exits;
    uint64_t probed_groups;
    uint64_t probed_idle;
    bool reads_unwritten_local;
    uint64_t spare_local_bytes; /* for summing counters per work-group */
    bool sums_in_warps;
} Specialisation;
DECLARE_CODEC(Specialisation, specialisation)

typedef struct {
    unsigned instruments; /* Instrument */
    unsigned quirks;      /* Quirk, of the driver that will build it */
    bool has_int64_atomics;
    bool emulates_half;
    bool emulates_collectives; /* the work_group_* functions */
    unsigned sub_group_size; /* unless the kernel requires one; 0 leaves sub-groups to the driver */
    uint64_t max_group_size; /* of the device; 0 when unknown */
    uint64_t interpret_from; /* a kernel of this weight also gets an interpreter; 0 for none */
    /* Per argument, the handle of its buffer. Empty when each has its own. */
    size_t *buffers;
    size_t n_buffers;
    Specialisation *specialisation; /* NULL for a kernel that serves any launch */
} Plan;
extern const Codec plan_codec;

static inline bool plan_has(const Plan *plan, unsigned any_of)
{
    return plan->instruments & any_of;
}

/* Such a kernel has no hidden arguments, and only does what the source does. */
static inline bool plan_is_plain(const Plan *plan)
{
    return !plan->instruments;
}

static inline size_t plan_buffer(const Plan *plan, size_t arg)
{
    return plan->n_buffers ? plan->buffers[arg] : arg;
}
