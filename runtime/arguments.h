/* A kernel's arguments on the host and on the device. They outlive a launch, and only what differs
 * in the next one is made again. */
#pragma once

#include "device.h"
#include "model/launch.h"

/* A larger buffer has no copy on the host. */
#define STAGING_BYTES (64 << 20)

typedef struct {
    bool read; /* by the kernel */
    bool written;
    uint8_t *contents; /* what it holds before a launch; NULL if it is made in pieces */
    uint8_t *output;   /* where it is read back to; NULL if in pieces */
    uint64_t size;     /* of both */
    uint64_t intact;   /* leading bytes on the device that equal `contents` */
    cl_mem memory;
    cl_mem pixels; /* behind an image1d_buffer_t, which OpenCL 1.2 does not say keeps it alive */
    cl_sampler sampler;
} Slot;

typedef struct {
    const Device *device;
    Signature *signature;
    Launch *launch; /* the current one */
    Slot *slots;
    uint8_t *staging;
} Arguments;

Arguments *arguments_new(const Device *device, json_t *signature);
/* For a new kernel, which gets its inputs anew: [read, written] for each argument. */
void arguments_set_usage(Arguments *arguments, const json_t *usage);
void arguments_free(Arguments *arguments);

/* Makes `launch` the current one, and sets the kernel's arguments from it, unless that is NULL. */
bool arguments_bind(Arguments *arguments, const json_t *launch, cl_kernel kernel, GError **error);
void arguments_note_launch(Arguments *arguments);
