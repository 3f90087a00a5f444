/* Profiling: from source to the result that docs/results.md describes. It prints nothing. */
#pragma once
#include "base/status.h"
#include "check/problem.h"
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
    const Trial *trial;        /* of the whole launch, in the first sample */
    const Counts *counts;      /* NULL when none were asked for, or the launch faults */
    const char *no_times;      /* why times that were asked for are missing, or NULL */
    const CheckReport *checks; /* of a sample; NULL when the job skips them, or the launch faults */
    bool avoided_race;         /* the search's first choice had one, and this launch has none */
    bool differs;              /* from what the program got, for a recorded launch */
} Profiled;

/* What another command does with it, and adds to the result. */
typedef struct {
    const char *stage;
    bool (*run)(const void *state, const Profiled *profiled, json_t *result, GError **error);
    const void *state;
    bool takes_faults;  /* it also runs when the launch faults; the status is then that fault's */
    bool judges_faults; /* unless the stage fails too, which then takes the fault's place */
    bool keeps_size;    /* the launch is not made smaller to avoid a fault */
} ExtraStage;

/* Never NULL: a failure is a result too. `observer` and `extra` may be NULL. */
json_t *profile_run(const Job *job, const Observer *observer, const ExtraStage *extra,
                    Status *status);

/* The same, with helpers that outlive the job. */
json_t *profile_run_with(Helpers *helpers, const Job *job, const Observer *observer,
                         const ExtraStage *extra, Status *status);
/* For one of many jobs, which gets a second try after a crash. */
json_t *profile_run_among_many(Helpers *helpers, const Job *job, const ExtraStage *extra);

/* Has the session time a translated kernel natively if it can, and says in the result which form is
 * timed. It fails only when the time is up. */
bool profile_choose_timed(Session *session, const Launch *guarded, json_t *result, GError **error);
