/* What the warps of a launch do, in total and per source line. docs/explain.md defines each figure.
 */
#pragma once
#include "model/signature.h"
#include "warp/request.h"
#include "warp/resources.h"

typedef enum {
    /* The kinds of access come first. */
    FIGURE_GLOBAL_LOAD,
    FIGURE_GLOBAL_STORE,
    FIGURE_GLOBAL_ATOMIC,
    FIGURE_LOCAL_LOAD,
    FIGURE_LOCAL_STORE,
    FIGURE_LOCAL_ATOMIC,
    FIGURE_CONSTANT_LOAD,
    FIGURE_IMAGE_LOAD,
    FIGURE_IMAGE_STORE,
    N_ACCESS_KINDS,
    FIGURE_INSTRUCTIONS = N_ACCESS_KINDS,
    FIGURE_BRANCHES,
    FIGURE_BARRIERS,
    /* Only a line has these two. */
    FIGURE_LANES,
    FIGURE_EXAMPLES,
    N_FIGURES,
} Figure;

typedef struct {
    double requests;
    double sectors; /* of global memory, like the next */
    double ideal_sectors;
    double conflicts; /* in local and constant memory */
} AccessSums;

/* Counted per warp, scaled to the whole launch, and rounded. What the code lacks is zero. */
typedef struct {
    AccessSums accesses[N_ACCESS_KINDS];
    double instructions;
    double active_lanes; /* over those instructions */
    double efficiency;   /* their share of all lanes */
    double branches;
    double divergent_branches;
    double barriers;
    Figure present[N_FIGURES]; /* in the order in which the code has them */
    size_t n_present;
} WarpSums;

/* Of the whole launch. It owns nothing, and may be copied. */
typedef struct {
    WarpSums sums;
    uint64_t groups;
    uint64_t traced_groups;
    uint64_t traced_items;
    bool is_sampled;
    bool is_cut_short;
    double untraced_share;
    double mean_item_instructions;
    double most_item_instructions;
    double imbalance; /* the second over the first */
    double footprint_bytes;
    double reuse;
    Occupancy occupancy;
} WarpFigures;

typedef struct {
    Figure access;
    const char *name;     /* of the object of its first lane */
    CostedRequest costed; /* only the lanes in that object are left; the costs are of all */
} Example;

/* Its strings are the session's. */
typedef struct {
    SourceLine place;
    WarpSums sums;
    Lanes emptiest_warp;
    Example *examples;
    size_t n_examples;
    bool has_runs;
    uint64_t runs;  /* counted */
    double busy_ms; /* of all the GPU's resources, added up */
    double share;   /* of that, among the lines */
} LineFigures;
