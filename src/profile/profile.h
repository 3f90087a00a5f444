/* The main job: from source to the result that docs/results.md describes. It prints nothing. */
#pragma once

#include "base/status.h"
#include "model/job.h"

#define RESULT_SCHEMA 1

typedef struct {
    void (*stage)(const char *description);
    void (*printed)(GBytes *output); /* by the kernel's printf */
} Observer;

/* Never NULL: a failure is a result too. */
json_t *profile_run(const Job *job, const Observer *observer, Status *status);

/* What every result starts with. */
json_t *result_new(const Job *job);
/* Sets "status", and "error" if there is one. */
Status result_finish(json_t *result, Status status, const GError *error);
