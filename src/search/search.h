/* Finds a valid launch for a kernel, and has the session count it on all work-groups. */
#pragma once

#include "search/doubts.h"
#include "search/fixed.h"
#include "search/geometry.h"
#include "session/trial.h"

typedef struct {
    Trial *trial;         /* of the launch that was found, or that it gave up on */
    char *warning;        /* NULL without one, like the next */
    char *hint;           /* at what would make a faulty launch valid */
    Geometry with_offset; /* that the hint is of */
    bool ran_short_of_time;
    Doubts doubts;
} Found;

/* If the session is void afterwards, so is what was found. */
Found search_launch(Session *session, const FixedArgs *fixed, const Geometries *geometries);
void found_clear(Found *found);
