/* Counts a whole launch. A probe runs first: it finds how much of each buffer that is not sized is
 * used, and serves the specialised kernel. All of these give a trial, which may have faults. */
#pragma once

#include "session/trial.h"

/* What it took to find a launch valid. */
typedef struct {
    uint64_t fuel;
    double instructions;
    bool was_whole; /* no work-group sat out */
} ProbeCost;
ProbeCost probe_cost(const Trial *probe);

/* A launch that was found valid, now or by an earlier run. */
Trial *count_valid(Session *session, const Launch *valid, ProbeCost cost);
/* Any launch, in a job without guards. */
Trial *count_unchecked(Session *session, const Launch *launch);
/* The same launch with the buffer contents of another sample. */
Trial *count_sample(Session *session, const Trial *first, uint64_t sample);

/* Fails, with words for the cause, unless the trial's counts can be reported. */
bool count_check(const Session *session, const Trial *trial, GError **error);
