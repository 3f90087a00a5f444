/* The search at one size: from a first guess, change one rule at a time while that helps; if the
 * result is poor, start again from other guesses. It is bounded by work done, so the same command
 * finds the same launch; the clock only ends it, with a warning, when the time limit is near. */
#pragma once

#include "search/geometry.h"
#include "search/quality.h"
#include "search/rules.h"
#include "search/trial.h"

/* A choice for all that the user left open. Reference-counted: see g_rc_box_acquire. */
typedef struct {
    Rule *rules; /* per input */
    uint64_t local[3];
    Trial *trial; /* NULL until tried */
    Quality quality;
    double cost; /* 0 unless it takes unreasonable time or memory */
} Candidate;

Candidate *candidate_guess(const Bench *bench, const Shaper *shaper, Guess guess);
void candidate_unref(Candidate *candidate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Candidate, candidate_unref)
/* With sizes to start from. */
Launch *candidate_launch(const Bench *bench, const Candidate *candidate, Geometry geometry);
double candidate_score(const Candidate *candidate);
/* Whether any input or the local size is open, and could make a difference. */
bool candidate_has_choices(const Bench *bench, const Shaper *shaper);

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
Candidate *explore(Bench *bench, const Shaper *shaper, const Stage *stage, const Candidate *start);
