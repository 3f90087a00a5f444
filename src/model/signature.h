/* What a kernel takes: its arguments as the front end describes them. The leaves of all arguments,
 * in order, are the kernel's "inputs"; passes, search and runner all number them the same way. */
#pragma once

#include "model/type.h"

/* Numbered as in spir64 bitcode. */
typedef enum { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL, SPACE_GENERIC } Space;

const char *space_name(Space space);

typedef enum { ARG_VALUE, ARG_BUFFER, ARG_LOCAL, ARG_IMAGE, ARG_SAMPLER, ARG_UNSUPPORTED } ArgKind;

typedef struct {
    const char *name; /* without "_t" */
    unsigned axes;    /* how many numbers give its size, layers included */
    bool layered;
} ImageShape;

enum {
    IMAGE_1D,
    IMAGE_1D_BUFFER,
    IMAGE_1D_ARRAY,
    IMAGE_2D,
    IMAGE_2D_ARRAY,
    IMAGE_3D,
    IMAGE_SHAPES
};
extern const ImageShape image_shapes[IMAGE_SHAPES];

typedef struct {
    char *file; /* NULL when unknown */
    int line;
} SourceLine;
extern const Codec source_line_codec;

typedef struct {
    char *name;
    char *type_name;
    char *qualifiers; /* such as "const restrict" */
    char *access;     /* of an image: read_only, write_only or read_write */
    ArgKind kind;
    Space space;
    const ImageShape *image;
    Type *type; /* of a value, or of a buffer's element; float for all else */

    /* From signature_number_inputs: */
    GArray *leaves; /* Leaf; one for an image, none for local memory and samplers */
    size_t first_input;
} Arg;

typedef struct {
    char *name;
    SourceLine place;
    uint64_t required_local[3];  /* zeros without reqd_work_group_size */
    uint64_t required_sub_group; /* zero without intel_reqd_sub_group_size */
    Arg *args;
    size_t n_args;
    size_t n_inputs; /* from signature_number_inputs */
} Signature;
DECLARE_CODEC(Signature, signature)

/* Makes a signature that came through its codec ready for use. A second call does nothing. */
Signature *signature_number_inputs(Signature *signature);
Signature *signature_copy(const Signature *signature);

static inline const Leaf *arg_leaf(const Arg *arg, size_t index)
{
    return &g_array_index(arg->leaves, Leaf, index);
}

/* Whether the argument is memory that the host writes and reads. */
static inline bool arg_is_transferred(const Arg *arg)
{
    return arg->kind == ARG_BUFFER || arg->kind == ARG_IMAGE;
}
