/* From the accesses that a launch witnessed at one cell, the two that make the worst race. */
#pragma once

#include "check/problem.h"
#include "check/shadow_run.h"

typedef struct {
    const SharedAccess *access;
    Extremes seen[N_WITNESSED];
    uint64_t who; /* the work-item that stands for it */
} Witness;

typedef struct {
    RaceClass race;
    size_t owner;
    uint64_t key;
    Verdict verdict; /* VERDICT_NONE if no two of the witnesses race */
    Witness pair[2]; /* in the order of their lines */
} Race;

static inline bool race_is_of_lanes(const Race *race)
{
    return race->race == RACE_OF_LANES || race->race == RACE_BENIGN_OF_LANES;
}

/* Sets the verdict and the pair. `trial` has watched the race's class and key. */
void witness_choose(const Trial *trial, Race *race);
