/* A kernel's arguments on the host and on the device. They outlive a launch, and only what differs
 * in the next one is made again. */
#pragma once

#include "device.h"
#include "model/launch.h"

typedef struct {
    bool read; /* by the kernel */
    bool written;
    uint8_t *contents; /* what it holds before a launch */
    uint8_t *output;   /* where it is read back to */
    uint64_t size;     /* of both */
    uint64_t intact;   /* leading bytes on the device that equal `contents` */
    cl_mem memory;
    cl_sampler sampler;
} Slot;

typedef struct {
    const Device *device;
    Signature *signature;
    Launch *launch; /* the current one */
    Slot *slots;
} Arguments;

/* `usage` has [read, written] for each argument. */
Arguments *arguments_new(const Device *device, json_t *signature, const json_t *usage);
void arguments_free(Arguments *arguments);

/* Makes `launch` the current one, and sets the kernel's arguments from it. */
bool arguments_bind(Arguments *arguments, const json_t *launch, cl_kernel kernel, GError **error);
/* Gives an argument on the device its initial contents again, if it has lost them. */
bool arguments_restore(Arguments *arguments, size_t arg, GError **error);
void arguments_note_launch(Arguments *arguments);

/* Moves an argument's extent to the device, or back into `output`. Without `event`, it waits. */
bool arguments_write(Arguments *arguments, size_t arg, cl_event *event, GError **error);
bool arguments_read(Arguments *arguments, size_t arg, cl_event *event, GError **error);
