/* What one launch of the instrumented kernel found. */
#pragma once

#include "run/program.h"

typedef struct {
    size_t site;
    SiteKind kind;
    size_t object;
    int64_t offset; /* of the furthest byte, or pixel, that the site tried */
} Fault;

typedef struct {
    uint64_t items; /* that ran */
    uint64_t busy_items;
    uint64_t *values;      /* see model/facts.h */
    uint64_t *rows;        /* how often each table row applies */
    double instructions;   /* of all work-items that ran */
    uint64_t *reach;       /* per object: bytes that were needed; 0 when its extent was enough */
    GArray *faults;        /* Fault, the likeliest cause first */
    bool out_of_fuel;      /* then the counts mean nothing */
    bool is_contradictory; /* some edge was taken fewer than zero times, or 2^63 and more */
    bool missed;           /* a check of a specialised kernel, which records no faults */
    bool read_unwritten_local;
    CountReply reply;
} Outcome;

/* Takes what the reply holds. It is a GRcBox. */
Outcome *outcome_new(const Program *program, uint64_t groups, uint64_t group_size,
                     CountReply *reply);
void outcome_unref(Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_unref)

static inline const Fault *outcome_fault(const Outcome *outcome, size_t index)
{
    return &g_array_index(outcome->faults, Fault, index);
}

/* The mean instructions of a work-item. */
static inline double outcome_per_item(const Outcome *outcome)
{
    return outcome->instructions / (double)outcome->items;
}
