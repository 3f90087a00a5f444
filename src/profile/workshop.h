/* The helper processes that one thread keeps from job to job, so that each device's context is
 * made once and a kernel that comes again is not compiled again. */
#pragma once

#include "search/bench.h"

typedef struct {
    Toolchain *toolchain;
    GHashTable *runners; /* -p and -d -> Runner */
} Workshop;

Workshop *workshop_new(void);
void workshop_free(Workshop *workshop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workshop, workshop_free)

/* The first two stages of every job; bench_instrument is the third. The first starts the job's
 * clock and chooses its device. The bench must not move while it is in use. */
bool workshop_open(Workshop *workshop, const Job *job, Bench *bench, GError **error);
bool workshop_compile(Workshop *workshop, Bench *bench, GError **error);

/* Gives a result with a "status". */
typedef json_t *(*Attempt)(Workshop *workshop, const void *state);
/* A crash may be an earlier kernel's doing, so it only counts if it comes again with new helpers.
 */
json_t *workshop_attempt(Workshop *workshop, Attempt attempt, const void *state);

/* Drivers build in temporary files, so on a full disk a failure says nothing about the kernel, and
 * must not be recorded. */
bool workshop_check_room(const json_t *result, GError **error);
/* Makes that the error of a command's finished result. Returns its status. */
Status workshop_excuse(json_t *result, Status status, bool lacks_device);
/* Before a crash is recorded: a scheduler ends a job's processes one by one, and may have begun
 * with a helper. */
void workshop_outwait_signal(const json_t *result);
