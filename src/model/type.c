#include "model/type.h"

static void field_clear(void *field)
{
    g_free(((Field *)field)->name);
    type_free(((Field *)field)->type);
}

Type *type_new(TypeKind kind, size_t size)
{
    Type *type = g_new0(Type, 1);
    type->kind = kind;
    type->size = size;
    type->fields = g_array_new(false, false, sizeof(Field));
    g_array_set_clear_func(type->fields, field_clear);
    type->enumerators = g_array_new(false, false, sizeof(int64_t));
    return type;
}

Type *type_new_sequence(TypeKind kind, Type *element, size_t count)
{
    Type *type = type_new(kind, element->size * (kind == TYPE_VECTOR && count == 3 ? 4 : count));
    type->element = element;
    type->count = count;
    return type;
}

void type_add_field(Type *record, const char *name, size_t offset, Type *type)
{
    Field field = {g_strdup(name), offset, type};
    g_array_append_val(record->fields, field);
}

void type_free(Type *type)
{
    if (!type)
        return;
    type_free(type->element);
    g_array_unref(type->fields);
    g_array_unref(type->enumerators);
    g_free(type);
}

static json_t *type_to_json(const Type *type)
{
    json_t *json = json_pack("{sisI}", "kind", type->kind, "size", (json_int_t)type->size);
    if (type->is_brain_float)
        json_object_set_new(json, "brain", json_true());
    if (type->element) {
        json_put_int(json, "count", (int64_t)type->count);
        json_object_set_new(json, "element", type_to_json(type->element));
    }
    for (size_t i = 0; i < type->fields->len; i++) {
        const Field *field = type_field(type, i);
        json_array_append_new(json_put_array(json, "fields"),
                              json_pack("{sssIso}", "name", field->name, "offset",
                                        (json_int_t)field->offset, "type",
                                        type_to_json(field->type)));
    }
    if (type->enumerators->len)
        json_object_set_new(json, "enumerators",
                            json_ints((void *)type->enumerators->data, type->enumerators->len));
    return json;
}

static Type *type_from_json(const json_t *json)
{
    Type *type = type_new((TypeKind)json_get_int(json, "kind"), json_get_int(json, "size"));
    type->count = json_get_int(json, "count");
    type->is_brain_float = json_object_get(json, "brain");
    if (json_object_get(json, "element"))
        type->element = type_from_json(json_object_get(json, "element"));

    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(json, "fields"), i, item)
        type_add_field(type, json_get_text(item, "name"), json_get_int(item, "offset"),
                       type_from_json(json_object_get(item, "type")));
    json_array_foreach (json_object_get(json, "enumerators"), i, item) {
        int64_t value = json_integer_value(item);
        g_array_append_val(type->enumerators, value);
    }
    return type;
}

static json_t *encode(const void *type)
{
    return type_to_json(*(Type *const *)type);
}

static void decode(const json_t *json, void *type)
{
    *(Type **)type = type_from_json(json);
}

static void clear(void *type)
{
    type_free(*(Type **)type);
}

const Codec type_codec = {sizeof(Type *), NULL, encode, decode, clear};

Type *type_copy(const Type *type)
{
    g_autoptr(json_t) json = type_to_json(type);
    return type_from_json(json);
}

bool type_equal(const Type *a, const Type *b)
{
    g_autoptr(json_t) first = type_to_json(a);
    g_autoptr(json_t) second = type_to_json(b);
    return json_equal(first, second);
}

bool type_has_pointer(const Type *type)
{
    for (size_t i = 0; i < type->fields->len; i++)
        if (type_has_pointer(type_field(type, i)->type))
            return true;
    return type->element ? type_has_pointer(type->element) : type->kind == TYPE_POINTER;
}

const Field *type_main_member(const Type *type)
{
    const Field *largest = NULL;
    for (size_t i = 0; i < type->fields->len; i++)
        if (!largest || type_field(type, i)->type->size > largest->type->size)
            largest = type_field(type, i);
    return largest;
}

static void leaf_clear(void *leaf)
{
    g_free(((Leaf *)leaf)->path);
    g_array_unref(((Leaf *)leaf)->offsets);
}

static void collect_leaves(GArray *leaves, const Type *type, const char *path, size_t offset,
                           bool split_lanes, bool overlaid);

static void collect_sequence(GArray *leaves, const Type *type, const char *path, size_t offset,
                             bool split_lanes, bool overlaid)
{
    const Type *element = type->element;
    if (split_lanes && type->kind == TYPE_VECTOR && type->count <= 4 &&
        element->kind != TYPE_FLOAT) {
        for (size_t lane = 0; lane < type->count; lane++) {
            g_autofree char *inner = g_strdup_printf("%s.%c", path, "xyzw"[lane]);
            collect_leaves(leaves, element, inner, offset + lane * element->size, false, overlaid);
        }
        return;
    }

    size_t first = leaves->len;
    if (type->count > 0)
        collect_leaves(leaves, element, path, offset, false, overlaid);
    for (size_t i = first; i < leaves->len; i++) {
        Leaf *leaf = &g_array_index(leaves, Leaf, i);
        size_t per_element = leaf->offsets->len;
        for (size_t k = per_element; k < per_element * type->count; k++) {
            size_t next = leaf_offset(leaf, k - per_element) + element->size;
            g_array_append_val(leaf->offsets, next);
        }
    }
}

static void collect_leaves(GArray *leaves, const Type *type, const char *path, size_t offset,
                           bool split_lanes, bool overlaid)
{
    if (type_is_scalar(type)) {
        Leaf leaf = {g_strdup(path), type, g_array_new(false, false, sizeof(size_t)), overlaid};
        g_array_append_val(leaf.offsets, offset);
        g_array_append_val(leaves, leaf);
    } else if (type->element) {
        collect_sequence(leaves, type, path, offset, split_lanes, overlaid);
    }
    for (size_t i = 0; i < type->fields->len; i++) {
        const Field *field = type_field(type, i);
        g_autofree char *inner = g_strconcat(path, ".", field->name, NULL);
        collect_leaves(leaves, field->type, inner, offset + field->offset, split_lanes,
                       overlaid || (type->kind == TYPE_UNION && field != type_main_member(type)));
    }
}

GArray *type_leaves(const Type *type, bool split_lanes)
{
    GArray *leaves = g_array_new(false, false, sizeof(Leaf));
    g_array_set_clear_func(leaves, leaf_clear);
    collect_leaves(leaves, type, "", 0, split_lanes, false);
    return leaves;
}
