/* Why one configuration beats another, from their counts and the warp model. */
#pragma once

#include "profile/profile.h"
#include "warp/gpu.h"

/* The figures of one configuration's whole launch that can explain its time. */
typedef struct {
    int level; /* of optimisation, at which they were taken */
    double instructions;
    double global_bytes;
    double local_bytes;
    double sectors;
    double bank_conflicts;
    double barrier_waits;
    double divergent_branches;
    double groups;
    double active_lanes; /* a share, like the next */
    double occupancy;
    double estimate_ms;
} WhyFigures;

/* Leaves the level as it is. */
bool why_measure(WhyFigures *measured, const Gpu *gpu, const Profiled *profiled, GError **error);

typedef struct {
    const char *label;
    const char *origin; /* "counted" or "modelled" */
    double best;
    double first;
    char *reason; /* the improvement in words; NULL unless it is one of the main ones */
} ComparedFigure;

typedef struct {
    const char *model;
    int level;
    ComparedFigure *figures; /* but for those that are zero in both */
    size_t n_figures;
} Comparison;

Comparison why_compare(const Gpu *gpu, const Language *language, const WhyFigures *best,
                       const WhyFigures *first);
void comparison_clear(Comparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)
