#include "launch.h"

#include "base/statistics.h"
#include "model/hidden.h"
#include "transfer.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct _cl_mem Memory;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memory, clReleaseMemObject)

static bool enqueue_kernel(Arguments *arguments, cl_kernel kernel, cl_event *event, GError **error)
{
    const Geometry *geometry = &arguments->launch->geometry;
    arguments_note_launch(arguments);
    return opencl_check(clEnqueueNDRangeKernel(arguments->device->queue, kernel, geometry->dims,
                                               NULL, geometry->global, geometry->local, 0, NULL,
                                               event),
                        "launch the kernel with this work-group size and local memory", error);
}

static cl_mem bind_hidden(const Device *device, cl_kernel kernel, size_t index, void *data,
                          size_t size, GError **error)
{
    cl_int code = CL_SUCCESS;
    g_autoptr(Memory) memory = clCreateBuffer(
        device->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size, data, &code);
    if (code == CL_SUCCESS)
        code = clSetKernelArg(kernel, index, sizeof(cl_mem), &memory);
    return opencl_check(code, "add the hidden arguments", error) ? g_steal_pointer(&memory) : NULL;
}

static void report_state(const json_t *request, StateLayout layout, uint64_t *state, json_t *reply)
{
    size_t n_counters = json_get_int(request, "counters");
    uint64_t *totals = state + layout.counters;
    for (size_t shard = 1; shard < COUNTER_SHARDS; shard++)
        for (size_t k = 0; k < n_counters; k++)
            totals[k] += totals[shard * layout.shard_words + k];
    json_object_set_new(reply, "state",
                        json_blob(state, (layout.counters + n_counters) * sizeof *state));
}

static bool read_hidden(const Device *device, cl_mem memory, void *data, size_t size,
                        GError **error)
{
    return opencl_check(
        clEnqueueReadBuffer(device->queue, memory, true, 0, size, data, 0, NULL, NULL),
        "read the hidden arguments", error);
}

static bool run_to_end(Arguments *arguments, cl_kernel kernel, double *device_ms, GError **error)
{
    cl_event event = NULL;
    return enqueue_kernel(arguments, kernel, &event, error) &&
           opencl_finish_event(event, device_ms, error);
}

/* A trace is too large for the channel, so it comes and goes in a file that oclude holds. */
static bool run_traced(Arguments *arguments, cl_kernel kernel, const char *path, double *device_ms,
                       GError **error)
{
    int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return fail(error, STATUS_CRASH, "cannot open the trace in %s", path);
    size_t size = lseek(fd, 0, SEEK_END);
    void *trace = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    if (trace == MAP_FAILED)
        return fail(error, STATUS_CRASH, "cannot share the trace through %s", path);
    g_autoptr(Memory) memory = bind_hidden(arguments->device, kernel,
                                           arguments->signature->n_args + 2, trace, size, error);
    bool done = memory && run_to_end(arguments, kernel, device_ms, error) &&
                read_hidden(arguments->device, memory, trace, size, error);
    munmap(trace, size);
    return done;
}

bool launch_counted(Arguments *arguments, cl_kernel kernel, const json_t *request, json_t *reply,
                    GError **error)
{
    const Device *device = arguments->device;
    size_t n_args = arguments->signature->n_args;
    /* What the kernel only writes matters only if someone looks at it afterwards. */
    for (size_t i = 0; i < n_args; i++)
        if ((arguments->slots[i].read || json_get_bool(request, "find_nonfinite")) &&
            !transfer_restore(arguments, i, error))
            return false;

    StateLayout layout =
        state_layout(json_get_int(request, "objects"), json_get_int(request, "sites"),
                     json_get_int(request, "counters"));
    g_autoptr(GBytes) control = json_blob_value(json_object_get(request, "control"));
    g_autoptr(GBytes) variables = json_blob_value(json_object_get(request, "variables"));
    size_t state_size = layout.variables * sizeof(uint64_t);
    size_t variables_size = g_bytes_get_size(variables);
    g_autofree uint64_t *state = g_malloc0(state_size + variables_size);
    if (variables_size)
        memcpy(state + layout.variables, g_bytes_get_data(variables, NULL), variables_size);

    g_autoptr(Memory) control_memory =
        bind_hidden(device, kernel, n_args, (void *)g_bytes_get_data(control, NULL),
                    g_bytes_get_size(control), error);
    g_autoptr(Memory) state_memory =
        control_memory
            ? bind_hidden(device, kernel, n_args + 1, state, state_size + variables_size, error)
            : NULL;
    const char *trace = json_get_text(request, "trace");
    double device_ms = 0;
    if (!state_memory ||
        !(trace ? run_traced(arguments, kernel, trace, &device_ms, error)
                : run_to_end(arguments, kernel, &device_ms, error)) ||
        !read_hidden(device, state_memory, state, state_size, error))
        return false;
    report_state(request, layout, state, reply);
    json_object_set_new(reply, "device_ms", json_real(device_ms));
    return true;
}

static bool enqueue_round_trip(Arguments *arguments, cl_kernel kernel, const Flusher *flusher,
                               double *flush_ms, Meter *meter, cl_event *event, GError **error)
{
    size_t n_args = arguments->signature->n_args;
    const Slot *slots = arguments->slots;
    for (size_t i = 0; i < n_args; i++)
        if (slots[i].memory && slots[i].read && !transfer_write(arguments, i, meter, error))
            return false;
    if (!flusher_run(flusher, arguments->device, flush_ms, error) ||
        !enqueue_kernel(arguments, kernel, event, error))
        return false;
    for (size_t i = 0; i < n_args; i++)
        if (slots[i].memory && slots[i].written && !transfer_read(arguments, i, meter, error))
            return false;
    return true;
}

bool launch_timed(Arguments *arguments, cl_kernel kernel, const Flusher *flusher, json_t *reply,
                  GError **error)
{
    for (size_t i = 0; i < arguments->signature->n_args; i++)
        if (!arguments->slots[i].read && !transfer_restore(arguments, i, error))
            return false;
    if (!opencl_finish(arguments->device->queue, error))
        return false;

    g_autoptr(GPtrArray) events = g_ptr_array_new();
    Meter meter = {events};
    cl_event event = NULL;
    double start_ms = now_ms();
    double flush_ms = 0;
    bool done = enqueue_round_trip(arguments, kernel, flusher, &flush_ms, &meter, &event, error);
    done = opencl_finish(arguments->device->queue, done ? error : NULL) && done;
    double host_ms = now_ms() - start_ms - flush_ms - meter.filling_ms;

    double device_ms = 0;
    double transfer_ms = 0;
    if (event && !opencl_finish_event(event, &device_ms, done ? error : NULL))
        done = false;
    for (size_t i = 0; i < events->len; i++)
        if (!opencl_finish_event(events->pdata[i], &transfer_ms, done ? error : NULL))
            done = false;
    json_object_update_new(reply, json_pack("{sfsfsf}", "device", device_ms, "host", host_ms,
                                            "transfer", transfer_ms));
    return done;
}

bool launch_plain(Arguments *arguments, cl_kernel kernel, const Flusher *flusher, bool afresh,
                  json_t *reply, GError **error)
{
    for (size_t i = 0; i < arguments->signature->n_args; i++)
        if ((afresh || arguments->slots[i].read) && !transfer_restore(arguments, i, error))
            return false;
    double device_ms = 0;
    bool done = flusher_run(flusher, arguments->device, &(double){0}, error) &&
                run_to_end(arguments, kernel, &device_ms, error);
    json_put_real(reply, "device", device_ms);
    return done;
}
