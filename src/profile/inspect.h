/* What can be said about a file without running it. */
#pragma once

#include "base/status.h"
#include "model/device.h"
#include "model/job.h"

/* Adds "kernels" to the result. `device` may be NULL. */
bool inspect_kernels(const Job *job, const DeviceInfo *device, json_t *result, GError **error);

/* The names that inspect_emit takes, up to a NULL. */
extern const char *const inspect_forms[];
GBytes *inspect_emit(const Job *job, const DeviceInfo *device, const char *form, GError **error);
