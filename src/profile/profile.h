/* The main job: from source to the result that docs/results.md describes. It prints nothing. */
#pragma once
#include "base/status.h"
#include "model/job.h"
#include "profile/result.h"
#include "profile/workshop.h"
#include "search/trial.h"

typedef struct {
    void (*stage)(const char *description);
    void (*printed)(GBytes *output); /* by the kernel's printf */
} Observer;

/* What another command does with the launch that the main job found. */
typedef struct {
    const char *stage;
    bool (*run)(const void *state, Bench *bench, const Trial *trial, json_t *result,
                GError **error);
    const void *state;
    bool takes_faults; /* it also runs when the launch faults; the status is then that fault's */
} Sequel;

/* Never NULL: a failure is a result too. `observer` and `sequel` may be NULL. */
json_t *profile_run(const Job *job, const Observer *observer, const Sequel *sequel, Status *status);

/* The same, with helpers that outlive the job. */
json_t *profile_run_among_many(Workshop *workshop, const Job *job, const Sequel *sequel);
