#include "model/launch.h"

#include "model/npy.h"

#include <inttypes.h>

/* The search sends hundreds of launches, and most fills have one or two values. */
static json_t *encode_fill(const void *value)
{
    const Fill *fill = value;
    json_t *json = json_pack("[I]", (json_int_t)fill->kind);
    for (int64_t i = 0; i < fill->n_values; i++)
        json_array_append_new(json, json_integer(fill->values[i].whole));
    return json;
}

static void decode_fill(const json_t *json, void *value)
{
    Fill *fill = value;
    fill->kind = json_at_int(json, 0);
    fill->n_values = (int64_t)json_array_size(json) - 1;
    for (int64_t i = 0; i < fill->n_values; i++)
        fill->values[i].whole = json_at_int(json, i + 1);
}

static const Codec fill_codec = {sizeof(Fill), NULL, encode_fill, decode_fill};

const Codec geometry_codec = {MEMBERS(Geometry, MEMBER(Geometry, dims), ARRAY(Geometry, global),
                                      ARRAY(Geometry, local), ARRAY(Geometry, offset))};

static const Codec format_codec = {
    MEMBERS(ImageFormat, MEMBER(ImageFormat, order), MEMBER(ImageFormat, channel))};

static const Codec binding_codec = {
    MEMBERS(Binding, MEMBER(Binding, buffer), MEMBER(Binding, offset), MEMBER(Binding, is_sized),
            MEMBER(Binding, from_user), MEMBER(Binding, is_recorded), ARRAY(Binding, extent),
            MEMBER(Binding, capacity), MEMBER_AS(Binding, format, format_codec),
            MEMBER(Binding, sampler), MEMBER_AS(Binding, file, raw_codec), MEMBER(Binding, value))};

const Codec launch_codec = {MEMBERS(Launch, MEMBER_AS(Launch, geometry, geometry_codec),
                                    MEMBER(Launch, seed), MEMBER(Launch, sample),
                                    LIST_OF(Launch, bindings, binding_codec),
                                    LIST_OF(Launch, fills, fill_codec))};

Geometry geometry_from_origin(const Geometry *geometry)
{
    Geometry whole = *geometry;
    for (unsigned d = 0; d < 3; d++) {
        whole.global[d] += whole.offset[d];
        whole.offset[d] = 0;
    }
    return whole;
}

Launch *launch_new(const Signature *signature)
{
    Launch *launch = g_new0(Launch, 1);
    launch->signature = signature;
    list_resize(launch, bindings, signature->n_args);
    list_resize(launch, fills, signature->n_inputs);
    for (size_t i = 0; i < signature->n_args; i++)
        launch->bindings[i] = (Binding){.buffer = i, .extent = {1, 1, 1}, .capacity = 1};
    return launch;
}

Launch *launch_copy(const Launch *launch)
{
    Launch *copy = launch_new(launch->signature);
    copy->geometry = launch->geometry;
    copy->seed = launch->seed;
    copy->sample = launch->sample;
    for (size_t i = 0; i < copy->n_fills; i++)
        copy->fills[i] = launch->fills[i];
    for (size_t i = 0; i < copy->n_bindings; i++) {
        copy->bindings[i] = launch->bindings[i];
        copy->bindings[i].file = g_strdup(launch->bindings[i].file);
        if (copy->bindings[i].value)
            g_bytes_ref(copy->bindings[i].value);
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

bool launch_may_resize(const Launch *launch, size_t arg)
{
    ArgKind kind = launch->signature->args[arg].kind;
    return (kind == ARG_BUFFER || kind == ARG_LOCAL) && launch_owns(launch, arg) &&
           !launch->bindings[arg].is_sized;
}

uint64_t launch_least_elements(const Launch *launch, size_t buffer)
{
    uint64_t bytes = 1;
    for (size_t i = 0; i < launch->n_bindings; i++)
        if (launch->bindings[i].buffer == buffer)
            bytes = MAX(bytes, launch->bindings[i].offset + launch_element_size(launch, i));
    return (bytes - 1) / launch_element_size(launch, buffer) + 1;
}

Type *launch_element_type(const Launch *launch, size_t arg)
{
    const Arg *declared = &launch->signature->args[arg];
    if (declared->kind == ARG_IMAGE)
        return image_format_type(launch->bindings[arg].format);
    return type_copy(declared->type);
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

/* What an alias or a NULL has of a buffer's extent or capacity. */
static uint64_t share_of(const Launch *launch, size_t arg,
                         uint64_t (*bytes_of)(const Launch *, size_t))
{
    const Binding *binding = &launch->bindings[arg];
    uint64_t whole = launch_is_null(launch, arg) ? 0 : bytes_of(launch, binding->buffer);
    uint64_t rest = whole - MIN(binding->offset, whole);
    return rest - rest % launch_element_size(launch, arg);
}

uint64_t launch_elements(const Launch *launch, size_t arg)
{
    return launch_owns(launch, arg) ? volume(launch->bindings[arg].extent)
                                    : launch_bytes(launch, arg) / launch_element_size(launch, arg);
}

uint64_t launch_bytes(const Launch *launch, size_t arg)
{
    if (!launch_owns(launch, arg))
        return share_of(launch, arg, launch_bytes);
    uint64_t bytes = launch_element_size(launch, arg);
    for (size_t axis = 0; axis < 3; axis++)
        bytes = saturating_product(bytes, launch->bindings[arg].extent[axis]);
    return bytes;
}

uint64_t launch_capacity_bytes(const Launch *launch, size_t arg)
{
    if (!launch_owns(launch, arg))
        return share_of(launch, arg, launch_capacity_bytes);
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
                (!fill_is_zeros(fill) || binding_has_base(&launch->bindings[arg]) || overlaid))
                fill_write(fill, leaf, fill_mix(key + input), data,
                           launch_element_size(launch, arg), first, count);
        }
    }
}

static bool alias_contents(const Launch *launch, size_t arg, uint8_t *data, GError **error)
{
    const Binding *binding = &launch->bindings[arg];
    g_autofree uint8_t *whole = g_try_malloc0(launch_capacity_bytes(launch, binding->buffer));
    if (!whole)
        return fail(error, STATUS_DEVICE_LIMIT, "the host has no room for '%s'",
                    launch->signature->args[binding->buffer].name);
    if (!launch_contents(launch, binding->buffer, whole, error))
        return false;
    memcpy(data, whole + binding->offset, launch_capacity_bytes(launch, arg));
    return true;
}

bool launch_contents(const Launch *launch, size_t arg, uint8_t *data, GError **error)
{
    if (!launch_owns(launch, arg))
        return launch_is_null(launch, arg) || alias_contents(launch, arg, data, error);
    const char *file = launch->bindings[arg].file;
    size_t count = launch_capacity_bytes(launch, arg) / launch_element_size(launch, arg);
    if (file) {
        g_autoptr(Type) type = launch_element_type(launch, arg);
        g_autoptr(Npy) npy = npy_open(file, error);
        if (!npy || !npy_read(npy, type, data, count, error))
            return false;
    }
    size_t size = 0;
    GBytes *value = launch->bindings[arg].value;
    const void *bytes = value ? g_bytes_get_data(value, &size) : NULL;
    if (bytes)
        memcpy(data, bytes, MIN(size, launch_capacity_bytes(launch, arg)));
    launch_fill(launch, arg, 0, count, data);
    return true;
}

/* An input's number seeds its random contents. */
static bool is_declared_alike(const Arg *a, const Arg *b)
{
    return a == b || (a->kind == b->kind && a->space == b->space && a->image == b->image &&
                      g_strcmp0(a->access, b->access) == 0 && a->first_input == b->first_input &&
                      type_equal(a->type, b->type));
}

bool launch_same_contents(const Launch *a, const Launch *b, size_t arg)
{
    if (arg >= a->n_bindings || arg >= b->n_bindings ||
        !is_declared_alike(&a->signature->args[arg], &b->signature->args[arg]))
        return false;
    const Arg *declared = &a->signature->args[arg];
    const Binding *first = &a->bindings[arg];
    const Binding *second = &b->bindings[arg];
    if (declared->kind == ARG_IMAGE &&
        (memcmp(first->extent, second->extent, sizeof first->extent) != 0 ||
         memcmp(&first->format, &second->format, sizeof first->format) != 0))
        return false;
    return a->seed == b->seed && a->sample == b->sample && first->sampler == second->sampler &&
           g_strcmp0(first->file, second->file) == 0 &&
           (first->value && second->value ? g_bytes_equal(first->value, second->value)
                                          : first->value == second->value) &&
           (declared->leaves->len == 0 || memcmp((const void *)(a->fills + declared->first_input),
                                                 (const void *)(b->fills + declared->first_input),
                                                 declared->leaves->len * sizeof(Fill)) == 0);
}

char *size_text(const uint64_t *size, unsigned dims)
{
    GString *text = g_string_new(NULL);
    for (unsigned d = 0; d < dims; d++)
        g_string_append_printf(text, "%s%" PRIu64, d ? "x" : "", size[d]);
    return g_string_free(text, false);
}

char *offset_text(const Geometry *geometry)
{
    const uint64_t *offset = geometry->offset;
    return offset[0] || offset[1] || offset[2]
               ? g_strdelimit(size_text(offset, geometry->dims), "x", ',')
               : NULL;
}

char *geometry_outer_text(const Geometry *geometry, const Language *language)
{
    uint64_t whole[3];
    for (unsigned d = 0; d < geometry->dims; d++)
        whole[d] = geometry->global[d] / (language->launches_grids ? geometry->local[d] : 1);
    return size_text(whole, geometry->dims);
}

char *geometry_options(const Geometry *geometry, const Language *language)
{
    g_autofree char *outer = geometry_outer_text(geometry, language);
    g_autofree char *inner = size_text(geometry->local, geometry->dims);
    return g_strdup_printf(language->launches_grids ? "--grid %s --block %s" : "-g %s -l %s", outer,
                           inner);
}
