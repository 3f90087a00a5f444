#include "arguments.h"

#include "contents.h"

#include <inttypes.h>

/* Keeps a pointer just past one buffer out of the next. */
#define BUFFER_PADDING 256
/* A buffer larger than this is not kept for a launch that needs much less. */
#define KEEP_BYTES (16 << 20)
/* Larger contents are generated anew for each launch. */
#define MOST_KEPT_INPUT_BYTES (160 << 20)

void arguments_forget_contents(Arguments *arguments)
{
    FOR_EACH (slot, arguments, slots)
        slot->intact = 0;
}

static void slot_clear(Slot *slot)
{
    g_clear_pointer(&slot->memory, clReleaseMemObject);
    g_clear_pointer(&slot->pixels, clReleaseMemObject);
    g_clear_pointer(&slot->sampler, clReleaseSampler);
    g_clear_pointer(&slot->contents, g_free);
    g_clear_pointer(&slot->output, g_free);
    slot->size = slot->intact = 0;
}

/* Before any buffer is replaced, since they keep theirs alive. */
static void release_sub_buffers(Arguments *arguments)
{
    FOR_EACH (slot, arguments, slots)
        g_clear_pointer(&slot->sub_buffer, clReleaseMemObject);
}

static void resize_slots(Arguments *arguments, size_t count)
{
    for (size_t i = count; i < arguments->n_slots; i++)
        slot_clear(&arguments->slots[i]);
    list_resize(arguments, slots, count);
}

void arguments_clear(Arguments *arguments)
{
    release_sub_buffers(arguments);
    resize_slots(arguments, 0);
    launch_free(arguments->launch);
    g_clear_pointer(&arguments->kernel, kernel_unref);
    g_free(arguments->staging);
}

static cl_mem create_image(const Device *device, const Arg *arg, const Binding *binding, Slot *slot,
                           cl_int *code)
{
    static const cl_mem_object_type types[IMAGE_SHAPES] = {
        [IMAGE_1D] = CL_MEM_OBJECT_IMAGE1D,
        [IMAGE_1D_BUFFER] = CL_MEM_OBJECT_IMAGE1D_BUFFER,
        [IMAGE_1D_ARRAY] = CL_MEM_OBJECT_IMAGE1D_ARRAY,
        [IMAGE_2D] = CL_MEM_OBJECT_IMAGE2D,
        [IMAGE_2D_ARRAY] = CL_MEM_OBJECT_IMAGE2D_ARRAY,
        [IMAGE_3D] = CL_MEM_OBJECT_IMAGE3D,
    };
    unsigned planar_axes = arg->image->axes - arg->image->layered;
    cl_image_format format = {binding->format.order, binding->format.channel};
    cl_image_desc shape = {
        .image_type = types[arg->image - image_shapes],
        .image_width = binding->extent[0],
        .image_height = planar_axes > 1 ? binding->extent[1] : 0,
        .image_depth = planar_axes > 2 ? binding->extent[2] : 0,
        .image_array_size = arg->image->layered ? binding->extent[planar_axes] : 0,
    };
    if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        shape.buffer = slot->pixels =
            clCreateBuffer(device->context, CL_MEM_READ_WRITE, slot->size, NULL, code);
    /* A device may have a format for reading or for writing, and not for both. */
    cl_mem_flags access = g_str_equal(arg->access, "read_only")    ? CL_MEM_READ_ONLY
                          : g_str_equal(arg->access, "write_only") ? CL_MEM_WRITE_ONLY
                                                                   : CL_MEM_READ_WRITE;
    return *code ? NULL : clCreateImage(device->context, access, &format, &shape, NULL, code);
}

static cl_sampler create_sampler(const Device *device, unsigned bits, cl_int *code)
{
    static const cl_addressing_mode modes[] = {
        [SAMPLER_ADDRESS_NONE] = CL_ADDRESS_NONE,
        [SAMPLER_CLAMP_TO_EDGE] = CL_ADDRESS_CLAMP_TO_EDGE,
        [SAMPLER_CLAMP] = CL_ADDRESS_CLAMP,
        [SAMPLER_REPEAT] = CL_ADDRESS_REPEAT,
        [SAMPLER_MIRRORED_REPEAT] = CL_ADDRESS_MIRRORED_REPEAT,
    };
    return clCreateSampler(device->context, bits & SAMPLER_NORMALIZED,
                           modes[bits & SAMPLER_ADDRESS_MASK],
                           bits & SAMPLER_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, code);
}

static cl_mem create_buffer(const Device *device, const Arg *arg, uint64_t size, cl_int *code)
{
    cl_mem buffer = NULL;
    if (arg->space == SPACE_GLOBAL)
        buffer =
            clCreateBuffer(device->context, CL_MEM_READ_WRITE, size + BUFFER_PADDING, NULL, code);
    return buffer ? buffer : clCreateBuffer(device->context, CL_MEM_READ_WRITE, size, NULL, code);
}

static bool slot_fill(Arguments *arguments, size_t index, GError **error)
{
    const Launch *launch = arguments->launch;
    const Arg *arg = &arguments->signature->args[index];
    Slot *slot = &arguments->slots[index];
    bool from_file = binding_has_base(&launch->bindings[index]);
    bool in_pieces =
        arg->kind == ARG_BUFFER && slot->size > STAGING_BYTES && arg->type->size <= STAGING_BYTES;
    slot->intact = 0;
    g_clear_pointer(&slot->contents, g_free);
    bool is_kept = !in_pieces || from_file ||
                   (slot->size <= MOST_KEPT_INPUT_BYTES && !contents_are_zeros(launch, index));
    if (arg->leaves->len == 0 || !is_kept)
        return true;
    /* Pages that stay zero, or are never read back to, are never really allocated. */
    slot->contents = g_try_malloc0(slot->size);
    if (!slot->output && !in_pieces)
        slot->output = g_try_malloc0(slot->size);
    if (!slot->contents || (!slot->output && !in_pieces))
        return fail(error, STATUS_DEVICE_LIMIT, "the host has no %" PRIu64 " bytes for '%s'",
                    slot->size, arg->name);
    if (!from_file && !contents_are_zeros(launch, index))
        contents_make(launch, index, 0, slot->size, slot->contents);
    return !from_file || launch_contents(launch, index, slot->contents, error);
}

static bool slot_make(Arguments *arguments, size_t index, GError **error)
{
    const Launch *launch = arguments->launch;
    const Arg *arg = &arguments->signature->args[index];
    Slot *slot = &arguments->slots[index];
    slot_clear(slot);
    slot->size = launch_capacity_bytes(launch, index);
    cl_int code = CL_SUCCESS;
    if (arg->kind == ARG_SAMPLER)
        slot->sampler = create_sampler(arguments->device, launch->bindings[index].sampler, &code);
    else if (arg->kind == ARG_IMAGE)
        slot->memory = create_image(arguments->device, arg, &launch->bindings[index], slot, &code);
    else if (arg->kind == ARG_BUFFER)
        slot->memory = create_buffer(arguments->device, arg, slot->size, &code);
    g_autofree char *action = g_strdup_printf("create the argument '%s'", arg->name);
    return opencl_check(code, action, error) && slot_fill(arguments, index, error);
}

static bool is_buffer_in(const Launch *launch, size_t index, Space space)
{
    return index < launch->n_bindings && launch->signature->args[index].kind == ARG_BUFFER &&
           launch->signature->args[index].space == space;
}

static bool slot_update(Arguments *arguments, const Launch *earlier, size_t index, GError **error)
{
    const Launch *launch = arguments->launch;
    Slot *slot = &arguments->slots[index];
    if (!launch_owns(launch, index)) {
        slot_clear(slot);
        return true;
    }
    uint64_t size = slot->size;
    uint64_t needed = launch_capacity_bytes(launch, index);
    bool has_room =
        earlier && size > 0 && size >= needed && (size <= KEEP_BYTES || size / 2 <= needed);
    if (has_room && launch_same_contents(earlier, launch, index))
        return true;
    Space space = launch->signature->args[index].space;
    bool can_refill = has_room && size / 2 <= needed && is_buffer_in(launch, index, space) &&
                      is_buffer_in(earlier, index, space) &&
                      size % launch_element_size(launch, index) == 0;
    return (can_refill ? slot_fill : slot_make)(arguments, index, error);
}

static cl_int set_memory(Arguments *arguments, cl_kernel kernel, size_t index)
{
    cl_buffer_region region = {arguments->launch->bindings[index].offset,
                               launch_capacity_bytes(arguments->launch, index)};
    cl_mem memory = arguments_memory(arguments, index);
    cl_int code = CL_SUCCESS;
    if (region.origin > 0)
        memory = arguments->slots[index].sub_buffer =
            clCreateSubBuffer(memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    return code == CL_SUCCESS ? clSetKernelArg(kernel, index, sizeof(cl_mem), &memory) : code;
}

static cl_int set_argument(Arguments *arguments, cl_kernel kernel, size_t index)
{
    const Slot *slot = &arguments->slots[index];
    switch (arguments->signature->args[index].kind) {
    case ARG_VALUE:
        return clSetKernelArg(kernel, index, slot->size, slot->contents);
    case ARG_LOCAL:
        return clSetKernelArg(kernel, index, launch_capacity_bytes(arguments->launch, index), NULL);
    case ARG_SAMPLER:
        return clSetKernelArg(kernel, index, sizeof(cl_sampler), &slot->sampler);
    default:
        return set_memory(arguments, kernel, index);
    }
}

bool arguments_bind(Arguments *arguments, Kernel *kernel, Launch *launch, GError **error)
{
    /* The earlier launch borrows its kernel's signature. */
    G_GNUC_UNUSED g_autoptr(Kernel) earlier_kernel = arguments->kernel;
    g_autoptr(Launch) earlier = arguments->launch;
    arguments->kernel = g_rc_box_acquire(kernel);
    arguments->signature = launch->signature = kernel->signature;
    arguments->launch = launch;
    release_sub_buffers(arguments);
    resize_slots(arguments, launch->n_bindings);
    for (size_t i = 0; i < arguments->n_slots; i++)
        if (!slot_update(arguments, earlier, i, error))
            return false;
    for (size_t i = 0; i < arguments->n_slots; i++)
        if (!opencl_check(set_argument(arguments, kernel->handle, i), "set an argument", error))
            return false;
    return true;
}

void arguments_note_launch(Arguments *arguments)
{
    for (size_t i = 0; i < arguments->n_slots; i++)
        if (arguments_usage(arguments, i).is_output)
            arguments->slots[i].intact = 0;
}
