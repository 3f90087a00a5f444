/* What the parts of one search share. */
#pragma once

#include "search/fixed.h"
#include "search/tried.h"

typedef struct Candidate Candidate;

typedef struct {
    Session *session;
    const Program *program; /* the session's general kernel */
    const FixedArgs *fixed;
    Tried *tried;
    double work;            /* spent so far, in instructions; bounds the search without a clock */
    bool ran_short_of_time; /* the clock has cut it short all the same */
    bool missed_check;      /* for a reason that may be gone the next time */
    /* The first that was valid but read unwritten local memory, as after a missing barrier. */
    Candidate *read_too_early;
} Search;
