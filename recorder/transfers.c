/* The hooks of all commands that move memory. */
#include "commands.h"
#include "log.h"
#include "memory.h"

#define WAITS cl_uint n_waits, const cl_event *waits, cl_event *event

static Enqueuing begin(cl_command_queue queue, WorkKind work, uint64_t allocation, size_t bytes,
                       cl_bool is_blocking, const void *data)
{
    Enqueuing command = {
        queue_find(queue),
        {.subject = allocation, .amount = bytes, .work = work, .is_blocking = !!is_blocking},
        .data = data};
    command_begin(&command);
    return command;
}

/* `description` is begin's arguments after the queue, in parentheses. */
#define UNPACK(...) __VA_ARGS__
#define TRANSFER(description, name, ...)                                                           \
    Enqueuing command = begin(queue, UNPACK description);                                          \
    return command_end(&command, DRIVER(name, queue, __VA_ARGS__, n_waits, waits, &command.event), \
                       event)

static uint64_t allocation_of(cl_mem handle)
{
    const Memory *memory = object_find(handle, OBJECT_MEMORY);
    return memory ? memory->argument.object : 0;
}

static uint64_t shared_allocation_of(const void *address)
{
    Memory memory = {0};
    recorder_lock();
    shared_memory_find(address, &memory);
    recorder_unlock();
    return memory.argument.object;
}

static size_t volume(const size_t *region)
{
    return region ? region[0] * region[1] * region[2] : 0;
}

static size_t image_bytes(cl_mem handle, const size_t *region)
{
    const Memory *image = object_find(handle, OBJECT_MEMORY);
    return image ? image->pixel_size * volume(region) : 0;
}

static const void *if_packed(const void *data, cl_mem image, const size_t *region, size_t row_pitch,
                             size_t slice_pitch)
{
    size_t bytes = image_bytes(image, region);
    return bytes && (!row_pitch || row_pitch * region[1] * region[2] == bytes) &&
                   (!slice_pitch || slice_pitch * region[2] == bytes)
               ? data
               : NULL;
}

cl_int hook_clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                size_t offset, size_t size, void *data, WAITS)
{
    TRANSFER((WORK_READ, allocation_of(buffer), size, blocks, data), clEnqueueReadBuffer, buffer,
             blocks, offset, size, data);
}

cl_int hook_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                 size_t offset, size_t size, const void *data, WAITS)
{
    TRANSFER((WORK_WRITE, allocation_of(buffer), size, blocks, data), clEnqueueWriteBuffer, buffer,
             blocks, offset, size, data);
}

cl_int hook_clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                    const size_t *origin, const size_t *host_origin,
                                    const size_t *region, size_t row_pitch, size_t slice_pitch,
                                    size_t host_row_pitch, size_t host_slice_pitch, void *data,
                                    WAITS)
{
    TRANSFER((WORK_READ, allocation_of(buffer), volume(region), blocks, NULL),
             clEnqueueReadBufferRect, buffer, blocks, origin, host_origin, region, row_pitch,
             slice_pitch, host_row_pitch, host_slice_pitch, data);
}

cl_int hook_clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                     const size_t *origin, const size_t *host_origin,
                                     const size_t *region, size_t row_pitch, size_t slice_pitch,
                                     size_t host_row_pitch, size_t host_slice_pitch,
                                     const void *data, WAITS)
{
    TRANSFER((WORK_WRITE, allocation_of(buffer), volume(region), blocks, NULL),
             clEnqueueWriteBufferRect, buffer, blocks, origin, host_origin, region, row_pitch,
             slice_pitch, host_row_pitch, host_slice_pitch, data);
}

cl_int hook_clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocks,
                               const size_t *origin, const size_t *region, size_t row_pitch,
                               size_t slice_pitch, void *data, WAITS)
{
    TRANSFER((WORK_READ, allocation_of(image), image_bytes(image, region), blocks,
              if_packed(data, image, region, row_pitch, slice_pitch)),
             clEnqueueReadImage, image, blocks, origin, region, row_pitch, slice_pitch, data);
}

cl_int hook_clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocks,
                                const size_t *origin, const size_t *region, size_t row_pitch,
                                size_t slice_pitch, const void *data, WAITS)
{
    TRANSFER((WORK_WRITE, allocation_of(image), image_bytes(image, region), blocks,
              if_packed(data, image, region, row_pitch, slice_pitch)),
             clEnqueueWriteImage, image, blocks, origin, region, row_pitch, slice_pitch, data);
}

cl_int hook_clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                                size_t to_offset, size_t size, WAITS)
{
    TRANSFER((WORK_COPY, allocation_of(to), size, false, NULL), clEnqueueCopyBuffer, from, to,
             from_offset, to_offset, size);
}

cl_int hook_clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                                    const size_t *from_origin, const size_t *to_origin,
                                    const size_t *region, size_t from_row_pitch,
                                    size_t from_slice_pitch, size_t to_row_pitch,
                                    size_t to_slice_pitch, WAITS)
{
    TRANSFER((WORK_COPY, allocation_of(to), volume(region), false, NULL), clEnqueueCopyBufferRect,
             from, to, from_origin, to_origin, region, from_row_pitch, from_slice_pitch,
             to_row_pitch, to_slice_pitch);
}

cl_int hook_clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to,
                               const size_t *from_origin, const size_t *to_origin,
                               const size_t *region, WAITS)
{
    TRANSFER((WORK_COPY, allocation_of(to), image_bytes(to, region), false, NULL),
             clEnqueueCopyImage, from, to, from_origin, to_origin, region);
}

cl_int hook_clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem from, cl_mem to,
                                       const size_t *origin, const size_t *region, size_t offset,
                                       WAITS)
{
    TRANSFER((WORK_COPY, allocation_of(to), image_bytes(from, region), false, NULL),
             clEnqueueCopyImageToBuffer, from, to, origin, region, offset);
}

cl_int hook_clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem from, cl_mem to,
                                       size_t offset, const size_t *origin, const size_t *region,
                                       WAITS)
{
    TRANSFER((WORK_COPY, allocation_of(to), image_bytes(to, region), false, NULL),
             clEnqueueCopyBufferToImage, from, to, offset, origin, region);
}

cl_int hook_clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                                size_t pattern_size, size_t offset, size_t size, WAITS)
{
    TRANSFER((WORK_FILL, allocation_of(buffer), size, false, NULL), clEnqueueFillBuffer, buffer,
             pattern, pattern_size, offset, size);
}

cl_int hook_clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *colour,
                               const size_t origin[3], const size_t region[3], WAITS)
{
    TRANSFER((WORK_FILL, allocation_of(image), image_bytes(image, region), false, NULL),
             clEnqueueFillImage, image, colour, origin, region);
}

/* An unmapping counts as much as the object's latest mapping. */
static size_t mapped_bytes(cl_mem handle, size_t latest)
{
    recorder_lock();
    Memory *memory = object_find_locked(handle, OBJECT_MEMORY);
    if (memory && latest)
        memory->mapped_bytes = latest;
    size_t bytes = memory ? memory->mapped_bytes : latest;
    recorder_unlock();
    return bytes;
}

static void *end_mapping(Enqueuing *command, void *address, cl_int status, cl_event *event,
                         cl_int *code)
{
    command_end(command, status, event);
    if (code)
        *code = status;
    return address;
}

void *hook_clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                              cl_map_flags flags, size_t offset, size_t size, WAITS, cl_int *code)
{
    Enqueuing command =
        begin(queue, WORK_MAP, allocation_of(buffer), mapped_bytes(buffer, size), blocks, NULL);
    cl_int status = CL_SUCCESS;
    void *address = DRIVER(clEnqueueMapBuffer, queue, buffer, blocks, flags, offset, size, n_waits,
                           waits, &command.event, &status);
    return end_mapping(&command, address, status, event, code);
}

void *hook_clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocks,
                             cl_map_flags flags, const size_t *origin, const size_t *region,
                             size_t *row_pitch, size_t *slice_pitch, WAITS, cl_int *code)
{
    Enqueuing command = begin(queue, WORK_MAP, allocation_of(image),
                              mapped_bytes(image, image_bytes(image, region)), blocks, NULL);
    cl_int status = CL_SUCCESS;
    void *address = DRIVER(clEnqueueMapImage, queue, image, blocks, flags, origin, region,
                           row_pitch, slice_pitch, n_waits, waits, &command.event, &status);
    return end_mapping(&command, address, status, event, code);
}

cl_int hook_clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void *address, WAITS)
{
    TRANSFER((WORK_UNMAP, allocation_of(memory), mapped_bytes(memory, 0), false, NULL),
             clEnqueueUnmapMemObject, memory, address);
}

cl_int hook_clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                       cl_mem_migration_flags flags, WAITS)
{
    size_t bytes = 0;
    for (cl_uint i = 0; objects && i < count; i++) {
        const Memory *memory = object_find(objects[i], OBJECT_MEMORY);
        bytes += memory ? memory->argument.size : 0;
    }
    TRANSFER((WORK_MIGRATE, 0, bytes, false, NULL), clEnqueueMigrateMemObjects, count, objects,
             flags);
}

cl_int hook_clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocks, void *to, const void *from,
                               size_t size, WAITS)
{
    uint64_t target = shared_allocation_of(to);
    uint64_t source = shared_allocation_of(from);
    WorkKind work = !target == !source ? WORK_COPY : target ? WORK_WRITE : WORK_READ;
    TRANSFER((work, target ? target : source, size, blocks, NULL), clEnqueueSVMMemcpy, blocks, to,
             from, size);
}

cl_int hook_clEnqueueSVMMemFill(cl_command_queue queue, void *address, const void *pattern,
                                size_t pattern_size, size_t size, WAITS)
{
    TRANSFER((WORK_FILL, shared_allocation_of(address), size, false, NULL), clEnqueueSVMMemFill,
             address, pattern, pattern_size, size);
}

cl_int hook_clEnqueueSVMMap(cl_command_queue queue, cl_bool blocks, cl_map_flags flags,
                            void *address, size_t size, WAITS)
{
    TRANSFER((WORK_MAP, shared_allocation_of(address), size, blocks, NULL), clEnqueueSVMMap, blocks,
             flags, address, size);
}

cl_int hook_clEnqueueSVMUnmap(cl_command_queue queue, void *address, WAITS)
{
    TRANSFER((WORK_UNMAP, shared_allocation_of(address), 0, false, NULL), clEnqueueSVMUnmap,
             address);
}
