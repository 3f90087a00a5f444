#include "rig.h"

#include "base/statistics.h"

#define LARGEST_BUFFER (1 << 30)

void rig_init(Rig *rig)
{
    uint64_t room = MIN(rig->traits->max_buffer_bytes, rig->traits->global_bytes / 4);
    for (rig->size = LARGEST_BUFFER; rig->size > room;)
        rig->size /= 4;
    for (size_t i = 0; i < G_N_ELEMENTS(rig->buffers) && rig->code == CL_SUCCESS; i++)
        rig->buffers[i] =
            clCreateBuffer(rig->device->context, CL_MEM_READ_WRITE, rig->size, NULL, &rig->code);
    rig->host = g_try_malloc0(rig->size);
    if (!rig->host)
        rig->code = CL_OUT_OF_HOST_MEMORY;
    /* Memory is slow when it is first touched. */
    for (Direction direction = TO_DEVICE; direction < N_DIRECTIONS; direction++)
        rig_transfer_ms(rig, direction, rig->size);
}

void rig_clear(Rig *rig)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rig->buffers); i++)
        g_clear_pointer(&rig->buffers[i], clReleaseMemObject);
    g_free(rig->host);
}

void rig_set_argument(Rig *rig, cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if (rig->code == CL_SUCCESS)
        rig->code = clSetKernelArg(kernel, index, size, value);
}

void rig_enqueue(Rig *rig, cl_command_queue queue, const Probe *probe, cl_event *event)
{
    rig_set_argument(rig, probe->kernel, 0, sizeof(cl_mem), &rig->buffers[0]);
    rig_set_argument(rig, probe->kernel, 1, sizeof probe->rounds, &probe->rounds);
    if (rig->code == CL_SUCCESS)
        rig->code = clEnqueueNDRangeKernel(queue, probe->kernel, 1, NULL, &probe->items,
                                           &probe->group, 0, NULL, event);
}

void rig_finish(Rig *rig, cl_command_queue queue)
{
    if (rig->code == CL_SUCCESS)
        rig->code = clFinish(queue);
}

double rig_device_ms(Rig *rig, const Probe *probe)
{
    cl_event event = NULL;
    double ms = 0;
    rig_enqueue(rig, rig->device->queue, probe, &event);
    if (event && !opencl_finish_event(event, &ms, NULL))
        rig->code = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    return ms;
}

double rig_transfer_ms(Rig *rig, Direction direction, size_t bytes)
{
    cl_command_queue queue = rig->device->queue;
    double start = now_ms();
    if (rig->code == CL_SUCCESS)
        rig->code = direction == TO_DEVICE ? clEnqueueWriteBuffer(queue, rig->buffers[0], true, 0,
                                                                  bytes, rig->host, 0, NULL, NULL)
                    : direction == TO_HOST
                        ? clEnqueueReadBuffer(queue, rig->buffers[0], true, 0, bytes, rig->host, 0,
                                              NULL, NULL)
                        : clEnqueueCopyBuffer(queue, rig->buffers[0], rig->buffers[1], 0, 0, bytes,
                                              0, NULL, NULL);
    rig_finish(rig, queue);
    return now_ms() - start;
}
