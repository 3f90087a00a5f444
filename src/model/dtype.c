#include "model/dtype.h"

/* No OpenCL struct comes near this, and it keeps sizes from a damaged header from overflowing. */
#define MAX_ITEM_BYTES (1 << 28)

static const struct {
    char code;
    const char *name;
} kinds[] = {
    [TYPE_INT] = {'i', "int"},
    [TYPE_UINT] = {'u', "uint"},
    [TYPE_FLOAT] = {'f', "float"},
    [TYPE_BOOL] = {'b', "bool"},
};

/* A vector of three is stored with its fourth lane. */
static size_t stored_count(const Type *sequence)
{
    return sequence->element->size ? sequence->size / sequence->element->size : sequence->count;
}

static const Type *innermost(const Type *type, GArray *shape)
{
    for (; type->element; type = type->element) {
        size_t count = stored_count(type);
        g_array_append_val(shape, count);
    }
    return type;
}

void dtype_append_shape(GString *text, const GArray *shape)
{
    g_string_append_c(text, '(');
    for (size_t i = 0; i < shape->len; i++)
        g_string_append_printf(text, "%s%zu", i ? ", " : "", g_array_index(shape, size_t, i));
    g_string_append(text, shape->len == 1 ? ",)" : ")");
}

static void append_text(GString *text, const Type *type)
{
    if (type->kind == TYPE_BOOL) {
        g_string_append(text, "bool");
    } else if (type_is_scalar(type)) {
        g_string_append_printf(text, "%s%zu", kinds[type_stored_kind(type)].name, 8 * type->size);
    } else if (type->element) {
        append_text(text, type->element);
        g_string_append_printf(text, "[%zu]", type->count);
    } else {
        g_string_append_c(text, '{');
        for (size_t i = 0; i < type->fields->len; i++) {
            g_string_append_printf(text, "%s%s: ", i ? ", " : "", type_field(type, i)->name);
            append_text(text, type_field(type, i)->type);
        }
        g_string_append_c(text, '}');
    }
}

char *dtype_text(const Type *type)
{
    GString *text = g_string_new(NULL);
    append_text(text, type);
    return g_string_free(text, false);
}

static void add_json_field(json_t *dtype, json_t *name, const Type *type, size_t offset)
{
    json_array_append_new(json_object_get(dtype, "names"), name);
    json_array_append_new(json_object_get(dtype, "formats"), dtype_to_json(type));
    json_array_append_new(json_object_get(dtype, "offsets"), json_count(offset));
}

json_t *dtype_to_json(const Type *type)
{
    g_autoptr(GArray) shape = g_array_new(false, false, sizeof(size_t));
    const Type *inner = innermost(type, shape);
    if (type_is_scalar(inner)) {
        g_autoptr(GString) text = g_string_new(NULL);
        if (shape->len)
            dtype_append_shape(text, shape);
        append_text(text, inner);
        return json_string(text->str);
    }

    json_t *dtype = json_pack("{s[]s[]s[]sI}", "names", "formats", "offsets", "itemsize",
                              (json_int_t)type->size);
    /* NumPy wants a tuple for an array of structs, which JSON lacks: number the elements. */
    for (size_t i = 0; type->element && i < type->count; i++)
        add_json_field(dtype, json_sprintf("%zu", i), type->element, i * type->element->size);
    for (size_t i = 0; i < type->fields->len; i++) {
        const Field *field = type_field(type, i);
        add_json_field(dtype, json_string(field->name), field->type, field->offset);
    }
    return dtype;
}

static void append_padding(GString *text, size_t bytes)
{
    if (bytes > 0)
        g_string_append_printf(text, "('', '|V%zu'), ", bytes);
}

void dtype_append_descr(GString *text, const Type *type, GArray *shape)
{
    type = innermost(type, shape);
    if (type_is_scalar(type)) {
        g_string_append_printf(text, "'%c%c%zu'", type->size == 1 ? '|' : '<',
                               kinds[type_stored_kind(type)].code, type->size);
        return;
    }
    size_t end = 0;
    g_string_append_c(text, '[');
    for (size_t i = 0; i < type->fields->len; i++) {
        const Field *field = type_field(type, i);
        /* The format has no overlapping fields. */
        if (type->kind == TYPE_UNION && field != type_main_member(type))
            continue;
        append_padding(text, field->offset - end);
        g_autoptr(GArray) field_shape = g_array_new(false, false, sizeof(size_t));
        g_string_append_printf(text, "('%s', ", field->name);
        dtype_append_descr(text, field->type, field_shape);
        if (field_shape->len) {
            g_string_append(text, ", ");
            dtype_append_shape(text, field_shape);
        }
        g_string_append(text, "), ");
        end = field->offset + field->type->size;
    }
    append_padding(text, type->size - end);
    g_string_append_c(text, ']');
}

/* Raw bytes ("|V8") become a struct without fields, and a complex number a pair of floats. */
static Type *scalar_from_descr(const char *text)
{
    guint64 size = 0;
    if (strlen(text) < 3 || !strchr("<>|=", text[0]) ||
        !g_ascii_string_to_unsigned(text + 2, 10, 1, MAX_ITEM_BYTES, &size, NULL))
        return NULL;
    if (text[1] == 'V')
        return type_new(TYPE_STRUCT, size);

    bool pair = text[1] == 'c';
    if (size & (size - 1))
        return NULL;
    size /= pair ? 2 : 1;
    for (TypeKind kind = TYPE_INT; kind <= TYPE_BOOL; kind++) {
        if (kinds[kind].code != (pair ? 'f' : text[1]))
            continue;
        if (size < (kind == TYPE_FLOAT ? 2 : 1) || size > (kind == TYPE_BOOL ? 1 : 8))
            return NULL;
        Type *scalar = type_new(kind, size);
        scalar->big_endian = text[0] == '>';
        return pair ? type_new_sequence(TYPE_ARRAY, scalar, 2) : scalar;
    }
    return NULL;
}

static Type *field_from_descr(const json_t *field)
{
    const json_t *shape = json_array_get(field, 2);
    Type *type = dtype_from_descr(json_array_get(field, 1));
    for (size_t i = json_array_size(shape); type && i-- > 0;) {
        int64_t count = json_at_int(shape, i);
        if (count > 0 && (uint64_t)count <= MAX_ITEM_BYTES / type->size)
            type = type_new_sequence(TYPE_ARRAY, type, count);
        else
            g_clear_pointer(&type, type_free);
    }
    return type;
}

Type *dtype_from_descr(const json_t *descr)
{
    if (json_is_string(descr))
        return scalar_from_descr(json_string_value(descr));

    g_autoptr(Type) record = type_new(TYPE_STRUCT, 0);
    size_t i = 0;
    json_t *field = NULL;
    json_array_foreach (descr, i, field) {
        const json_t *label = json_array_get(field, 0);
        /* A field with a title is (title, name). */
        const char *name =
            json_string_value(json_is_array(label) ? json_array_get(label, 1) : label);
        g_autoptr(Type) type = field_from_descr(field);
        if (!name || !type || record->size + type->size > MAX_ITEM_BYTES)
            return NULL;
        size_t offset = record->size;
        record->size += type->size;
        if (*name)
            type_add_field(record, name, offset, g_steal_pointer(&type));
    }
    return record->size ? g_steal_pointer(&record) : NULL;
}
