/* The search at one size: from a first guess, change one rule at a time while that helps; if the
 * result is poor, start again from other guesses. It is bounded by work done, so the same command
 * finds the same launch; the clock only ends it, with a warning, when the time limit is near. */
#pragma once

#include "search/candidate.h"

typedef struct {
    bool reference; /* at the reference size, not the real one */
    Allowances usual;
    Allowances generous;            /* for a candidate that only lacks fuel or memory */
    double reasonable_instructions; /* per work-item */
    double reasonable_bytes;
    double good_enough; /* a score at which the first candidate is taken as it is */
    bool must_write;    /* ...provided that it writes something, if this is set */
    double budget;      /* of work */
} Stage;

/* The best valid candidate; without one, the one whose failure says most. */
Candidate *explore(Search *search, const Geometries *geometries, const Stage *stage,
                   const Candidate *start);
/* Tries one candidate, with as much fuel and memory as a valid one has needed. */
void explore_try_beside(Search *search, const Geometries *geometries, const Stage *stage,
                        const Candidate *valid, Candidate *candidate);
/* Whether the time that is left is needed for what follows the stage. The search remembers a yes.
 */
bool explore_is_late(Search *search, const Stage *stage);
