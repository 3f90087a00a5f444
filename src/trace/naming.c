#include "trace/naming.h"

#include <inttypes.h>

/* Goes one step into a type, if that leaves the bytes in one part. */
static const Type *descend(const Type *type, GString *name, int64_t *offset, uint64_t size)
{
    if (type->element && size <= type->element->size && type->element->size > 0) {
        int64_t step = (int64_t)type->element->size;
        int64_t index = *offset / step - (*offset % step < 0);
        *offset -= index * step;
        if (type->kind == TYPE_VECTOR && type->count <= 4 && index >= 0 && index < 4)
            g_string_append_printf(name, ".%c", "xyzw"[index]);
        else
            g_string_append_printf(name, type->kind == TYPE_VECTOR ? ".s%" PRIx64 : "[%" PRId64 "]",
                                   index);
        return type->element;
    }
    for (size_t i = 0; i < type->fields->len; i++) {
        const Field *field = type_field(type, i);
        int64_t within = *offset - (int64_t)field->offset;
        if (within >= 0 && within + size <= field->type->size) {
            g_string_append_printf(name, "%s%s", *field->name ? "." : "", field->name);
            *offset = within;
            return field->type;
        }
    }
    return NULL;
}

static Type *type_of_object(const Capture *capture, size_t id)
{
    const MemoryObject *object = &capture->program->facts->objects[id];
    int64_t arg = object->arg;
    if (object->layout)
        return type_copy(object->layout);
    Type *element = arg < 0 ? type_new(TYPE_INT, MAX(object->element_size, 1))
                            : launch_element_type(capture->launch, arg);
    bool is_single = arg < 0 ? object->n_axes == 0 : !object->sized_by_host;
    return is_single ? element : type_new_sequence(TYPE_ARRAY, element, 2);
}

Named naming_place(const Capture *capture, uint64_t address, uint64_t size)
{
    size_t id = address_object(address);
    if (id == NO_OBJECT || id >= capture->program->facts->n_objects)
        return (Named){g_strdup("*NULL"), .is_outside = true};
    int64_t offset = address_offset(address);
    bool is_outside =
        offset < 0 || offset + size > program_object_extent(capture->program, capture->launch, id);
    GString *name = g_string_new(program_object_name(capture->program, id));
    g_autoptr(Type) whole = type_of_object(capture, id);
    const Type *type = whole;
    /* An access wider than an element, such as a vload, goes by the first. */
    bool spans = whole->kind == TYPE_ARRAY &&
                 (capture->program->facts->objects[id].sized_by_host || size < whole->size);
    for (const Type *inner = type; inner && (type == whole ? spans || type->size > size || offset
                                                           : type->size > size || offset);) {
        inner = descend(type, name, &offset,
                        type->kind == TYPE_ARRAY && (type != whole || spans) ? 1 : size);
        type = inner ? inner : type;
    }
    if (offset)
        g_string_append_printf(name, " + %" PRId64 " bytes", offset);
    while (type->element)
        type = type->element;
    return (Named){g_string_free(name, false), type->kind == TYPE_UINT || type->kind == TYPE_BOOL,
                   is_outside};
}

char *naming_pointer(const Capture *capture, uint64_t address, uint64_t size)
{
    size_t id = address_object(address);
    const Facts *facts = capture->program->facts;
    if (id == NO_OBJECT || id >= facts->n_objects)
        return g_strdup("NULL");
    int arg = facts->objects[id].arg;
    if (arg >= 0 && launch_is_null(capture->launch, arg) && address_offset(address) == 0)
        return g_strdup("NULL");
    g_autofree char *target = naming_place(capture, address, size).name;
    return g_strconcat("&", target, NULL);
}

char *naming_value(ValueShape shape, const uint64_t *words, bool is_unsigned)
{
    Type scalar = {.kind = shape.is_real ? TYPE_FLOAT
                           : is_unsigned ? TYPE_UINT
                                         : TYPE_INT,
                   .size = shape.size};
    int64_t lanes = shape.lanes;
    GString *text = g_string_new(lanes > 1 ? "(" : "");
    for (int64_t lane = 0; lane < lanes; lane++) {
        g_string_append(text, lane ? ", " : "");
        number_append(text, &scalar, number_load(&scalar, &words[lane]));
    }
    return g_string_free(g_string_append(text, lanes > 1 ? ")" : ""), false);
}
