/* Looks for a launch without races near a valid one that has some. It never takes one that does
 * much less, since the kernel's own race would vanish in that too. */
#pragma once

#include "search/doubts.h"
#include "search/explore.h"

/* A valid candidate, and the stage that it was tried at. */
typedef struct {
    const Stage *stage;
    Candidate *candidate; /* a reference of its own */
} Choice;

/* Replaces the real choice if it races and another does not. The rules are sought at the reference
 * size, if that choice has a candidate, which is then replaced too. */
void repair_races(Search *search, const Geometries *geometries, Choice *reference, Choice *real,
                  Doubts *doubts);
