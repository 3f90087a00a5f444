/* The flaws that findings name, and what a launch would be like without each. */
#pragma once
#include "warp/workload.h"

typedef enum {
    FLAW_COALESCING,
    FLAW_REUSE,
    FLAW_ATOMICS,
    FLAW_ACCUMULATE,
    FLAW_CONSTANT,
    FLAW_BANKS,
    FLAW_PRIVATE,
    FLAW_DOUBLES,
    FLAW_DIVERGENCE,
    FLAW_SPILLS,
    FLAW_SHARED_LOADS,
    FLAW_GROUP_SIZE,
    FLAW_OCCUPANCY,
    FLAW_GRID,
    FLAW_BARRIERS,
    FLAW_COARSENING,
    N_FLAW_KINDS,
} FlawKind;

/* Elements that a coarsened work-item takes in place of one. */
#define COARSENING 4.0

typedef struct {
    FlawKind kind;
    size_t event; /* for those up to FLAW_DOUBLES */
    size_t block; /* for those, FLAW_DIVERGENCE and FLAW_SHARED_LOADS */
    double share; /* for the rest: of the lanes, the warps or the time that is put to use */
} Flaw;

const char *flaw_name(FlawKind kind);
void flaw_mend(const Flaw *flaw, Scenario *scenario);
