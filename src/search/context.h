/* What the parts of one search share. */
#pragma once

#include "search/fixed.h"
#include "session/session.h"

typedef struct {
    Session *session;
    const Program *program; /* the session's general kernel */
    const FixedArgs *fixed;
    double work;            /* spent so far, in instructions; bounds the search without a clock */
    bool ran_short_of_time; /* the clock has cut it short all the same */
} Search;
