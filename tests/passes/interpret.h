/* Runs a generated kernel for each work-item of a launch, and notes what it saw. It shares no code
 * with the analyses. An access outside its buffer is skipped, and gives zero. */
#pragma once
#include "analysis/interval.h"
#include "model/plan.h"

#define MAX_COUNTERS 256

/* What one instruction did, over all work-items. */
typedef struct {
    Wide latest;
    Interval results;
    Interval operands[3];
    uint64_t runs;
    bool has_wrapped;
    bool went_outside;
} Seen;

/* An access, whether or not it was outside its buffer, or a barrier. */
typedef struct {
    uint64_t position[2]; /* the global id, less the offset */
    size_t arg;           /* SIZE_MAX for a barrier */
    uint64_t offset;      /* a barrier's flags */
    uint64_t bytes;
} Deed;

typedef struct {
    GHashTable *seen; /* instruction -> Seen, if it ran */
    GArray *deeds;    /* Deed, in order */
    uint64_t instructions;
    int64_t counters[MAX_COUNTERS]; /* from calls of oc_count */
    bool was_cut_short;             /* some work-item's loop did not end in time */
    bool first_group_went_outside;
} Execution;

/* Object i + 1 of `launch` is argument i. */
Execution interpret(LLVMValueRef function, const Specialisation *launch);
void execution_clear(Execution *execution);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Execution, execution_clear)
