#include "run/limits.h"

#include "base/child.h"
#include "base/units.h"
#include "model/quirks.h"

#include <inttypes.h>
#include <unistd.h>

static bool fail_size(GError **error, const char *what, uint64_t needed, uint64_t offered,
                      const char *remedy)
{
    return fail(error, STATUS_DEVICE_LIMIT, "the launch needs %s of %s, and the limit is %s; %s",
                in_bytes((double)needed).text, what, in_bytes((double)offered).text, remedy);
}

static bool check_size(uint64_t offered, const char *what, uint64_t needed, const char *remedy,
                       GError **error)
{
    return needed <= offered || fail_size(error, what, needed, offered, remedy);
}

static bool check_local_memory(const Program *program, const DeviceInfo *device, uint64_t bytes,
                               GError **error)
{
    return check_size(device->local_bytes, say_for(program->signature, "local memory"), bytes,
                      say_for(program->signature, "use smaller arrays or work-groups"), error);
}

bool limits_check_program(const Program *program, const DeviceInfo *device, GError **error)
{
    uint64_t argument_bytes = 0;
    for (size_t i = 0; i < program->signature->n_args; i++) {
        const Arg *arg = &program->signature->args[i];
        if (arg->kind == ARG_UNSUPPORTED)
            return fail(error, STATUS_UNSUPPORTED,
                        "oclude cannot make the argument '%s' of type %s", arg->name,
                        arg->type_name);
        if ((arg->kind == ARG_IMAGE || arg->kind == ARG_SAMPLER) && !device->images)
            return fail(error, STATUS_UNSUPPORTED, "'%s' needs images, which %s lacks", arg->name,
                        device->name);
        argument_bytes += arg->kind == ARG_VALUE ? arg->type->size : sizeof(void *);
    }
    return (device_has_quirk(device, QUIRK_TAKES_ANY_ARGUMENTS) ||
            check_size(device->max_argument_bytes, "arguments, with the two hidden ones",
                       argument_bytes + 2 * sizeof(void *), "pass large structs in a buffer",
                       error)) &&
           check_local_memory(program, device,
                              program->declared_bytes[SPACE_LOCAL] + program->facts->meeting_bytes,
                              error);
}

bool limits_check_group(const Program *program, const DeviceInfo *device, const uint64_t local[3],
                        GError **error)
{
    const uint64_t *edges = device->max_local_size;
    const Signature *signature = program->signature;
    uint64_t bound =
        signature->most_items ? signature->most_items : signature_language(signature)->most_items;
    if (bound && volume(local) > bound)
        return fail(error, STATUS_DEVICE_LIMIT,
                    "a block of %" PRIu64 " threads is too large; %s %" PRIu64, volume(local),
                    signature->most_items ? "the kernel's __launch_bounds__ allow" : "CUDA allows",
                    bound);
    uint64_t most = device->max_group_size;
    if (volume(local) > most || local[0] > edges[0] || local[1] > edges[1] || local[2] > edges[2]) {
        g_autofree char *edges_text = size_text(edges, 3);
        return fail(error, STATUS_DEVICE_LIMIT,
                    say_for(program->signature,
                            "a work-group of %" PRIu64 " is too large; the device allows %" PRIu64
                            " work-items, within %s; use a smaller -l"),
                    volume(local), most, edges_text);
    }
    uint64_t private_bytes = program->declared_bytes[SPACE_PRIVATE] * volume(local);
    return private_bytes <= CHILD_STACK_BYTES / 4 ||
           fail_size(error, say_for(program->signature, "private memory per work-group"),
                     private_bytes, CHILD_STACK_BYTES / 4,
                     say_for(program->signature, "use smaller arrays or work-groups"));
}

/* Drivers number work-groups with 31 or 32 bits, and a probe must still pass over them all. */
bool limits_check_geometry(const Program *program, const Geometry *geometry, GError **error)
{
    uint64_t items = volume(geometry->global);
    return (items <= UINT64_C(1) << 34 && items / volume(geometry->local) <= INT32_MAX) ||
           fail(error, STATUS_DEVICE_LIMIT,
                say_for(program->signature, "the launch is past the limit of 2^34 work-items in "
                                            "fewer than 2^31 work-groups; "
                                            "launch less"));
}

uint64_t limits_image_edge(const DeviceInfo *device, const ImageShape *shape, unsigned axis)
{
    const uint64_t edges[IMAGE_SHAPES][3] = {
        [IMAGE_1D] = {device->max_image2d_edge},
        [IMAGE_1D_BUFFER] = {device->max_image_buffer},
        [IMAGE_1D_ARRAY] = {device->max_image2d_edge, device->max_image_layers},
        [IMAGE_2D] = {device->max_image2d_edge, device->max_image2d_height},
        [IMAGE_2D_ARRAY] = {device->max_image2d_edge, device->max_image2d_height,
                            device->max_image_layers},
        [IMAGE_3D] = {device->max_image3d_edge, device->max_image3d_height,
                      device->max_image3d_depth},
    };
    return edges[shape - image_shapes][axis];
}

static bool check_argument(const DeviceInfo *device, const Launch *launch, size_t index,
                           GError **error)
{
    const Arg *arg = &launch->signature->args[index];
    for (unsigned axis = 0; arg->image && axis < arg->image->axes; axis++) {
        uint64_t most = limits_image_edge(device, arg->image, axis);
        if (launch->bindings[index].extent[axis] > most)
            return fail(error, STATUS_DEVICE_LIMIT,
                        "the image '%s' would be %" PRIu64
                        " pixels along one axis, and the device allows %" PRIu64,
                        arg->name, launch->bindings[index].extent[axis], most);
    }
    bool constant = arg->space == SPACE_CONSTANT;
    g_autofree char *what =
        g_strdup_printf("%s memory for '%s'", space_name(arg->space), arg->name);
    return !arg_is_transferred(arg) ||
           check_size(constant ? device->constant_bytes : device->max_buffer_bytes, what,
                      launch_capacity_bytes(launch, index), "launch less", error);
}

bool limits_check_aliases(const DeviceInfo *device, const Launch *launch, GError **error)
{
    const Arg *args = launch->signature->args;
    uint64_t alignment = MAX(device->buffer_alignment_bits / 8, 1);
    for (size_t i = 0; i < launch->n_bindings; i++) {
        const Binding *alias = &launch->bindings[i];
        if (launch_owns(launch, i) || launch_is_null(launch, i))
            continue;
        uint64_t size = launch_element_size(launch, alias->buffer);
        const char *owner = args[alias->buffer].name;
        uint64_t step = 1;
        while (step * size % alignment)
            step++;
        if (alias->offset % alignment)
            return fail(error, STATUS_INPUT_ERROR,
                        "'%s' cannot start at element %" PRIu64
                        " of '%s': %s needs an alignment of "
                        "%" PRIu64 " bytes, so use a multiple of %" PRIu64,
                        args[i].name, alias->offset / size, owner, device->name, alignment, step);
        if (launch->bindings[alias->buffer].is_sized && launch_bytes(launch, i) == 0)
            return fail(
                error, STATUS_INPUT_ERROR,
                "'%s' would be empty: it starts at element %" PRIu64 " of '%s', which has %" PRIu64,
                args[i].name, alias->offset / size, owner, launch_elements(launch, alias->buffer));
    }
    return true;
}

static uint64_t bytes_of_kind(const Launch *launch, ArgKind kind)
{
    uint64_t total = 0;
    for (size_t i = 0; i < launch->signature->n_args; i++)
        if (launch->signature->args[i].kind == kind && launch_owns(launch, i))
            total = MIN(total + launch_capacity_bytes(launch, i), INT64_MAX);
    return total;
}

uint64_t limits_global_bytes(const Launch *launch)
{
    return bytes_of_kind(launch, ARG_BUFFER) + bytes_of_kind(launch, ARG_IMAGE);
}

uint64_t limits_local_bytes(const Program *program, const Launch *launch)
{
    return program->declared_bytes[SPACE_LOCAL] + program->facts->meeting_bytes +
           bytes_of_kind(launch, ARG_LOCAL);
}

bool limits_check_memory(const Program *program, const DeviceInfo *device, const Launch *launch,
                         GError **error)
{
    for (size_t i = 0; i < launch->signature->n_args; i++)
        if (!check_argument(device, launch, i, error))
            return false;
    /* On a CPU the buffers are in the host's memory, and --save needs one more copy of each. */
    uint64_t bytes = limits_global_bytes(launch);
    uint64_t host_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    uint64_t host_limit = host_bytes / 2;
    return check_local_memory(program, device, limits_local_bytes(program, launch), error) &&
           check_size(device->global_bytes, "global memory", bytes, "launch less", error) &&
           (bytes <= host_limit || fail_size(error, "buffers, which the host must hold too", bytes,
                                             host_limit, "launch less"));
}
