/* One kernel on one device: what all of its launches share. Each stage fills in its part, and the
 * bench owns all but the job, the runner and the device. */
#pragma once

#include "compile/compiler.h"
#include "run/runner.h"
#include "search/given.h"

typedef struct {
    const Job *job;
    Deadline deadline;
    Runner *runner;
    const json_t *device;
    Compiler *compiler;
    Program *program; /* the general kernel */
    Given *given;

    /* The search's: */
    bool ran_short_of_time; /* it was cut short by the clock */
    double work;            /* spent so far, in instructions; bounds it without a clock */
    bool needs_machine;     /* the crosscheck has spoken against the program */
    bool is_crosschecked;   /* the launch has had its crosscheck, now or in an earlier run */
    Program *lean;          /* NULL while the general kernel runs the whole launch */
    struct Trial *faulty;   /* the launch that it gave up on, if that ran */
    bool lean_has_failed;
    double lean_patience_s;
    bool read_unwritten_local; /* in the probe, since a lean kernel does not look */
} Bench;

/* Leaves it as zeros. */
void bench_clear(Bench *bench);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bench, bench_clear)

/* Sets the program, or replaces it and drops all that was made for the earlier one. Fails if the
 * device cannot take it. */
bool bench_instrument(Bench *bench, json_t *signature, GError **error);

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
