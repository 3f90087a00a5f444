/* Traces as much of a launch as a fixed amount of memory holds. */
#pragma once

#include "trace/capture.h"

/* `counted` is the valid whole launch. Returns how many work-items of each chosen
 * group have a tape: all, or a multiple of `unit`; 0 on failure. */
size_t sampling_run(Capture *capture, const Trial *counted, size_t unit, GError **error);
