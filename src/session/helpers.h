/* The helper processes that one thread keeps from job to job, so that each device's context is
 * made once and a kernel that comes again is not compiled again. */
#pragma once

#include "compile/toolchain.h"
#include "run/runner.h"

typedef struct {
    Toolchain *toolchain;
    GHashTable *runners; /* -p and -d -> Runner */
} Helpers;

Helpers *helpers_new(void);
void helpers_free(Helpers *helpers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Helpers, helpers_free)

/* The runner for the job's device, ready for that job; borrowed. */
Runner *helpers_runner(Helpers *helpers, const Job *job, const Deadline *deadline);

/* Leaves what it finds in its state, in place of what an earlier attempt left. */
typedef Status (*Attempt)(Helpers *helpers, void *state);
/* A crash may be an earlier kernel's doing, so it only counts if it comes again with new helpers.
 */
Status helpers_attempt(Helpers *helpers, Attempt attempt, void *state);

/* Drivers build in temporary files, so on a full disk a failure says nothing about the kernel, and
 * must not be recorded. `has_failed` also covers a part of a job that ended well. */
bool helpers_check_room(Status status, bool has_failed, GError **error);
/* Whether a lack of room could have led to this status. */
bool helpers_may_lack_room(Status status);
/* Before a crash is recorded: a scheduler ends a job's processes one by one, and may have begun
 * with a helper. */
void helpers_outwait_signal(Status status);
