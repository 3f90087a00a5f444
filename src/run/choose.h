/* Which device -p and -d mean. */
#pragma once

#include "base/status.h"
#include "model/job.h"

/* Borrowed from `devices`. */
json_t *device_choose(const json_t *devices, const Job *job, GError **error);
bool device_is_cpu(const json_t *device);
/* Whether it has the PTX instruction that adds across a warp. */
bool device_sums_in_warps(const json_t *device);
bool device_is_pocl(const json_t *device);
/* "-p 0 -d 0  cpu  NAME (PLATFORM)" */
void device_append_line(GString *text, const json_t *device);
