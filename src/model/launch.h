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
} Geometry;

static inline uint64_t volume(const uint64_t size[3])
{
    return size[0] * size[1] * size[2];
}

typedef struct {
    uint64_t extent[3]; /* elements of a buffer in [0], or an image's size; else 1 */
    uint64_t capacity;  /* elements that exist; more than the extent while that is in doubt */
    ImageFormat format;
    unsigned sampler;
    char *file; /* .npy contents, on which the fills are laid */
} Binding;

typedef struct {
    const Signature *signature; /* borrowed */
    Geometry geometry;
    uint64_t seed;
    uint64_t sample;   /* buffers get other contents in every sample */
    Binding *bindings; /* per argument */
    Fill *fills;       /* per input */
} Launch;

Launch *launch_new(const Signature *signature);
Launch *launch_copy(const Launch *launch);
/* A copy for the user's own kernel, whose occupancy the search's spare room would lower. */
Launch *launch_without_spare_local(const Launch *guarded);
void launch_free(Launch *launch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launch, launch_free)

json_t *launch_to_json(const Launch *launch);
Launch *launch_from_json(const Signature *signature, const json_t *json);

/* The type of one element or pixel of an argument. */
Type *launch_element_type(const Launch *launch, size_t arg);
size_t launch_element_size(const Launch *launch, size_t arg);
uint64_t launch_bytes(const Launch *launch, size_t arg);
uint64_t launch_capacity_bytes(const Launch *launch, size_t arg);

/* Writes an argument's contents into zeroed memory of its capacity. */
bool launch_contents(const Launch *launch, size_t arg, uint8_t *data, GError **error);
/* The same for `count` elements from `first` on, leaving out what a file gives. */
void launch_fill(const Launch *launch, size_t arg, uint64_t first, uint64_t count, uint8_t *data);
/* Whether both give the argument the same contents, as far as the smaller capacity goes. */
bool launch_same_contents(const Launch *a, const Launch *b, size_t arg);

/* "64x64" */
char *size_text(const uint64_t *size, unsigned dims);
