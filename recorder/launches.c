/* The hooks that launch a kernel. */
#include "capture.h"
#include "choice.h"
#include "commands.h"
#include "log.h"

typedef struct {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dims;
    const size_t *offset;
    const size_t *global;
    const size_t *local;
    bool is_task;
} LaunchCall;

static cl_int call_driver(const LaunchCall *call, cl_uint n_waits, const cl_event *waits,
                          cl_event *event)
{
    return call->is_task ? DRIVER(clEnqueueTask, call->queue, call->kernel, n_waits, waits, event)
                         : DRIVER(clEnqueueNDRangeKernel, call->queue, call->kernel, call->dims,
                                  call->offset, call->global, call->local, n_waits, waits, event);
}

/* False for a launch that is wrong or empty. */
static bool read_sizes(const LaunchCall *call, SetupEntry *sizes)
{
    if (call->dims < 1 || call->dims > 3 || !call->global)
        return false;
    *sizes = (SetupEntry){.dims = call->dims};
    for (size_t d = 0; d < 3; d++) {
        bool is_used = d < call->dims;
        sizes->global[d] = is_used ? call->global[d] : 1;
        sizes->local[d] = !call->local ? 0 : is_used ? call->local[d] : 1;
        sizes->offset[d] = is_used && call->offset ? call->offset[d] : 0;
    }
    return sizes->global[0] && sizes->global[1] && sizes->global[2];
}

static void take_back(const Kernel *kernel, const SetupEntry *sizes, uint64_t number, Choice choice)
{
    if (kernel->counter)
        atomic_compare_exchange_strong(&kernel->counter->launches, &(uint64_t){number + 1}, number);
    recorder_lock();
    if (choice.state == CAPTURE_KEPT)
        choice_undo(kernel, sizes);
    recorder_unlock();
}

static cl_int launch(const LaunchCall *call, cl_uint n_waits, const cl_event *waits,
                     cl_event *event)
{
    SetupEntry sizes;
    Enqueuing command = {queue_find(call->queue), {.work = WORK_LAUNCH}};
    CommandEntry *entry = &command.entry;
    recorder_lock();
    Kernel *kernel = object_find_locked(call->kernel, OBJECT_KERNEL);
    if (!kernel || !command.queue || !read_sizes(call, &sizes) ||
        !(entry->subject = kernel_setup(kernel, &sizes))) {
        recorder_unlock();
        return call_driver(call, n_waits, waits, event);
    }
    entry->amount = kernel->counter ? kernel->counter->launches++ : UNNUMBERED;
    Choice choice = choose_launch(kernel, &sizes, entry->amount);
    CaptureState state = choice.state;
    Capture *capture = state == CAPTURE_KEPT ? capture_new(kernel, choice.is_spare, &state) : NULL;
    recorder_unlock();

    cl_event copied = capture ? capture_before(capture, call->queue, n_waits, waits) : NULL;
    entry->capture = state;
    command_begin(&command);
    if (capture)
        capture_name_command(capture, command.number);
    cl_int code = call_driver(call, copied ? 1 : n_waits, copied ? &copied : waits, &command.event);
    if (code != CL_SUCCESS) {
        take_back(kernel, &sizes, entry->amount, choice);
        capture_abandon(capture);
    } else if (capture) {
        capture_after(capture, call->queue, command.event);
        command.capture = capture;
    }
    if (code == CL_SUCCESS && !shared->has_launched)
        shared->has_launched = true;
    return command_end(&command, code, event);
}

cl_int hook_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                                   const size_t *offset, const size_t *global, const size_t *local,
                                   cl_uint n_waits, const cl_event *waits, cl_event *event)
{
    return launch(&(LaunchCall){queue, kernel, dims, offset, global, local}, n_waits, waits, event);
}

cl_int hook_clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint n_waits,
                          const cl_event *waits, cl_event *event)
{
    static const size_t one = 1;
    return launch(&(LaunchCall){queue, kernel, 1, NULL, &one, &one, true}, n_waits, waits, event);
}
