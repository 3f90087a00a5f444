/* One try of a launch: run it guarded, grow the buffers that it overran, and run it again, until it
 * is in bounds or growing no longer helps. */
#pragma once

#include "compile/compiler.h"
#include "run/runner.h"
#include "search/given.h"

/* What all trials of one kernel share. */
typedef struct {
    const Job *job;
    const Program *program;
    const json_t *device;
    const Given *given;
    Compiler *compiler;
    Runner *runner;
    const Deadline *deadline;
    bool ran_short_of_time; /* the search was cut short by the clock */
    double work;            /* spent so far, in instructions; bounds the search without a clock */
    bool needs_machine;     /* the crosscheck has spoken against the program */
    bool is_crosschecked;   /* the launch has had its crosscheck, now or in an earlier run */
    Program *lean;          /* owned; NULL while the general kernel runs the whole launch */
    struct Trial *faulty;   /* owned; the launch that the search gave up on, if it ran */
    bool lean_has_failed;
    double lean_patience_s;
    bool read_unwritten_local; /* in the probe, since a lean kernel does not look */
} Bench;

typedef struct {
    uint64_t fuel;
    uint64_t most_fuel; /* it grows up to this, for as long as the patience lasts */
    uint64_t memory;    /* bytes that buffers may grow to */
    bool whole;         /* all work-groups, however many */
    bool warm_up;       /* for the final launch, which follows */
    bool final;
} Allowances;

typedef struct Trial {
    Launch *launch;
    Outcome *outcome; /* of the last run; NULL if there was none */
    GError *error;    /* why it could not run */
    GError *oversize; /* why a buffer could not grow */
    uint64_t fuel;
    unsigned probe_shift;
    bool is_lean;
    double device_ms; /* of all its runs */
} Trial;

/* Then what the search has found is void, and it must run again on the state machine. */
static inline bool bench_is_void(const Bench *bench)
{
    return bench->needs_machine && !json_get_bool(bench->program->facts, "state_machine");
}

/* Whether the driver is known to miscompile kernels like this one; see crosscheck.h. */
bool bench_is_in_doubt(const Bench *bench);

/* Has the driver build `program`, or the user's own source for NULL. `reply` is runner_build's. */
bool bench_load(Bench *bench, Variant variant, const Program *program, json_t **reply,
                GError **error);
/* Instruments the kernel once more, and has the driver build it. Takes ownership of `launch`. */
Program *bench_build(Bench *bench, Variant variant, json_t *launch, GError **error);

/* Gives each buffer and image that the user did not size a size to start from. */
void trial_start_sizes(const Bench *bench, Launch *launch);
/* Takes ownership of the launch. Extents follow what the kernel touches beyond them. */
Trial *trial_run(Bench *bench, Launch *launch, Allowances allowances);
/* One launch of a copy, with nothing grown. */
Trial *trial_run_once(Bench *bench, const Launch *launch, CountOptions options);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

static inline bool trial_is_valid(const Trial *trial)
{
    return !trial->error && trial->outcome->faults->len == 0;
}

/* How long fuel may go on growing. */
double trial_patience_s(const Job *job);
