#include "outputs.h"

#include "model/npy.h"

#include <errno.h>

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

bool outputs_find_nonfinite(Arguments *arguments, json_t *found, GError **error)
{
    for (size_t arg = 0; arg < arguments->signature->n_args; arg++) {
        const Slot *slot = &arguments->slots[arg];
        if (!slot->memory || !slot->written)
            continue;
        g_autoptr(Type) type = launch_element_type(arguments->launch, arg);
        g_autoptr(GArray) leaves = type_leaves(type, false);
        bool fetched = false;
        bool nonfinite = false;
        for (size_t i = 0; i < leaves->len && !nonfinite; i++) {
            const Leaf *leaf = &g_array_index(leaves, Leaf, i);
            if (leaf->scalar->kind != TYPE_FLOAT || leaf->overlaid)
                continue;
            if (!fetched && !arguments_read(arguments, arg, NULL, error))
                return false;
            fetched = true;
            nonfinite = leaf_has_nonfinite(leaf, slot->output, type->size,
                                           launch_bytes(arguments->launch, arg) / type->size);
        }
        if (nonfinite)
            json_array_append_new(found, json_count(arg));
    }
    return true;
}

static bool save_one(const Arguments *arguments, size_t index, const char *folder, const char *part,
                     const void *data, GError **error)
{
    const Arg *arg = &arguments->signature->args[index];
    g_autofree char *parent = g_build_filename(folder, part, NULL);
    g_autofree char *path = g_strdup_printf("%s/%s.npy", parent, arg->name);
    if (g_mkdir_with_parents(parent, 0777) != 0)
        return fail(error, STATUS_INPUT_ERROR, "cannot create %s: %s", parent, g_strerror(errno));

    unsigned axes = arg->image ? arg->image->axes : arg->kind == ARG_BUFFER;
    uint64_t shape[3] = {0};
    for (unsigned axis = 0; axis < axes; axis++)
        shape[axis] = arguments->launch->bindings[index].extent[axes - 1 - axis];
    g_autoptr(Type) type = arg->kind == ARG_SAMPLER ? type_new(TYPE_UINT, sizeof(unsigned))
                                                    : launch_element_type(arguments->launch, index);
    return npy_write(path, type, shape, axes, data, error);
}

bool outputs_save(Arguments *arguments, const char *folder, GError **error)
{
    for (size_t i = 0; i < arguments->signature->n_args; i++) {
        const Slot *slot = &arguments->slots[i];
        const void *initial =
            slot->sampler ? (void *)&arguments->launch->bindings[i].sampler : slot->contents;
        if (initial && !save_one(arguments, i, folder, "in", initial, error))
            return false;
        if (slot->memory && !(arguments_read(arguments, i, NULL, error) &&
                              save_one(arguments, i, folder, "out", slot->output, error)))
            return false;
    }
    return true;
}
