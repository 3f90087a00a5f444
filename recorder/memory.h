/* Buffers, images, shared virtual memory and samplers: what a kernel's argument can name. */
#pragma once

#include "objects.h"
#include "recording/format.h"

typedef struct {
    Object object;
    uint64_t id;            /* tells it from a later object with the same handle */
    ArgumentEntry argument; /* how the log names it; `object` is the allocation */
    ImageLayout image;
    size_t pixel_size;
    bool is_unreadable; /* the host may not read it */
    bool is_shared;     /* `handle` is an address in shared virtual memory */
    size_t mapped_bytes;
} Memory;

typedef struct {
    Object object;
    uint64_t bits;
} Sampler;

/* From that address to the end of its allocation; false if OpenCL did not allocate it. Needs the
 * lock. */
bool shared_memory_find(const void *address, Memory *memory);
