/* How a piece of work ended. Failures travel as a GError whose code is the Status. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef enum {
    STATUS_OK,
    STATUS_IDLE,
    STATUS_USAGE,
    STATUS_INPUT_ERROR,
    STATUS_COMPILE_ERROR,
    STATUS_UNSUPPORTED,
    STATUS_OUT_OF_BOUNDS,
    STATUS_MISALIGNED,
    STATUS_DIVISION_BY_ZERO,
    STATUS_BARRIER_DIVERGENCE,
    STATUS_DEVICE_LIMIT,
    STATUS_TIMEOUT,
    STATUS_CRASH,
    STATUS_WRONG_OUTPUT,
    STATUS_DATA_RACE,
    STATUS_UNINITIALISED,
    STATUS_ASSERTION,
    STATUS_REGRESSION,
} Status;

const char *status_name(Status status);
/* STATUS_CRASH for a name that is none. */
Status status_named(const char *name);
int status_exit_code(Status status);
Status status_of(const GError *error);

void error_set(GError **error, Status status, const char *file, int line, const char *format, ...)
    G_GNUC_PRINTF(5, 6);

/* Both set the error and yield false, so that `return fail(...)` ends a stage. The place is for
 * machine formats; a message that should show it spells it out. */
#define fail(error, status, ...) (error_set(error, status, NULL, 0, __VA_ARGS__), false)
#define fail_at(error, status, file, line, ...)                                                    \
    (error_set(error, status, file, line, __VA_ARGS__), false)

/* Hands `cause` on, and yields false. */
bool fail_with(GError **error, GError **cause);
void error_append(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Borrowed; NULL without one. */
const char *error_place(const GError *error, int *line);
/* A name that a compile error is for want of. */
void error_add_missing(GError *error, const char *name);
/* {"message", "file", "line", "missing"} */
json_t *error_to_json(const GError *error);
void error_from_json(GError **error, Status status, const json_t *json);
