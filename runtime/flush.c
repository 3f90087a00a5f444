#include "flush.h"

#include "base/statistics.h"
#include "build.h"

/* A kernel, since a driver's fill may write around the caches, or on one core only. */
static const char source[] = "__kernel void flush(__global uint4 *a) { a[get_global_id(0)] += 1; }";

void flusher_clear(Flusher *flusher)
{
    g_clear_pointer(&flusher->kernel, clReleaseKernel);
    g_clear_pointer(&flusher->memory, clReleaseMemObject);
    flusher->bytes = 0;
}

bool flusher_prepare(Flusher *flusher, const Device *device, size_t bytes, GError **error)
{
    if (bytes == flusher->bytes)
        return true;
    flusher_clear(flusher);
    if (bytes == 0)
        return true;
    g_autoptr(GBytes) text = g_bytes_new_static(source, strlen(source));
    g_auto(BuildReply) built = {0};
    flusher->kernel = build_kernel(device, text, "", "flush", &built, error);
    if (!flusher->kernel)
        return false;
    cl_int code = CL_SUCCESS;
    flusher->bytes = bytes;
    flusher->memory = clCreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    if (code == CL_SUCCESS)
        code = clSetKernelArg(flusher->kernel, 0, sizeof(cl_mem), &flusher->memory);
    return opencl_check(code, "make the buffer that flushes the cache", error);
}

bool flusher_run(const Flusher *flusher, const Device *device, double *spent_ms, GError **error)
{
    if (flusher->bytes == 0)
        return true;
    if (!opencl_finish(device->queue, error))
        return false;
    double start_ms = now_ms();
    size_t items = flusher->bytes / sizeof(cl_uint4);
    cl_int code = clEnqueueNDRangeKernel(device->queue, flusher->kernel, 1, NULL, &items, NULL, 0,
                                         NULL, NULL);
    bool done = opencl_check(code, "flush the cache", error) && opencl_finish(device->queue, error);
    *spent_ms = now_ms() - start_ms;
    return done;
}
