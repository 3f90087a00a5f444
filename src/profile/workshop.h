/* The helper processes that one thread keeps from job to job, so that each device's context is
 * made once and a kernel that comes again is not compiled again. */
#pragma once

#include "compile/compiler.h"
#include "run/runner.h"

typedef struct {
    Toolchain *toolchain;
    GHashTable *runners; /* -p and -d -> Runner */
} Workshop;

Workshop *workshop_new(void);
void workshop_free(Workshop *workshop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workshop, workshop_free)

/* The runner for the job's device, borrowed. It keeps to `deadline` until the next call. */
Runner *workshop_runner(Workshop *workshop, const Job *job, const Deadline *deadline);
/* Ends all helpers, so that nothing that earlier kernels left behind can matter. */
void workshop_reset(Workshop *workshop);

/* Drivers build in temporary files, so on a full disk a failure says nothing about the kernel, and
 * must not be recorded. */
bool workshop_check_room(const json_t *result, GError **error);
/* Before a crash is recorded: a scheduler ends a job's processes one by one, and may have begun
 * with a helper. */
void workshop_outwait_signal(const json_t *result);
