#include "launch.h"

#include "base/statistics.h"
#include "model/hidden.h"
#include "transfer.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct _cl_mem Memory;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memory, clReleaseMemObject)

static bool enqueue_kernel(Arguments *arguments, cl_event *event, GError **error)
{
    const Geometry *geometry = &arguments->launch->geometry;
    arguments_note_launch(arguments);
    return opencl_check(clEnqueueNDRangeKernel(arguments->device->queue, arguments->kernel->handle,
                                               geometry->dims, geometry->offset, geometry->global,
                                               geometry->local, 0, NULL, event),
                        "launch the kernel with this work-group size and local memory", error);
}

/* `index` counts from the first hidden argument. `data` may be NULL. */
static cl_mem bind_hidden(const Arguments *arguments, size_t index, void *data, size_t size,
                          GError **error)
{
    cl_int code = CL_SUCCESS;
    g_autoptr(Memory) memory =
        clCreateBuffer(arguments->device->context,
                       CL_MEM_READ_WRITE | (data ? CL_MEM_COPY_HOST_PTR : 0), size, data, &code);
    if (code == CL_SUCCESS)
        code = clSetKernelArg(arguments->kernel->handle, arguments->signature->n_args + index,
                              sizeof(cl_mem), &memory);
    return opencl_check(code, "add the hidden arguments", error) ? g_steal_pointer(&memory) : NULL;
}

static GBytes *summed_state(StateLayout layout, uint64_t *state, size_t n_counters)
{
    uint64_t *totals = state + layout.counters;
    for (size_t shard = 1; shard < COUNTER_SHARDS; shard++)
        for (size_t k = 0; k < n_counters; k++)
            totals[k] += totals[shard * layout.shard_words + k];
    return g_bytes_new(state, (layout.counters + n_counters) * sizeof *state);
}

static bool read_hidden(const Device *device, cl_mem memory, void *data, size_t size,
                        GError **error)
{
    return opencl_check(
        clEnqueueReadBuffer(device->queue, memory, true, 0, size, data, 0, NULL, NULL),
        "read the hidden arguments", error);
}

/* For an instrumented kernel, which may run long and whose times matter little. */
static bool run_to_end(Arguments *arguments, double *device_ms, GError **error)
{
    cl_event event = NULL;
    if (!enqueue_kernel(arguments, &event, error))
        return false;
    if (!arguments->device->is_cpu)
        opencl_doze_until(arguments->device->queue, event);
    return opencl_finish_event(event, device_ms, error);
}

/* A trace is too large for the channel, so it comes and goes in a file that oclude holds. */
static bool run_traced(Arguments *arguments, const char *path, double *device_ms, GError **error)
{
    int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return fail(error, STATUS_CRASH, "cannot open the trace in %s", path);
    size_t size = lseek(fd, 0, SEEK_END);
    void *trace = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    if (trace == MAP_FAILED)
        return fail(error, STATUS_CRASH, "cannot share the trace through %s", path);
    g_autoptr(Memory) memory = bind_hidden(arguments, 2, trace, size, error);
    bool done = memory && run_to_end(arguments, device_ms, error) &&
                read_hidden(arguments->device, memory, trace, size, error);
    munmap(trace, size);
    return done;
}

static bool run_shadowed(Arguments *arguments, const CountRequest *request, CountReply *reply,
                         GError **error)
{
    const Device *device = arguments->device;
    g_autoptr(Memory) shadow = bind_hidden(arguments, 2, NULL, request->shadow_bytes, error);
    void *findings = g_malloc(request->findings_bytes);
    reply->findings = g_bytes_new_take(findings, request->findings_bytes);
    return shadow &&
           opencl_check(clEnqueueFillBuffer(device->queue, shadow, &(cl_ulong){0}, sizeof(cl_ulong),
                                            0, request->shadow_bytes, 0, NULL, NULL),
                        "clear the shadow memory", error) &&
           run_to_end(arguments, &reply->device_ms, error) &&
           read_hidden(device, shadow, findings, request->findings_bytes, error);
}

static bool run_instrumented(Arguments *arguments, const CountRequest *request, CountReply *reply,
                             GError **error)
{
    if (request->shadow_bytes)
        return run_shadowed(arguments, request, reply, error);
    return request->trace_path
               ? run_traced(arguments, request->trace_path, &reply->device_ms, error)
               : run_to_end(arguments, &reply->device_ms, error);
}

bool launch_counted(Arguments *arguments, const CountRequest *request, CountReply *reply,
                    GError **error)
{
    const Device *device = arguments->device;
    size_t n_args = arguments->signature->n_args;
    /* What the kernel only writes matters only if someone looks at it afterwards. */
    for (size_t i = 0; i < n_args; i++)
        if ((arguments_usage(arguments, i).is_input || request->find_nonfinite) &&
            !transfer_restore(arguments, i, error))
            return false;

    StateLayout layout = state_layout(request->n_objects, request->n_sites, request->n_counters);
    g_autoptr(GByteArray) control = g_bytes_unref_to_array(g_bytes_ref(request->control));
    GBytes *steps = arguments->kernel->steps;
    if (steps)
        g_byte_array_append(control, g_bytes_get_data(steps, NULL), g_bytes_get_size(steps));
    GBytes *variables = request->variables;
    size_t state_size = layout.variables * sizeof(uint64_t);
    size_t variables_size = variables ? g_bytes_get_size(variables) : 0;
    g_autofree uint64_t *state = g_malloc0(state_size + variables_size);
    if (variables_size)
        memcpy(state + layout.variables, g_bytes_get_data(variables, NULL), variables_size);

    g_autoptr(Memory) control_memory =
        bind_hidden(arguments, 0, control->data, control->len, error);
    g_autoptr(Memory) state_memory =
        control_memory ? bind_hidden(arguments, 1, state, state_size + variables_size, error)
                       : NULL;
    if (!state_memory || !run_instrumented(arguments, request, reply, error) ||
        !read_hidden(device, state_memory, state, state_size, error))
        return false;
    reply->state = summed_state(layout, state, request->n_counters);
    return true;
}

static bool enqueue_round_trip(Arguments *arguments, const Flusher *flusher, double *flush_ms,
                               Meter *meter, cl_event *event, GError **error)
{
    size_t n_args = arguments->signature->n_args;
    const Slot *slots = arguments->slots;
    for (size_t i = 0; i < n_args; i++)
        if (slots[i].memory && arguments_usage(arguments, i).is_input &&
            !transfer_write(arguments, i, meter, error))
            return false;
    if (!flusher_run(flusher, arguments->device, flush_ms, error) ||
        !enqueue_kernel(arguments, event, error))
        return false;
    for (size_t i = 0; i < n_args; i++)
        if (slots[i].memory && arguments_usage(arguments, i).is_output &&
            !transfer_read(arguments, i, meter, error))
            return false;
    return true;
}

bool launch_timed(Arguments *arguments, const Flusher *flusher, Times *times, GError **error)
{
    for (size_t i = 0; i < arguments->signature->n_args; i++)
        if (!arguments_usage(arguments, i).is_input && !transfer_restore(arguments, i, error))
            return false;
    if (!opencl_finish(arguments->device->queue, error))
        return false;

    g_autoptr(GPtrArray) events = g_ptr_array_new();
    Meter meter = {events};
    cl_event event = NULL;
    double start_ms = now_ms();
    double flush_ms = 0;
    bool done = enqueue_round_trip(arguments, flusher, &flush_ms, &meter, &event, error);
    done = opencl_finish(arguments->device->queue, done ? error : NULL) && done;
    double host_ms = now_ms() - start_ms - flush_ms - meter.filling_ms;

    double device_ms = 0;
    double transfer_ms = 0;
    if (event && !opencl_finish_event(event, &device_ms, done ? error : NULL))
        done = false;
    for (size_t i = 0; i < events->len; i++)
        if (!opencl_finish_event(events->pdata[i], &transfer_ms, done ? error : NULL))
            done = false;
    *times = (Times){device_ms, host_ms, transfer_ms};
    return done;
}

bool launch_plain(Arguments *arguments, const Flusher *flusher, bool afresh, Times *times,
                  GError **error)
{
    for (size_t i = 0; i < arguments->signature->n_args; i++)
        if ((afresh || arguments_usage(arguments, i).is_input) &&
            !transfer_restore(arguments, i, error))
            return false;
    cl_event event = NULL;
    return flusher_run(flusher, arguments->device, &(double){0}, error) &&
           enqueue_kernel(arguments, &event, error) &&
           opencl_finish_event(event, &times->device_ms, error);
}
