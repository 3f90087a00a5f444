#include "native.h"

#include "base/statistics.h"
#include "module.h"

#define HOLD_US 200

/* One argument. An alias has only its address. */
typedef struct {
    uint8_t *contents;   /* before a launch */
    uint8_t *output;     /* where it is read back to */
    CudaPointer address; /* what a pointer to it holds */
    bool is_allocated;
} Place;

struct Native {
    const Device *device;
    Module module;
    Signature *signature;
    ArgUsage *usage;
    Launch *launch; /* that the places were made for */
    Place *places;
    CudaPointer flushed; /* memory that pushes the kernel's out of the cache */
};

static void forget_places(Native *native)
{
    for (size_t i = 0; i < native->signature->n_args; i++) {
        Place *place = &native->places[i];
        if (place->is_allocated)
            native->module.cuda->cuMemFree_v2(place->address);
        g_free(place->contents);
        g_free(place->output);
        *place = (Place){0};
    }
}

void native_free(Native *native)
{
    const Cuda *cuda = native->module.cuda;
    cuda->cuCtxSetCurrent(cuda->context);
    forget_places(native);
    if (native->flushed)
        cuda->cuMemFree_v2(native->flushed);
    module_clear(&native->module);
    launch_free(native->launch);
    signature_free(native->signature);
    g_free(native->usage);
    g_free(native->places);
    g_free(native);
}

Native *native_new(const Device *device, BuildRequest *request, BuildReply *reply, GError **error)
{
    const Cuda *cuda = cuda_open(device, error);
    Module module = {0};
    if (!cuda || !module_build(&module, cuda, request, reply, error)) {
        module_clear(&module);
        return NULL;
    }
    Native *native = g_new(Native, 1);
    *native =
        (Native){device, module, signature_number_inputs(g_steal_pointer(&request->signature)),
                 g_steal_pointer(&request->usage)};
    request->n_usage = 0;
    native->places = g_new0(Place, native->signature->n_args + 1);
    return native;
}

static bool make_place(Native *native, size_t index, GError **error)
{
    const Cuda *cuda = native->module.cuda;
    const Arg *arg = &native->signature->args[index];
    const Variable *variable = &native->module.variables[index];
    bool is_variable = arg->origin == ARG_OF_VARIABLE;
    if (is_variable && (!launch_owns(native->launch, index) ||
                        launch_bytes(native->launch, index) > variable->bytes))
        return fail(error, STATUS_UNSUPPORTED, "the variable '%s' cannot hold its argument",
                    arg->name);
    if (arg->kind == ARG_LOCAL || !launch_owns(native->launch, index))
        return true;

    Place *place = &native->places[index];
    uint64_t bytes = MAX(launch_capacity_bytes(native->launch, index), 1);
    place->contents = g_try_malloc0(bytes);
    place->output = g_try_malloc(bytes);
    if (!place->contents || !place->output)
        return fail(error, STATUS_DEVICE_LIMIT, "the host has no room for '%s'", arg->name);
    if (!launch_contents(native->launch, index, place->contents, error))
        return false;
    if (is_variable || arg->kind == ARG_VALUE) {
        place->address = variable->address;
        return true;
    }
    place->is_allocated =
        cuda_check(cuda, cuda->cuMemAlloc_v2(&place->address, bytes), "make a buffer", error);
    return place->is_allocated;
}

static bool send(const Cuda *cuda, CudaPointer to, const void *from, size_t bytes, GError **error)
{
    return cuda_check(cuda, cuda->cuMemcpyHtoD_v2(to, from, bytes), "write an argument", error);
}

/* Gives the aliases their addresses, and stores each pointer that is no parameter. */
static bool connect_places(Native *native, GError **error)
{
    for (size_t i = 0; i < native->signature->n_args; i++) {
        const Arg *arg = &native->signature->args[i];
        const Binding *binding = &native->launch->bindings[i];
        Place *place = &native->places[i];
        if (binding->buffer != i && binding->buffer != NO_BUFFER)
            place->address = native->places[binding->buffer].address + binding->offset;
        if (arg->origin == ARG_OF_MEMBER && arg->holder != i)
            memcpy(native->places[arg->holder].contents + arg->offset, &place->address,
                   sizeof place->address);
        else if (arg->origin == ARG_OF_MEMBER &&
                 !send(native->module.cuda, native->module.variables[i].address, &place->address,
                       sizeof place->address, error))
            return false;
    }
    return true;
}

static bool has_memory(const Native *native, size_t index)
{
    return native->places[index].contents && native->places[index].address;
}

static bool restore(const Native *native, size_t index, GError **error)
{
    const Place *place = &native->places[index];
    return !has_memory(native, index) || send(native->module.cuda, place->address, place->contents,
                                              launch_bytes(native->launch, index), error);
}

static bool has_same_arguments(const Launch *a, const Launch *b)
{
    for (size_t i = 0; i < a->n_bindings; i++)
        if (a->bindings[i].buffer != b->bindings[i].buffer ||
            a->bindings[i].offset != b->bindings[i].offset ||
            (launch_owns(a, i) &&
             (launch_bytes(a, i) != launch_bytes(b, i) || !launch_same_contents(a, b, i))))
            return false;
    return true;
}

static bool bind(Native *native, Launch *launch, GError **error)
{
    g_autoptr(Launch) earlier = native->launch;
    native->launch = launch;
    launch->signature = native->signature;
    if (earlier && has_same_arguments(earlier, launch))
        return true;
    forget_places(native);
    bool done = true;
    for (size_t i = 0; done && i < launch->n_bindings; i++)
        done = make_place(native, i, error);
    done = done && connect_places(native, error);
    for (size_t i = 0; done && i < launch->n_bindings; i++)
        done = restore(native, i, error);
    return done;
}

static bool finish(const Cuda *cuda, GError **error)
{
    return cuda_check(cuda, cuda->cuCtxSynchronize(), "run the kernel", error);
}

static bool flush(Native *native, uint64_t bytes, GError **error)
{
    const Cuda *cuda = native->module.cuda;
    if (bytes == 0)
        return true;
    int code = native->flushed ? 0 : cuda->cuMemAlloc_v2(&native->flushed, bytes);
    code = code ? code : cuda->cuMemsetD8_v2(native->flushed, 0, bytes);
    return cuda_check(cuda, code, "flush the cache", error) && finish(cuda, error);
}

/* Holds the stream while the launch is queued. Otherwise the first event would count the host's
 * time for that, which is 10 us after a large copy. */
static void hold_stream(void *released_ms)
{
    g_usleep(HOLD_US);
    *(double *)released_ms = now_ms();
}

static bool run(Native *native, double *started_ms, double *device_ms, GError **error)
{
    const Cuda *cuda = native->module.cuda;
    const Launch *launch = native->launch;
    g_autofree void **parameters = g_new0(void *, launch->n_bindings + 1);
    uint64_t shared_bytes = 0;
    for (size_t i = 0; i < launch->n_bindings; i++) {
        const Arg *arg = &native->signature->args[i];
        Place *place = &native->places[i];
        if (arg->origin == ARG_OF_PARAMETER)
            parameters[i] = arg->kind == ARG_VALUE ? (void *)place->contents : &place->address;
        else if (arg->origin == ARG_OF_DYNAMIC_SHARED)
            shared_bytes = launch_capacity_bytes(launch, i);
    }
    const uint64_t *global = launch->geometry.global;
    const uint64_t *local = launch->geometry.local;
    CudaHandle function = native->module.function;
    int code = shared_bytes
                   ? cuda->cuFuncSetAttribute(function, CUDA_MOST_DYNAMIC_SHARED, (int)shared_bytes)
                   : 0;
    code = code ? code : cuda->cuLaunchHostFunc(NULL, hold_stream, started_ms);
    code = code ? code : cuda->cuEventRecord(cuda->start, NULL);
    code = code ? code
                : cuda->cuLaunchKernel(function, global[0] / local[0], global[1] / local[1],
                                       global[2] / local[2], local[0], local[1], local[2],
                                       shared_bytes, NULL, parameters, NULL);
    code = code ? code : cuda->cuEventRecord(cuda->end, NULL);
    float ms = 0;
    int ended = cuda->cuCtxSynchronize();
    bool done = cuda_check(cuda, code, "launch the kernel", error) &&
                cuda_check(cuda, ended, "run the kernel", error) &&
                cuda_check(cuda, cuda->cuEventElapsedTime(&ms, cuda->start, cuda->end),
                           "time the kernel", error);
    *device_ms = ms;
    return done;
}

static bool send_inputs(const Native *native, bool only_changed, GError **error)
{
    for (size_t i = 0; i < native->signature->n_args; i++)
        if (native->usage[i].is_input && (native->usage[i].is_output || !only_changed) &&
            !restore(native, i, error))
            return false;
    return finish(native->module.cuda, error);
}

static bool fetch_outputs(const Native *native, GError **error)
{
    const Cuda *cuda = native->module.cuda;
    for (size_t i = 0; i < native->signature->n_args; i++) {
        const Place *place = &native->places[i];
        if (native->usage[i].is_output && has_memory(native, i) &&
            !cuda_check(cuda,
                        cuda->cuMemcpyDtoH_v2(place->output, place->address,
                                              launch_bytes(native->launch, i)),
                        "read an argument back", error))
            return false;
    }
    return true;
}

bool native_time(Native *native, TimeRequest *request, Times *times, GError **error)
{
    if (!cuda_open(native->device, error) ||
        !bind(native, g_steal_pointer(&request->launch), error))
        return false;
    double start_ms = now_ms();
    if (!send_inputs(native, request->kernel_only, error))
        return false;
    double sending_ms = now_ms() - start_ms;
    if (!flush(native, request->flush_bytes, error))
        return false;
    double launched_ms = 0;
    if (!run(native, &launched_ms, &times->device_ms, error))
        return false;
    double finished_ms = now_ms();
    if (!request->kernel_only && !fetch_outputs(native, error))
        return false;
    times->transfer_ms = sending_ms + now_ms() - finished_ms;
    times->host_ms = times->transfer_ms + finished_ms - launched_ms;
    return true;
}
