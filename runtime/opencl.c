#include "opencl.h"

#define SHORTEST_NAP_US 20
#define LONGEST_NAP_US 4000

#define CODE(name, status)                                                                         \
    {                                                                                              \
        #name, name, status                                                                        \
    }

static const struct {
    const char *name;
    cl_int code;
    Status status;
} codes[] = {
    CODE(CL_MEM_OBJECT_ALLOCATION_FAILURE, STATUS_DEVICE_LIMIT),
    CODE(CL_OUT_OF_RESOURCES, STATUS_DEVICE_LIMIT),
    CODE(CL_OUT_OF_HOST_MEMORY, STATUS_DEVICE_LIMIT),
    CODE(CL_MAP_FAILURE, STATUS_DEVICE_LIMIT),
    CODE(CL_INVALID_BUFFER_SIZE, STATUS_DEVICE_LIMIT),
    CODE(CL_INVALID_IMAGE_SIZE, STATUS_DEVICE_LIMIT),
    CODE(CL_INVALID_ARG_SIZE, STATUS_DEVICE_LIMIT),
    CODE(CL_INVALID_WORK_GROUP_SIZE, STATUS_DEVICE_LIMIT),
    CODE(CL_INVALID_WORK_ITEM_SIZE, STATUS_DEVICE_LIMIT),
    CODE(CL_INVALID_GLOBAL_WORK_SIZE, STATUS_DEVICE_LIMIT),
    CODE(CL_IMAGE_FORMAT_NOT_SUPPORTED, STATUS_UNSUPPORTED),
    CODE(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, STATUS_UNSUPPORTED),
    CODE(CL_INVALID_IMAGE_DESCRIPTOR, STATUS_UNSUPPORTED),
    CODE(CL_INVALID_OPERATION, STATUS_UNSUPPORTED),
    CODE(CL_INVALID_VALUE, STATUS_UNSUPPORTED),
    CODE(CL_INVALID_ARG_VALUE, STATUS_UNSUPPORTED),
    CODE(CL_INVALID_QUEUE_PROPERTIES, STATUS_UNSUPPORTED),
    CODE(CL_INVALID_KERNEL_DEFINITION, STATUS_UNSUPPORTED),
    CODE(CL_INVALID_KERNEL_NAME, STATUS_UNSUPPORTED),
    CODE(CL_INVALID_BUILD_OPTIONS, STATUS_UNSUPPORTED),
    CODE(CL_BUILD_PROGRAM_FAILURE, STATUS_UNSUPPORTED),
    CODE(CL_COMPILER_NOT_AVAILABLE, STATUS_UNSUPPORTED),
    CODE(CL_DEVICE_NOT_AVAILABLE, STATUS_INPUT_ERROR),
    CODE(CL_INVALID_COMMAND_QUEUE, STATUS_CRASH),
    CODE(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, STATUS_CRASH),
};

bool opencl_check(cl_int code, const char *action, GError **error)
{
    if (code == CL_SUCCESS)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(codes); i++)
        if (codes[i].code == code)
            return fail(error, codes[i].status, "the driver cannot %s (%s)", action, codes[i].name);
    return fail(error, STATUS_CRASH, "the driver cannot %s (OpenCL error %d)", action, code);
}

/* NVIDIA reports a faulting kernel as a lack of resources. */
static bool check_command(cl_int code, GError **error)
{
    return code == CL_SUCCESS ||
           fail(error, STATUS_CRASH, "a command failed on the device (OpenCL error %d)", code);
}

bool opencl_finish(cl_command_queue queue, GError **error)
{
    return check_command(clFinish(queue), error);
}

void opencl_doze_until(cl_command_queue queue, cl_event event)
{
    if (clFlush(queue) != CL_SUCCESS)
        return;
    int64_t start_us = g_get_monotonic_time();
    for (cl_int status = CL_QUEUED; clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                                   sizeof status, &status, NULL) == CL_SUCCESS &&
                                    status > CL_COMPLETE;)
        g_usleep(CLAMP((g_get_monotonic_time() - start_us) / 8, SHORTEST_NAP_US, LONGEST_NAP_US));
}

bool opencl_finish_event(cl_event event, double *total_ms, GError **error)
{
    cl_ulong start_ns = 0;
    cl_ulong end_ns = 0;
    cl_int code = clWaitForEvents(1, &event);
    if (code == CL_SUCCESS)
        code = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start_ns,
                                       &start_ns, NULL);
    if (code == CL_SUCCESS)
        code =
            clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end_ns, &end_ns, NULL);
    clReleaseEvent(event);
    if (!check_command(code, error))
        return false;
    if (end_ns < start_ns)
        return fail(error, STATUS_UNSUPPORTED, "the device's timer ran backwards");
    *total_ms += (double)(end_ns - start_ns) / 1e6;
    return true;
}
