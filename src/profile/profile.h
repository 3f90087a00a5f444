/* Profiling: from source to the result that docs/results.md describes. It prints nothing. */
#pragma once
#include "base/status.h"
#include "model/job.h"
#include "profile/result.h"
#include "session/counts.h"

typedef struct {
    void (*stage)(const char *description);
    void (*printed)(GBytes *output); /* by the kernel's printf */
} Observer;

/* What profiling has found. */
typedef struct {
    Session *session;
    const Trial *trial;   /* of the whole launch, in the first sample */
    const Counts *counts; /* NULL when none were asked for, or the launch faults */
    const char *no_times; /* why times that were asked for are missing, or NULL */
} Profiled;

/* What another command does with it, and adds to the result. */
typedef struct {
    const char *stage;
    bool (*run)(const void *state, const Profiled *profiled, json_t *result, GError **error);
    const void *state;
    bool takes_faults; /* it also runs when the launch faults; the status is then that fault's */
} ExtraStage;

/* Never NULL: a failure is a result too. `observer` and `extra` may be NULL. */
json_t *profile_run(const Job *job, const Observer *observer, const ExtraStage *extra,
                    Status *status);

/* The same, with helpers that outlive the job. */
json_t *profile_run_among_many(Helpers *helpers, const Job *job, const ExtraStage *extra);
