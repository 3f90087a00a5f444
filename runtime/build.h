/* Building a kernel from source with the driver. The last few programs are kept, for the other
 * kernels of their file and for other launches. */
#pragma once

#include "device.h"

/* Puts the driver's "log" into `reply`, also on failure, and the kernel's "max_group_size". */
cl_kernel build_kernel(const Device *device, GBytes *source, const char *options, const char *name,
                       json_t *reply, GError **error);
void build_forget_all(void);
