#include "memory.h"

#include "commands.h"
#include "log.h"
#include "opencl.h"

#include <search.h>
#include <stdlib.h>

#define MEMORY_INFO(handle, name, value)                                                           \
    DRIVER(clGetMemObjectInfo, handle, name, sizeof(value), &(value), NULL)
#define IMAGE_INFO(handle, name, value)                                                            \
    DRIVER(clGetImageInfo, handle, name, sizeof(value), &(value), NULL)
#define SAMPLER_INFO(handle, name, value)                                                          \
    DRIVER(clGetSamplerInfo, handle, name, sizeof(value), &(value), NULL)

static void *shared_allocations;

static void describe_image(cl_mem handle, cl_mem_object_type type, Memory *memory)
{
    static const cl_image_info axes[] = {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH};
    size_t planar_axes = type == CL_MEM_OBJECT_IMAGE3D                                          ? 3
                         : type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? 2
                                                                                                : 1;
    cl_image_format format = {0};
    IMAGE_INFO(handle, CL_IMAGE_FORMAT, format);
    IMAGE_INFO(handle, CL_IMAGE_ELEMENT_SIZE, memory->pixel_size);
    ImageLayout *image = &memory->image;
    *image =
        (ImageLayout){type, format.image_channel_order, format.image_channel_data_type, {1, 1, 1}};
    for (size_t axis = 0; axis < planar_axes; axis++)
        IMAGE_INFO(handle, axes[axis], image->extent[axis]);
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        IMAGE_INFO(handle, CL_IMAGE_ARRAY_SIZE, image->extent[planar_axes]);
    memory->argument.kind = ARGUMENT_IMAGE;
    memory->argument.size =
        memory->pixel_size * image->extent[0] * image->extent[1] * image->extent[2];
}

static void describe_buffer(cl_mem handle, Memory *memory)
{
    cl_mem parent = NULL;
    MEMORY_INFO(handle, CL_MEM_SIZE, memory->argument.size);
    MEMORY_INFO(handle, CL_MEM_ASSOCIATED_MEMOBJECT, parent);
    memory->argument.kind = ARGUMENT_BUFFER;
    const Memory *whole = parent ? object_find(parent, OBJECT_MEMORY) : NULL;
    if (!whole)
        return;
    MEMORY_INFO(handle, CL_MEM_OFFSET, memory->argument.offset);
    memory->argument.object = whole->argument.object;
    memory->is_unreadable |= whole->is_unreadable;
}

/* `data` is what the host gave it at `begin_ns`, if its flags say that it was copied. */
static cl_mem adopt(cl_mem handle, uint64_t begin_ns, const void *data)
{
    Memory *memory = handle ? calloc(1, sizeof *memory) : NULL;
    if (!memory)
        return handle;
    cl_mem_object_type type = 0;
    cl_mem_flags flags = 0;
    MEMORY_INFO(handle, CL_MEM_TYPE, type);
    MEMORY_INFO(handle, CL_MEM_FLAGS, flags);
    uint64_t id = new_id();
    *memory = (Memory){{handle, OBJECT_MEMORY},
                       id,
                       {ARGUMENT_OTHER, id},
                       .is_unreadable = flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)};
    if (type == CL_MEM_OBJECT_BUFFER)
        describe_buffer(handle, memory);
    else if (type != CL_MEM_OBJECT_PIPE)
        describe_image(handle, type, memory);
    if (data && (flags & CL_MEM_COPY_HOST_PTR))
        command_note_creation(id, memory->argument.size, begin_ns,
                              type == CL_MEM_OBJECT_BUFFER ? data : NULL);
    object_add(&memory->object);
    return handle;
}

#define CREATE(name, data, ...)                                                                    \
    uint64_t begin_ns = now_ns();                                                                  \
    return adopt(DRIVER(name, __VA_ARGS__), begin_ns, data)

cl_mem hook_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *data,
                           cl_int *code)
{
    CREATE(clCreateBuffer, data, context, flags, size, data, code);
}

cl_mem hook_clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                         cl_mem_flags flags, size_t size, void *data, cl_int *code)
{
    CREATE(clCreateBufferWithProperties, data, context, properties, flags, size, data, code);
}

cl_mem hook_clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                              const void *region, cl_int *code)
{
    CREATE(clCreateSubBuffer, NULL, buffer, flags, type, region, code);
}

cl_mem hook_clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                          const cl_image_desc *shape, void *data, cl_int *code)
{
    CREATE(clCreateImage, data, context, flags, format, shape, data, code);
}

cl_mem hook_clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                        cl_mem_flags flags, const cl_image_format *format,
                                        const cl_image_desc *shape, void *data, cl_int *code)
{
    CREATE(clCreateImageWithProperties, data, context, properties, flags, format, shape, data,
           code);
}

cl_mem hook_clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                            size_t width, size_t height, size_t pitch, void *data, cl_int *code)
{
    CREATE(clCreateImage2D, data, context, flags, format, width, height, pitch, data, code);
}

cl_mem hook_clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                            size_t width, size_t height, size_t depth, size_t row_pitch,
                            size_t slice_pitch, void *data, cl_int *code)
{
    CREATE(clCreateImage3D, data, context, flags, format, width, height, depth, row_pitch,
           slice_pitch, data, code);
}

cl_mem hook_clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint buffer,
                                 int *code)
{
    CREATE(clCreateFromGLBuffer, NULL, context, flags, buffer, code);
}

cl_mem hook_clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target,
                                  cl_GLint level, cl_GLuint texture, cl_int *code)
{
    CREATE(clCreateFromGLTexture, NULL, context, flags, target, level, texture, code);
}

cl_mem hook_clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint packet_size,
                         cl_uint packets, const cl_pipe_properties *properties, cl_int *code)
{
    CREATE(clCreatePipe, NULL, context, flags, packet_size, packets, properties, code);
}

REFERENCE_HOOKS(MemObject, cl_mem)

/* Ranges that overlap are equal. */
static int by_range(const void *a, const void *b)
{
    const Memory *first = a;
    const Memory *second = b;
    uintptr_t start = (uintptr_t)first->object.handle;
    uintptr_t other = (uintptr_t)second->object.handle;
    return (start >= other + second->argument.size) - (start + first->argument.size <= other);
}

static Memory *find_allocation(const void *address)
{
    Memory **node = tfind(&(Memory){{address}, .argument.size = 1}, &shared_allocations, by_range);
    return node ? *node : NULL;
}

bool shared_memory_find(const void *address, Memory *memory)
{
    const Memory *whole = find_allocation(address);
    if (!whole)
        return false;
    *memory = *whole;
    memory->object.handle = address;
    memory->argument.offset = (const char *)address - (const char *)whole->object.handle;
    memory->argument.size -= memory->argument.offset;
    return true;
}

static void forget_allocations(const Memory *range)
{
    for (Memory **node = NULL; (node = tfind(range, &shared_allocations, by_range));) {
        Memory *memory = *node;
        tdelete(memory, &shared_allocations, by_range);
        free(memory);
    }
}

void *hook_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, unsigned alignment)
{
    void *address = DRIVER(clSVMAlloc, context, flags, size, alignment);
    Memory *memory = address && size ? malloc(sizeof *memory) : NULL;
    if (!memory)
        return address;
    uint64_t id = new_id();
    *memory =
        (Memory){{address, OBJECT_MEMORY}, id, {ARGUMENT_BUFFER, id, 0, size}, .is_shared = true};
    recorder_lock();
    /* clEnqueueSVMFree may have freed what was there. */
    forget_allocations(memory);
    if (!tsearch(memory, &shared_allocations, by_range))
        free(memory);
    recorder_unlock();
    return address;
}

void hook_clSVMFree(cl_context context, void *address)
{
    recorder_lock();
    forget_allocations(&(Memory){{address}, .argument.size = 1});
    recorder_unlock();
    DRIVER(clSVMFree, context, address);
}

static cl_sampler adopt_sampler(cl_sampler handle)
{
    Sampler *sampler = handle ? malloc(sizeof *sampler) : NULL;
    if (!sampler)
        return handle;
    cl_bool is_normalized = CL_FALSE;
    cl_addressing_mode addressing = CL_ADDRESS_NONE;
    cl_filter_mode filter = CL_FILTER_NEAREST;
    SAMPLER_INFO(handle, CL_SAMPLER_NORMALIZED_COORDS, is_normalized);
    SAMPLER_INFO(handle, CL_SAMPLER_ADDRESSING_MODE, addressing);
    SAMPLER_INFO(handle, CL_SAMPLER_FILTER_MODE, filter);
    /* clang numbers the modes in the host's order. */
    *sampler = (Sampler){{handle, OBJECT_SAMPLER},
                         (is_normalized ? 1 : 0) | (addressing - CL_ADDRESS_NONE) << 1 |
                             (filter == CL_FILTER_LINEAR ? 0x20 : 0x10)};
    object_add(&sampler->object);
    return handle;
}

cl_sampler hook_clCreateSampler(cl_context context, cl_bool is_normalized,
                                cl_addressing_mode addressing, cl_filter_mode filter, cl_int *code)
{
    return adopt_sampler(DRIVER(clCreateSampler, context, is_normalized, addressing, filter, code));
}

cl_sampler hook_clCreateSamplerWithProperties(cl_context context,
                                              const cl_sampler_properties *properties, cl_int *code)
{
    return adopt_sampler(DRIVER(clCreateSamplerWithProperties, context, properties, code));
}

REFERENCE_HOOKS(Sampler, cl_sampler)
