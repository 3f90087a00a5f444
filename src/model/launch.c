#include "model/launch.h"

#include "model/npy.h"

#include <inttypes.h>

Launch *launch_new(const Signature *signature)
{
    Launch *launch = g_new0(Launch, 1);
    launch->signature = signature;
    launch->bindings = g_new0(Binding, signature->n_args + 1);
    launch->fills = g_new0(Fill, signature->n_inputs + 1);
    for (size_t i = 0; i < signature->n_args; i++)
        launch->bindings[i] = (Binding){.extent = {1, 1, 1}, .capacity = 1};
    return launch;
}

Launch *launch_copy(const Launch *launch)
{
    const Signature *signature = launch->signature;
    Launch *copy = launch_new(signature);
    copy->geometry = launch->geometry;
    copy->seed = launch->seed;
    copy->sample = launch->sample;
    memcpy(copy->fills, launch->fills, signature->n_inputs * sizeof(Fill));
    for (size_t i = 0; i < signature->n_args; i++) {
        copy->bindings[i] = launch->bindings[i];
        copy->bindings[i].file = g_strdup(launch->bindings[i].file);
    }
    return copy;
}

Launch *launch_without_spare_local(const Launch *guarded)
{
    Launch *launch = launch_copy(guarded);
    for (size_t i = 0; i < launch->signature->n_args; i++)
        if (launch->signature->args[i].kind == ARG_LOCAL)
            launch->bindings[i].capacity = launch->bindings[i].extent[0];
    return launch;
}

void launch_free(Launch *launch)
{
    if (!launch)
        return;
    for (size_t i = 0; i < launch->signature->n_args; i++)
        g_free(launch->bindings[i].file);
    g_free(launch->bindings);
    g_free(launch->fills);
    g_free(launch);
}

/* Both ends are the same build, and the search sends hundreds of launches: structs go as bytes. */
json_t *launch_to_json(const Launch *launch)
{
    const Signature *signature = launch->signature;
    json_t *files = json_array();
    for (size_t i = 0; i < signature->n_args; i++) {
        const char *file = launch->bindings[i].file;
        json_array_append_new(files, file ? json_raw(file) : json_null());
    }
    return json_pack("{sosIsIsososo}", "geometry", json_blob(&launch->geometry, sizeof(Geometry)),
                     "seed", (json_int_t)launch->seed, "sample", (json_int_t)launch->sample,
                     "bindings", json_blob(launch->bindings, signature->n_args * sizeof(Binding)),
                     "fills", json_blob(launch->fills, signature->n_inputs * sizeof(Fill)), "files",
                     files);
}

static void read_structs(const json_t *json, const char *key, void *structs, size_t size)
{
    g_autoptr(GBytes) bytes = json_blob_value(json_object_get(json, key));
    g_assert(g_bytes_get_size(bytes) == size);
    if (size > 0)
        memcpy(structs, g_bytes_get_data(bytes, NULL), size);
}

Launch *launch_from_json(const Signature *signature, const json_t *json)
{
    Launch *launch = launch_new(signature);
    launch->seed = json_get_int(json, "seed");
    launch->sample = json_get_int(json, "sample");
    read_structs(json, "geometry", &launch->geometry, sizeof(Geometry));
    read_structs(json, "bindings", launch->bindings, signature->n_args * sizeof(Binding));
    read_structs(json, "fills", launch->fills, signature->n_inputs * sizeof(Fill));
    for (size_t i = 0; i < signature->n_args; i++)
        launch->bindings[i].file =
            json_raw_value(json_array_get(json_object_get(json, "files"), i));
    return launch;
}

Type *launch_element_type(const Launch *launch, size_t arg)
{
    const Arg *declared = &launch->signature->args[arg];
    if (declared->kind == ARG_IMAGE)
        return image_format_type(launch->bindings[arg].format);
    g_autoptr(json_t) json = type_to_json(declared->type);
    return type_from_json(json);
}

size_t launch_element_size(const Launch *launch, size_t arg)
{
    const Arg *declared = &launch->signature->args[arg];
    return declared->kind == ARG_IMAGE ? image_format_size(launch->bindings[arg].format)
                                       : MAX(declared->type->size, 1);
}

static uint64_t saturating_product(uint64_t a, uint64_t b)
{
    uint64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : MIN(product, INT64_MAX);
}

uint64_t launch_bytes(const Launch *launch, size_t arg)
{
    uint64_t bytes = launch_element_size(launch, arg);
    for (size_t axis = 0; axis < 3; axis++)
        bytes = saturating_product(bytes, launch->bindings[arg].extent[axis]);
    return bytes;
}

uint64_t launch_capacity_bytes(const Launch *launch, size_t arg)
{
    uint64_t room =
        saturating_product(launch->bindings[arg].capacity, launch_element_size(launch, arg));
    return MAX(room, launch_bytes(launch, arg));
}

void launch_fill(const Launch *launch, size_t arg, uint64_t first, uint64_t count, uint8_t *data)
{
    const Arg *declared = &launch->signature->args[arg];
    g_autoptr(Type) type = launch_element_type(launch, arg);
    g_autoptr(GArray) leaves = type_leaves(type, declared->kind == ARG_VALUE);
    uint64_t sample = declared->kind == ARG_VALUE ? 0 : launch->sample;
    uint64_t key = fill_mix(fill_mix(launch->seed + 1) + sample);
    /* Fills of a union's other members come from the user, so they go last. */
    for (int overlaid = 0; overlaid <= 1; overlaid++) {
        for (size_t i = 0; i < leaves->len; i++) {
            const Leaf *leaf = &g_array_index(leaves, Leaf, i);
            size_t input = declared->first_input + i;
            const Fill *fill = &launch->fills[input];
            if (leaf->overlaid == overlaid &&
                (!fill_is_zeros(fill) || launch->bindings[arg].file || overlaid))
                fill_write(fill, leaf, fill_mix(key + input), data,
                           launch_element_size(launch, arg), first, count);
        }
    }
}

bool launch_contents(const Launch *launch, size_t arg, uint8_t *data, GError **error)
{
    const char *file = launch->bindings[arg].file;
    size_t count = launch_capacity_bytes(launch, arg) / launch_element_size(launch, arg);
    if (file) {
        g_autoptr(Type) type = launch_element_type(launch, arg);
        g_autoptr(Npy) npy = npy_open(file, error);
        if (!npy || !npy_read(npy, type, data, count, error))
            return false;
    }
    launch_fill(launch, arg, 0, count, data);
    return true;
}

bool launch_same_contents(const Launch *a, const Launch *b, size_t arg)
{
    const Arg *declared = &a->signature->args[arg];
    const Binding *first = &a->bindings[arg];
    const Binding *second = &b->bindings[arg];
    if (declared->kind == ARG_IMAGE &&
        (memcmp(first->extent, second->extent, sizeof first->extent) != 0 ||
         memcmp(&first->format, &second->format, sizeof first->format) != 0))
        return false;
    return a->seed == b->seed && a->sample == b->sample && first->sampler == second->sampler &&
           g_strcmp0(first->file, second->file) == 0 &&
           memcmp((const void *)(a->fills + declared->first_input),
                  (const void *)(b->fills + declared->first_input),
                  declared->leaves->len * sizeof(Fill)) == 0;
}

char *size_text(const uint64_t *size, unsigned dims)
{
    GString *text = g_string_new(NULL);
    for (unsigned d = 0; d < dims; d++)
        g_string_append_printf(text, "%s%" PRIu64, d ? "x" : "", size[d]);
    return g_string_free(text, false);
}
