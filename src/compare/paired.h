/* Times two versions in turns, so that a change in the machine's load strikes both alike. */
#pragma once

#include "profile/profile.h"

typedef struct {
    size_t pairs;    /* of launches; 0 where none were timed */
    double first_ms; /* medians */
    double second_ms;
    double ratio; /* the median over the pairs, of the second time to the first */
    double p;     /* of a sign test: the chance of so lopsided a count of wins between equals */
    bool is_significant;
} PairedTimes;

bool paired_time(const Profiled *first, const Profiled *second, PairedTimes *times, GError **error);
