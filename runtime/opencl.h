/* OpenCL 1.2 through the ICD loader, and its errors as statuses. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include "base/json.h"
#include "base/status.h"

_Static_assert(sizeof(size_t) == sizeof(uint64_t), "sizes go to the driver as they are");

/* True for CL_SUCCESS; else sets an error that says what could not be done. */
bool opencl_check(cl_int code, const char *action, GError **error);

/* Waits for all of the commands. */
bool opencl_finish(cl_command_queue queue, GError **error);

/* Waits for a command, adds its time on the device to `total_ms`, and releases the event. */
bool opencl_finish_event(cl_event event, double *total_ms, GError **error);
/* Sleeps until the command has ended, and for up to an eighth longer. NVIDIA's own wait keeps a
 * core busy, also while other processes have the GPU. */
void opencl_doze_until(cl_command_queue queue, cl_event event);
