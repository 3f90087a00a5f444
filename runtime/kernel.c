#include "kernel.h"

#include "build.h"

Kernel *kernel_new(const Device *device, BuildRequest *request, BuildReply *reply, GError **error)
{
    cl_kernel handle = build_kernel(device, request->source, request->options,
                                    signature_symbol(request->signature), reply, error);
    if (!handle)
        return NULL;
    Kernel *kernel = g_rc_box_new(Kernel);
    *kernel = (Kernel){handle, signature_number_inputs(g_steal_pointer(&request->signature)),
                       g_steal_pointer(&request->usage), g_steal_pointer(&request->steps)};
    request->n_usage = 0;
    return kernel;
}

static void kernel_clear(void *data)
{
    Kernel *kernel = data;
    clReleaseKernel(kernel->handle);
    signature_free(kernel->signature);
    g_free(kernel->usage);
    g_bytes_unref(kernel->steps);
}

void kernel_unref(Kernel *kernel)
{
    g_rc_box_release_full(kernel, kernel_clear);
}
