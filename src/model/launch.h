/* One launch, fully described: sizes, and a recipe for every argument. The runner makes the same
 * bytes from it every time. */
#pragma once

#include "model/fill.h"
#include "model/image.h"
#include "model/signature.h"

typedef struct {
    unsigned dims;
    uint64_t global[3]; /* 1 beyond `dims` */
    uint64_t local[3];
    uint64_t offset[3]; /* of the global ids */
} Geometry;
extern const Codec geometry_codec;

static inline uint64_t volume(const uint64_t size[3])
{
    return size[0] * size[1] * size[2];
}

/* The geometry that reaches the same highest global ids without an offset. */
Geometry geometry_from_origin(const Geometry *geometry);

/* A buffer's handle is the number of the argument whose binding gives its size and contents. */
#define NO_BUFFER SIZE_MAX

typedef struct {
    size_t buffer;   /* the argument's own number, another's for an alias, or NO_BUFFER for NULL */
    uint64_t offset; /* bytes into that buffer */
    bool is_sized;   /* its size stays as it is, whatever the kernel touches */
    bool from_user;
    bool is_recorded; /* what the user has not given is a real program's */

    /* Unless the argument is an alias or NULL: */
    uint64_t extent[3]; /* elements of a buffer in [0], or an image's size; else 1 */
    uint64_t capacity;  /* elements that exist; more than the extent while that is in doubt */
    ImageFormat format;
    unsigned sampler;
    char *file;    /* .npy or raw contents, on which the fills are laid */
    GBytes *value; /* in its place, a recorded value or what the source starts a variable as */
} Binding;

/* Whether there is something under the fills. */
static inline bool binding_has_base(const Binding *binding)
{
    return binding->file || binding->value;
}

typedef struct {
    const Signature *signature; /* borrowed; the codec leaves it out */
    Geometry geometry;
    uint64_t seed;
    uint64_t sample;   /* buffers get other contents in every sample */
    Binding *bindings; /* per argument */
    size_t n_bindings;
    Fill *fills; /* per input */
    size_t n_fills;
} Launch;
DECLARE_CODEC(Launch, launch)

Launch *launch_new(const Signature *signature);
Launch *launch_copy(const Launch *launch);
/* A copy for the user's own kernel, whose occupancy the search's spare room would lower. */
Launch *launch_without_spare_local(const Launch *guarded);

/* False for an alias of another argument's buffer, and for NULL. */
static inline bool launch_owns(const Launch *launch, size_t arg)
{
    return launch->bindings[arg].buffer == arg;
}

static inline bool launch_is_null(const Launch *launch, size_t arg)
{
    return launch->bindings[arg].buffer == NO_BUFFER;
}

/* Whether it is a buffer or local memory whose size follows what the kernel touches. */
bool launch_may_resize(const Launch *launch, size_t arg);
/* The fewest elements of a buffer that leave each of its aliases one. */
uint64_t launch_least_elements(const Launch *launch, size_t buffer);

/* The type of one element or pixel of an argument. */
Type *launch_element_type(const Launch *launch, size_t arg);
size_t launch_element_size(const Launch *launch, size_t arg);
/* What the argument reaches: for an alias, the whole elements up to the end of its buffer. */
uint64_t launch_elements(const Launch *launch, size_t arg);
uint64_t launch_bytes(const Launch *launch, size_t arg);
uint64_t launch_capacity_bytes(const Launch *launch, size_t arg);

/* Writes an argument's contents into zeroed memory of its capacity. */
bool launch_contents(const Launch *launch, size_t arg, uint8_t *data, GError **error);
/* The same for `count` elements from `first` on, leaving out what a file gives. */
void launch_fill(const Launch *launch, size_t arg, uint64_t first, uint64_t count, uint8_t *data);
/* Whether both give the argument the same contents, as far as the smaller capacity goes. They
 * may be launches of different kernels. */
bool launch_same_contents(const Launch *a, const Launch *b, size_t arg);

/* "64x64" */
char *size_text(const uint64_t *size, unsigned dims);
/* "1,1"; NULL when the offset is zero. */
char *offset_text(const Geometry *geometry);
/* The global size, or the grid where the language's hosts give that. */
char *geometry_outer_text(const Geometry *geometry, const Language *language);
/* "-g 64x64 -l 8x8" or "--grid 8x8 --block 8x8", as the language's hosts give it; no offset. */
char *geometry_options(const Geometry *geometry, const Language *language);
