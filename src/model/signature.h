/* What a kernel takes: its arguments as the front end describes them. The leaves of all arguments,
 * in order, are the kernel's "inputs"; passes, search and runner all number them the same way. */
#pragma once

#include "base/status.h"
#include "model/type.h"
#include "model/words.h"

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

/* A CUDA kernel also gets from its host what is not among its parameters. */
typedef enum {
    ARG_OF_PARAMETER,
    ARG_OF_VARIABLE, /* __constant__ or __device__ */
    ARG_OF_MEMBER,   /* what a pointer in a struct points at; named like "matrix.elements" */
    ARG_OF_DYNAMIC_SHARED,
} ArgOrigin;

typedef struct {
    char *name;
    char *type_name;
    char *qualifiers; /* such as "const restrict" */
    char *access;     /* of an image: read_only, write_only or read_write */
    ArgKind kind;
    Space space;
    const ImageShape *image;
    Type *type; /* of a value, or of a buffer's element; float for all else */
    ArgOrigin origin;
    size_t holder;   /* of a member: the argument that has its pointer, or itself for a variable */
    size_t offset;   /* of that pointer, in bytes */
    uint64_t length; /* elements, where the source declares them; else 0 */
    GBytes *initial; /* what the source starts a variable as; NULL leaves that to the search */

    /* From signature_number_inputs: */
    GArray *leaves; /* Leaf; one for an image, none for local memory and samplers */
    size_t first_input;
} Arg;

/* Why one kernel cannot be built, where the others in its file can. */
typedef struct {
    Status status; /* STATUS_OK if it can */
    char *message;
    SourceLine place;
} Refusal;

typedef struct {
    char *name;   /* as the source has it, with namespaces and template arguments */
    char *symbol; /* of its function, if that is not the name */
    LanguageId language;
    SourceLine place;
    uint64_t most_items;         /* per work-group; zero without __launch_bounds__ */
    uint64_t required_local[3];  /* zeros without reqd_work_group_size */
    uint64_t required_sub_group; /* zero without intel_reqd_sub_group_size */
    Refusal refusal;
    bool is_template;  /* and refused, since nothing instantiates it */
    bool is_asked_for; /* the instance that the job names, perhaps in other words */
    Arg *args;
    size_t n_args;
    size_t n_inputs; /* from signature_number_inputs */
} Signature;
DECLARE_CODEC(Signature, signature)

/* Makes a signature that came through its codec ready for use. A second call does nothing. */
Signature *signature_number_inputs(Signature *signature);
Signature *signature_copy(const Signature *signature);

/* NULL if the kernel uses none. */
const Arg *signature_dynamic_shared(const Signature *signature);

/* Whether a variable of the source holds the argument, or the pointer to it. */
static inline bool signature_has_variable(const Signature *signature, size_t index)
{
    const Arg *arg = &signature->args[index];
    return arg->origin == ARG_OF_VARIABLE || (arg->origin == ARG_OF_MEMBER && arg->holder == index);
}

void signature_refuse(Signature *signature, const GError *reason);
/* Fails with its refusal, if it has one. */
bool signature_check(const Signature *signature, GError **error);

/* The kernel's name in the bitcode, and for the driver. */
static inline const char *signature_symbol(const Signature *signature)
{
    return signature->symbol ? signature->symbol : signature->name;
}

static inline const Language *signature_language(const Signature *signature)
{
    return &languages[signature->language];
}

/* One of oclude's sentences in the words of the kernel's language. */
#define say_for(signature, text) say(signature_language(signature), text)

/* For a file or folder, and different for each kernel of a unit. */
static inline const char *signature_file_name(const Signature *signature)
{
    return strpbrk(signature->name, ":<(") ? signature_symbol(signature) : signature->name;
}

static inline const Leaf *arg_leaf(const Arg *arg, size_t index)
{
    return &g_array_index(arg->leaves, Leaf, index);
}

/* Whether the argument is memory that the host writes and reads. */
static inline bool arg_is_transferred(const Arg *arg)
{
    return arg->kind == ARG_BUFFER || arg->kind == ARG_IMAGE;
}
