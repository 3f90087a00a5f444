/* A data type with the device's layout, and its leaves: the parts that take one rule each when
 * values are made up. */
#pragma once

#include "base/codec.h"

typedef enum {
    TYPE_INT,
    TYPE_UINT,
    TYPE_FLOAT,
    TYPE_BOOL,
    TYPE_POINTER,
    TYPE_VECTOR,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_UNION,
} TypeKind;

typedef struct Type Type;

typedef struct {
    char *name;
    size_t offset;
    Type *type;
} Field;

struct Type {
    TypeKind kind;
    size_t size;
    bool big_endian;     /* only in .npy files */
    bool is_brain_float; /* bfloat16: the upper half of a float */
    size_t count;        /* of a vector or array */
    Type *element;       /* of a vector or array */
    GArray *fields;      /* Field */
    GArray *enumerators; /* int64_t */
};

Type *type_new(TypeKind kind, size_t size);
/* Both take ownership of the inner type. A vector of three is as large as one of four. */
Type *type_new_sequence(TypeKind kind, Type *element, size_t count);
void type_add_field(Type *record, const char *name, size_t offset, Type *type);
void type_free(Type *type);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Type, type_free)

Type *type_copy(const Type *type);
bool type_equal(const Type *a, const Type *b);
/* Of a member that is a `Type *`. */
extern const Codec type_codec;

static inline bool type_is_scalar(const Type *type)
{
    return type->kind < TYPE_VECTOR;
}

/* NumPy has no bfloat16, so its files hold the bits. */
static inline TypeKind type_stored_kind(const Type *scalar)
{
    return scalar->kind == TYPE_POINTER || scalar->is_brain_float ? TYPE_UINT : scalar->kind;
}

static inline bool type_is_record(const Type *type)
{
    return type->kind >= TYPE_STRUCT;
}

static inline const Field *type_field(const Type *record, size_t index)
{
    return &g_array_index(record->fields, Field, index);
}

bool type_has_pointer(const Type *type);

/* The member through which a union is filled and stored: the first of its largest. */
const Field *type_main_member(const Type *type);

typedef struct {
    char *path;         /* "" for the whole value, else ".field.inner" */
    const Type *scalar; /* borrowed */
    GArray *offsets;    /* size_t: each scalar of the leaf within one value, ascending */
    bool overlaid;      /* in a union member other than the main one */
} Leaf;

/* An array of Leaf. With `split_lanes`, each lane of a short integer vector is a leaf of its own,
 * as suits `int2 size`. */
GArray *type_leaves(const Type *type, bool split_lanes);

static inline size_t leaf_offset(const Leaf *leaf, size_t index)
{
    return g_array_index(leaf->offsets, size_t, index);
}
