#include "outputs.h"

#include "base/files.h"
#include "model/npy.h"
#include "transfer.h"

static bool leaf_has_nonfinite(const Leaf *leaf, const uint8_t *data, size_t stride, size_t count)
{
    size_t size = leaf->scalar->size;
    /* The exponent lies within the top two bytes of a half, a float and a double. */
    uint16_t exponent = size == 2 ? 0x7c00 : size == 4 ? 0x7f80 : 0x7ff0;
    for (size_t k = 0; k < leaf->offsets->len; k++) {
        const uint8_t *top = data + leaf_offset(leaf, k) + size - sizeof exponent;
        for (size_t i = 0; i < count; i++) {
            uint16_t bits = 0;
            memcpy(&bits, top + i * stride, sizeof bits);
            if ((bits & exponent) == exponent)
                return true;
        }
    }
    return false;
}

typedef struct {
    const Type *type;
    GArray *leaves; /* those of floating-point numbers */
    bool found;
} Scan;

static bool all_are_finite(const uint8_t *data, uint64_t bytes, void *state)
{
    Scan *scan = state;
    for (size_t i = 0; i < scan->leaves->len && !scan->found; i++)
        scan->found = leaf_has_nonfinite(&g_array_index(scan->leaves, Leaf, i), data,
                                         scan->type->size, bytes / scan->type->size);
    return !scan->found;
}

bool outputs_find_nonfinite(Arguments *arguments, CountReply *reply, GError **error)
{
    for (size_t arg = 0; arg < arguments->signature->n_args; arg++) {
        if (!arguments_memory(arguments, arg) || !arguments_usage(arguments, arg).written)
            continue;
        g_autoptr(Type) type = launch_element_type(arguments->launch, arg);
        g_autoptr(GArray) leaves = type_leaves(type, false);
        for (size_t i = leaves->len; i-- > 0;) {
            const Leaf *leaf = &g_array_index(leaves, Leaf, i);
            if (leaf->scalar->kind != TYPE_FLOAT || leaf->overlaid)
                g_array_remove_index(leaves, i);
        }
        Scan scan = {type, leaves};
        if (leaves->len && !transfer_scan(arguments, arg, all_are_finite, &scan, error))
            return false;
        if (scan.found)
            *list_add(reply, nonfinite) = arg;
    }
    return true;
}

static bool save_one(const Arguments *arguments, size_t index, const char *folder, const char *part,
                     const void *data, GError **error)
{
    const Arg *arg = &arguments->signature->args[index];
    g_autofree char *parent = g_build_filename(folder, part, NULL);
    g_autofree char *path = g_strdup_printf("%s/%s.npy", parent, arg->name);
    if (!file_make_folder(parent, error))
        return false;

    unsigned axes = arg->image ? arg->image->axes : arg->kind == ARG_BUFFER;
    uint64_t shape[3] = {0};
    for (unsigned axis = 0; axis < axes; axis++)
        shape[axis] = arg->image ? arguments->launch->bindings[index].extent[axes - 1 - axis]
                                 : launch_elements(arguments->launch, index);
    g_autoptr(Type) type = arg->kind == ARG_SAMPLER ? type_new(TYPE_UINT, sizeof(unsigned))
                                                    : launch_element_type(arguments->launch, index);
    return npy_write(path, type, shape, axes, data, error);
}

static bool append_piece(const uint8_t *data, uint64_t bytes, void *end)
{
    *(uint8_t **)end = mempcpy(*(uint8_t **)end, data, bytes);
    return true;
}

static bool save_memory(Arguments *arguments, size_t index, const char *folder, GError **error)
{
    g_autofree uint8_t *data = g_try_malloc0(launch_capacity_bytes(arguments->launch, index));
    if (!data)
        return fail(error, STATUS_DEVICE_LIMIT, "the host has no room to save '%s'",
                    arguments->signature->args[index].name);
    const uint8_t *initial = arguments->slots[index].contents;
    uint8_t *end = data;
    return (initial || launch_contents(arguments->launch, index, data, error)) &&
           save_one(arguments, index, folder, "in", initial ? initial : data, error) &&
           transfer_scan(arguments, index, append_piece, (void *)&end, error) &&
           save_one(arguments, index, folder, "out", data, error);
}

static bool save_argument(Arguments *arguments, size_t index, const char *folder, GError **error)
{
    const Slot *slot = &arguments->slots[index];
    if (arguments_memory(arguments, index))
        return save_memory(arguments, index, folder, error);
    if (slot->sampler)
        return save_one(arguments, index, folder, "in", &arguments->launch->bindings[index].sampler,
                        error);
    return !slot->contents || save_one(arguments, index, folder, "in", slot->contents, error);
}

bool outputs_save(Arguments *arguments, const char *folder, GError **error)
{
    for (size_t i = 0; i < arguments->signature->n_args; i++)
        if (!save_argument(arguments, i, folder, error))
            return false;
    return true;
}

bool outputs_store(Arguments *arguments, size_t arg, const char *path, GError **error)
{
    g_autoptr(Type) type = launch_element_type(arguments->launch, arg);
    uint64_t count = launch_elements(arguments->launch, arg);
    g_autofree uint8_t *data = g_try_malloc0_n(count, type->size);
    uint8_t *end = data;
    if (!data)
        return fail(error, STATUS_DEVICE_LIMIT, "the host has no room to keep '%s'",
                    arguments->signature->args[arg].name);
    return transfer_scan(arguments, arg, append_piece, (void *)&end, error) &&
           npy_write(path, type, &count, 1, data, error);
}
