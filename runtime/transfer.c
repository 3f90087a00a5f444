#include "transfer.h"

#include "base/statistics.h"
#include "contents.h"

static bool enqueue(Arguments *arguments, size_t index, bool to_device, uint64_t offset,
                    uint64_t bytes, uint8_t *host, Meter *meter, GError **error)
{
    cl_mem memory = arguments_memory(arguments, index);
    offset += arguments->launch->bindings[index].offset;
    cl_command_queue queue = arguments->device->queue;
    const size_t origin[3] = {0};
    const size_t *region = arguments->launch->bindings[index].extent;
    cl_event event = NULL;
    cl_event *wanted = meter ? &event : NULL;
    cl_int code = CL_SUCCESS;
    if (arguments->signature->args[index].kind == ARG_IMAGE)
        code = to_device ? clEnqueueWriteImage(queue, memory, !meter, origin, region, 0, 0, host, 0,
                                               NULL, wanted)
                         : clEnqueueReadImage(queue, memory, !meter, origin, region, 0, 0, host, 0,
                                              NULL, wanted);
    else
        code =
            to_device
                ? clEnqueueWriteBuffer(queue, memory, !meter, offset, bytes, host, 0, NULL, wanted)
                : clEnqueueReadBuffer(queue, memory, !meter, offset, bytes, host, 0, NULL, wanted);
    if (event)
        g_ptr_array_add(meter->events, event);
    return opencl_check(code, to_device ? "write an argument" : "read an argument back", error);
}

static uint64_t piece_bytes(const Arguments *arguments, size_t index)
{
    size_t size = launch_element_size(arguments->launch, index);
    return STAGING_BYTES / size * size;
}

static uint8_t *staging(Arguments *arguments)
{
    if (!arguments->staging)
        arguments->staging = g_malloc(STAGING_BYTES);
    return arguments->staging;
}

static bool write_bytes(Arguments *arguments, size_t index, uint64_t bytes, Meter *meter,
                        GError **error)
{
    Slot *slot = &arguments->slots[index];
    slot->intact = MAX(slot->intact, bytes);
    if (slot->contents)
        return enqueue(arguments, index, true, 0, bytes, slot->contents, meter, error);
    for (uint64_t at = 0, piece = piece_bytes(arguments, index); at < bytes; at += piece) {
        if (!opencl_finish(arguments->device->queue, error))
            return false;
        double start_ms = now_ms();
        contents_make(arguments->launch, index, at, MIN(piece, bytes - at), staging(arguments));
        if (meter)
            meter->filling_ms += now_ms() - start_ms;
        if (!enqueue(arguments, index, true, at, MIN(piece, bytes - at), staging(arguments), meter,
                     error))
            return false;
    }
    return true;
}

/* Where the device's memory is the host's, this spares a copy. */
static bool fill_in_place(Arguments *arguments, size_t index, uint64_t bytes, GError **error)
{
    cl_command_queue queue = arguments->device->queue;
    cl_mem memory = arguments->slots[index].memory;
    cl_int code = CL_SUCCESS;
    void *mapped = clEnqueueMapBuffer(queue, memory, true, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes,
                                      0, NULL, NULL, &code);
    if (code == CL_SUCCESS) {
        contents_make(arguments->launch, index, 0, bytes, mapped);
        code = clEnqueueUnmapMemObject(queue, memory, mapped, 0, NULL, NULL);
    }
    return opencl_check(code, "fill an argument", error);
}

bool transfer_restore(Arguments *arguments, size_t arg, GError **error)
{
    uint64_t bytes = launch_capacity_bytes(arguments->launch, arg);
    Slot *slot = &arguments->slots[arg];
    if (!slot->memory || slot->intact >= bytes)
        return true;
    slot->intact = bytes;
    if (!slot->contents && arguments->device->is_cpu)
        return fill_in_place(arguments, arg, bytes, error);
    if (!slot->contents && contents_are_zeros(arguments->launch, arg))
        return opencl_check(clEnqueueFillBuffer(arguments->device->queue, slot->memory, "", 1, 0,
                                                bytes, 0, NULL, NULL),
                            "clear an argument", error);
    return write_bytes(arguments, arg, bytes, NULL, error);
}

bool transfer_write(Arguments *arguments, size_t arg, Meter *meter, GError **error)
{
    return write_bytes(arguments, arg, launch_bytes(arguments->launch, arg), meter, error);
}

static bool read_pieces(Arguments *arguments, size_t arg, Meter *meter, Reader reader, void *state,
                        GError **error)
{
    uint8_t *output = arguments->slots[arg].output;
    uint64_t bytes = launch_bytes(arguments->launch, arg);
    uint64_t piece = output ? bytes : piece_bytes(arguments, arg);
    uint8_t *host = output ? output : staging(arguments);
    for (uint64_t at = 0; at < bytes; at += piece) {
        if (!enqueue(arguments, arg, false, at, MIN(piece, bytes - at), host, meter, error))
            return false;
        if (reader && !reader(host, MIN(piece, bytes - at), state))
            break;
    }
    return true;
}

bool transfer_read(Arguments *arguments, size_t arg, Meter *meter, GError **error)
{
    return read_pieces(arguments, arg, meter, NULL, NULL, error);
}

bool transfer_scan(Arguments *arguments, size_t arg, Reader reader, void *state, GError **error)
{
    return read_pieces(arguments, arg, NULL, reader, state, error);
}
