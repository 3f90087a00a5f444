#include "model/npy.h"

#include "base/files.h"
#include "model/dtype.h"
#include "model/literal.h"

#include <errno.h>
#include <stdio.h>

static const char magic[6] = "\x93NUMPY";
#define HEADER_ALIGNMENT 64
#define RAW_EXTENSION ".raw"

void npy_free(Npy *npy)
{
    if (!npy)
        return;
    g_free(npy->path);
    g_clear_pointer(&npy->file, g_mapped_file_unref);
    type_free(npy->item);
    g_array_unref(npy->shape);
    g_free(npy);
}

static bool read_header(Npy *npy, const char *text, size_t size, size_t data_size, GError **error)
{
    g_autoptr(json_t) header = literal_parse(text, size);
    const json_t *shape = json_object_get(header, "shape");
    if (!json_is_array(shape) || !json_is_boolean(json_object_get(header, "fortran_order")))
        return fail(error, STATUS_INPUT_ERROR, "%s: the .npy header is damaged", npy->path);
    npy->fortran_order = json_get_bool(header, "fortran_order");
    npy->item = dtype_from_descr(json_object_get(header, "descr"));
    if (!npy->item) {
        const char *descr = json_get_text(header, "descr");
        return fail(error, STATUS_INPUT_ERROR,
                    "%s: its dtype (%s) has no counterpart in OpenCL C; save numbers", npy->path,
                    descr ? descr : "a structure");
    }

    npy->n_items = 1;
    bool fits = true;
    for (size_t i = 0; i < json_array_size(shape); i++) {
        size_t length = json_at_int(shape, i);
        g_array_append_val(npy->shape, length);
        fits = fits && !__builtin_mul_overflow(npy->n_items, length, &npy->n_items);
    }
    if (!fits || npy->n_items > data_size / npy->item->size)
        return fail(error, STATUS_INPUT_ERROR, "%s: the file is cut short", npy->path);
    return npy->n_items > 0 || fail(error, STATUS_INPUT_ERROR, "%s: the array is empty", npy->path);
}

static bool read_preamble(Npy *npy, GError **error)
{
    const uint8_t *bytes = (const uint8_t *)g_mapped_file_get_contents(npy->file);
    size_t size = g_mapped_file_get_length(npy->file);
    if (size < 12 || memcmp(bytes, magic, sizeof magic) != 0)
        return fail(error, STATUS_INPUT_ERROR, "%s: not a .npy file; write one with numpy.save",
                    npy->path);
    if (bytes[6] < 1 || bytes[6] > 3)
        return fail(error, STATUS_INPUT_ERROR, "%s: .npy format version %d; oclude reads 1 to 3",
                    npy->path, bytes[6]);

    uint32_t header_size = 0;
    size_t start = bytes[6] == 1 ? 10 : 12;
    memcpy(&header_size, bytes + 8, start - 8);
    if (header_size > size - start)
        return fail(error, STATUS_INPUT_ERROR, "%s: the file is cut short", npy->path);
    npy->data = bytes + start + header_size;
    return read_header(npy, (const char *)bytes + start, header_size, size - start - header_size,
                       error);
}

Npy *npy_open(const char *path, GError **error)
{
    g_autoptr(Npy) npy = g_new0(Npy, 1);
    npy->path = g_strdup(path);
    npy->shape = g_array_new(false, false, sizeof(size_t));
    npy->file = g_mapped_file_new(path, false, error);
    return npy->file && (g_str_has_suffix(path, RAW_EXTENSION) || read_preamble(npy, error))
               ? g_steal_pointer(&npy)
               : NULL;
}

/* One scalar within a value. Two types match when their lists of slots do. */
typedef struct {
    size_t offset;
    const Type *scalar;
    bool spare; /* the fourth lane of a vector of three */
} Slot;

static const Field *field_named(const Type *record, const char *name)
{
    for (size_t i = 0; i < record->fields->len; i++)
        if (g_str_equal(type_field(record, i)->name, name))
            return type_field(record, i);
    return NULL;
}

static bool same_field_names(const Type *a, const Type *b)
{
    if (b->kind != TYPE_STRUCT || a->fields->len != b->fields->len)
        return false;
    for (size_t i = 0; i < b->fields->len; i++)
        if (!field_named(a, type_field(b, i)->name))
            return false;
    return true;
}

/* Fields that have the same names as in `like` are listed in its order. */
static void list_slots(GArray *slots, const Type *type, const Type *like, size_t offset)
{
    if (type_is_scalar(type)) {
        g_array_append_val(slots, ((Slot){offset, type, false}));
    } else if (type->element) {
        for (size_t i = 0; i < type->count; i++)
            list_slots(slots, type->element, like ? like->element : NULL,
                       offset + i * type->element->size);
        if (type->kind == TYPE_VECTOR && type->count == 3)
            g_array_append_val(slots,
                               ((Slot){offset + 3 * type->element->size, type->element, true}));
    }
    bool by_name = like && same_field_names(type, like);
    for (size_t i = 0; i < type->fields->len; i++) {
        const Field *model = by_name ? type_field(like, i) : NULL;
        const Field *field = model ? field_named(type, model->name) : type_field(type, i);
        if (type->kind != TYPE_UNION || field == type_main_member(type))
            list_slots(slots, field->type, model ? model->type : NULL, offset + field->offset);
    }
}

static bool same_scalar(const Type *file, const Type *kernel)
{
    TypeKind kind = type_stored_kind(kernel);
    bool flags = file->kind == TYPE_BOOL || kind == TYPE_BOOL;
    return file->size == kernel->size && (file->kind == kind || flags);
}

/* How the scalars of the file, in C order, land in values of the kernel's type. */
typedef struct {
    GArray *from; /* Slot, of one item */
    GArray *to;   /* Slot, of one value */
    size_t count; /* values */
    bool verbatim;
} Mapping;

static void mapping_clear(Mapping *mapping)
{
    g_array_unref(mapping->from);
    g_array_unref(mapping->to);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mapping, mapping_clear)

static const Slot *slot_at(const GArray *slots, size_t index)
{
    return &g_array_index(slots, Slot, index % slots->len);
}

/* Whether an item, or the file's last few axes, have just the scalars of one value. */
static bool rows_are_values(const Npy *npy, const Mapping *mapping)
{
    size_t scalars = mapping->from->len;
    for (size_t axis = npy->shape->len; axis-- > 0 && scalars < mapping->to->len;)
        scalars *= g_array_index(npy->shape, size_t, axis);
    return scalars == mapping->to->len;
}

/* Plain numbers have them if a value is one row, or if it is several rows of four. */
static void drop_spare_lanes(const Npy *npy, Mapping *mapping)
{
    size_t row = mapping->from->len;
    if (npy->shape->len > 0)
        row *= g_array_index(npy->shape, size_t, npy->shape->len - 1);
    if (rows_are_values(npy, mapping) &&
        (type_is_record(npy->item) || row == mapping->to->len || row == 4))
        return;
    for (size_t i = mapping->to->len; i-- > 0;)
        if (slot_at(mapping->to, i)->spare)
            g_array_remove_index(mapping->to, i);
}

static bool map_scalars(const Npy *npy, const Type *type, Mapping *mapping)
{
    size_t n_from = mapping->from->len;
    size_t n_to = mapping->to->len;
    bool is_whole = type->kind == TYPE_ARRAY ? rows_are_values(npy, mapping) : n_from == n_to;
    if (!n_from || !n_to || (type_is_record(npy->item) && !is_whole))
        return false;
    mapping->count = npy->n_items * n_from / n_to;
    mapping->verbatim = !npy->fortran_order && npy->item->size * n_to == type->size * n_from;
    for (size_t i = 0; i < MAX(n_from, n_to); i++) {
        const Slot *from = slot_at(mapping->from, i);
        const Slot *to = slot_at(mapping->to, i);
        if (!same_scalar(from->scalar, to->scalar))
            return false;
        if (from->scalar->big_endian ||
            i / n_from * npy->item->size + from->offset != i / n_to * type->size + to->offset)
            mapping->verbatim = false;
    }
    return true;
}

static bool mapping_init(Mapping *mapping, const Npy *npy, const Type *type, GError **error)
{
    *mapping = (Mapping){.from = g_array_new(false, false, sizeof(Slot)),
                         .to = g_array_new(false, false, sizeof(Slot))};
    const Type *like = type;
    while (like->element && type_is_record(npy->item))
        like = like->element;
    /* More scalars than the kernel's type has bytes cannot match, and might be very many. */
    if (npy->item->size <= 64 * MAX(type->size, 1))
        list_slots(mapping->from, npy->item, like, 0);
    list_slots(mapping->to, type, NULL, 0);
    drop_spare_lanes(npy, mapping);

    g_autofree char *held = dtype_text(npy->item);
    g_autofree char *wanted = dtype_text(type);
    if (!map_scalars(npy, type, mapping))
        return fail(error, STATUS_INPUT_ERROR,
                    "%s holds %s, but the kernel takes %s; convert it with astype", npy->path, held,
                    wanted);
    if (npy->n_items * mapping->from->len % mapping->to->len != 0)
        return fail(error, STATUS_INPUT_ERROR,
                    "%s holds %zu values of %s, which do not make whole elements of %s", npy->path,
                    npy->n_items, held, wanted);
    return true;
}

bool npy_count(const Npy *npy, const Type *type, size_t *count, GError **error)
{
    if (!npy->item) {
        *count = (g_mapped_file_get_length(npy->file) + type->size - 1) / MAX(type->size, 1);
        return true;
    }
    g_auto(Mapping) mapping;
    bool matches = mapping_init(&mapping, npy, type, error);
    *count = mapping.count;
    return matches;
}

/* Where the item at a position in C order lies in the file. */
static size_t stored_position(const Npy *npy, size_t position)
{
    if (!npy->fortran_order)
        return position;
    size_t stored = 0;
    for (size_t axis = npy->shape->len; axis-- > 0;) {
        size_t length = g_array_index(npy->shape, size_t, axis);
        stored = stored * length + position % length;
        position /= length;
    }
    return stored;
}

bool npy_read(const Npy *npy, const Type *type, uint8_t *data, size_t count, GError **error)
{
    if (!npy->item) {
        size_t size = MIN(count * type->size, g_mapped_file_get_length(npy->file));
        if (size)
            memcpy(data, g_mapped_file_get_contents(npy->file), size);
        return true;
    }
    g_auto(Mapping) mapping;
    if (!mapping_init(&mapping, npy, type, error))
        return false;
    count = MIN(count, mapping.count);
    if (mapping.verbatim) {
        memcpy(data, npy->data, count * type->size);
        return true;
    }
    for (size_t i = 0; i < count * mapping.to->len; i++) {
        const Slot *from = slot_at(mapping.from, i);
        const uint8_t *source = npy->data +
                                stored_position(npy, i / mapping.from->len) * npy->item->size +
                                from->offset;
        uint8_t *target = data + i / mapping.to->len * type->size + slot_at(mapping.to, i)->offset;
        size_t size = from->scalar->size;
        for (size_t byte = 0; byte < size; byte++)
            target[byte] = source[from->scalar->big_endian ? size - 1 - byte : byte];
    }
    return true;
}

static GString *format_header(const Type *type, GArray *shape)
{
    GString *text = g_string_new("{'descr': ");
    dtype_append_descr(text, type, shape);
    g_string_append(text, ", 'fortran_order': False, 'shape': ");
    dtype_append_shape(text, shape);
    g_string_append(text, ", }");

    bool plain = g_str_is_ascii(text->str) && text->len < UINT16_MAX - HEADER_ALIGNMENT;
    size_t start = plain ? 10 : 12;
    while ((start + text->len + 1) % HEADER_ALIGNMENT != 0)
        g_string_append_c(text, ' ');
    g_string_append_c(text, '\n');

    uint32_t size = text->len;
    g_string_prepend_len(text, (const char *)&size, (gssize)start - 8);
    g_string_prepend_len(text, plain ? "\1\0" : "\3\0", 2);
    return g_string_prepend_len(text, magic, sizeof magic);
}

bool npy_write(const char *path, const Type *type, const uint64_t *shape, unsigned axes,
               const void *data, GError **error)
{
    g_autoptr(GArray) lengths = g_array_new(false, false, sizeof(size_t));
    g_array_append_vals(lengths, shape, axes);
    size_t size = type->size;
    for (unsigned axis = 0; axis < axes; axis++)
        size *= shape[axis];
    g_autoptr(GString) header = format_header(type, lengths);

    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(header->str, 1, header->len, file) == header->len &&
                   fwrite(data, 1, size, file) == size;
    return (file && fclose(file) == 0 && written) || fail_file(error, "write", path);
}
