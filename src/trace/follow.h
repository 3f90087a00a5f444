/* `oclude trace`: finds a launch as the main job does, and follows one of its work-items. */
#pragma once
#include "profile/profile.h"
#include "trace/steps.h"

typedef struct {
    unsigned dims; /* 0: the first work-item that faults, or else the first of all */
    uint64_t id[3];
    Sieve sieve;
} Quarry;

/* Never NULL. A launch that faults gives that status, and the steps too. */
json_t *follow_run(const Job *job, const Quarry *quarry, const Observer *observer, Status *status);
