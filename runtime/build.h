/* Building a kernel from source with the driver. The last few programs are kept, for the other
 * kernels of their file and for other launches. */
#pragma once

#include "device.h"
#include "model/run_protocol.h"

cl_kernel build_kernel(const Device *device, GBytes *source, const char *options, const char *name,
                       BuildReply *reply, GError **error);
void build_forget_all(void);
