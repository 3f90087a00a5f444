/* The main job: from source to the result that docs/results.md describes. It prints nothing. */
#pragma once
#include "profile/workshop.h"
#include "search/trial.h"

#include "base/status.h"
#include "model/job.h"

#define RESULT_SCHEMA 1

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

/* The same, with helpers that outlive the job. A crash may be an earlier kernel's doing, so it
 * only counts if it comes again with new helpers. */
json_t *profile_run_among_many(Workshop *workshop, const Job *job, const Sequel *sequel,
                               Status *status);

/* What every result starts with. */
json_t *result_new(const Job *job);
void result_warn(json_t *result, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Sets "status", and "error" if there is one. */
Status result_finish(json_t *result, Status status, const GError *error);
