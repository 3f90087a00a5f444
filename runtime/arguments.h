/* The buffers and other arguments on the host and on the device. They outlive a launch and its
 * kernel, and only what differs in the next launch is made again. */
#pragma once

#include "kernel.h"

/* A larger buffer is read back in pieces. */
#define STAGING_BYTES (64 << 20)

/* What one handle stands for. That of an alias or a NULL is empty, but for `sub_buffer`. */
typedef struct {
    uint8_t *contents; /* what it holds before a launch; NULL if it is made in pieces */
    uint8_t *output;   /* where it is read back to; NULL if in pieces */
    uint64_t size;     /* of both */
    uint64_t intact;   /* leading bytes on the device that equal `contents` */
    cl_mem memory;
    cl_mem pixels; /* behind an image1d_buffer_t, which OpenCL 1.2 does not say keeps it alive */
    cl_sampler sampler;
    cl_mem sub_buffer; /* of an alias with an offset */
} Slot;

typedef struct {
    const Device *device;
    Kernel *kernel; /* these three are of the current launch */
    const Signature *signature;
    Launch *launch;
    Slot *slots;
    size_t n_slots;
    uint8_t *staging;
} Arguments;

void arguments_clear(Arguments *arguments);
/* The next launch gets all of its contents anew. */
void arguments_forget_contents(Arguments *arguments);

/* Makes the launch the current one, and sets the kernel's arguments. Takes the launch. */
bool arguments_bind(Arguments *arguments, Kernel *kernel, Launch *launch, GError **error);
void arguments_note_launch(Arguments *arguments);

static inline ArgUsage arguments_usage(const Arguments *arguments, size_t arg)
{
    return arguments->kernel->usage[arg];
}

/* The buffer or image that the argument points into, or NULL. */
static inline cl_mem arguments_memory(const Arguments *arguments, size_t arg)
{
    size_t buffer = arguments->launch->bindings[arg].buffer;
    return buffer == NO_BUFFER ? NULL : arguments->slots[buffer].memory;
}
