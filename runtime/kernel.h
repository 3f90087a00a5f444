/* A kernel that the driver has built, with what it does to its arguments. */
#pragma once

#include "device.h"
#include "model/run_protocol.h"

/* Reference-counted: see g_rc_box_acquire. */
typedef struct {
    cl_kernel handle;
    Signature *signature;
    ArgUsage *usage;
    GBytes *steps;
} Kernel;

/* Takes the signature, the usage and the steps from the request. */
Kernel *kernel_new(const Device *device, BuildRequest *request, BuildReply *reply, GError **error);
void kernel_unref(Kernel *kernel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Kernel, kernel_unref)
