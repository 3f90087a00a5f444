/* Timing a CUDA kernel through CUDA's own driver. Its memory is apart from OpenCL's, and no one
 * looks at its outputs. */
#pragma once

#include "../device.h"
#include "model/run_protocol.h"

typedef struct Native Native;

/* Takes the signature and the usage from the request. */
Native *native_new(const Device *device, BuildRequest *request, BuildReply *reply, GError **error);
void native_free(Native *native);

/* Takes the request's launch. */
bool native_time(Native *native, TimeRequest *request, Times *times, GError **error);
