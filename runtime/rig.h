/* What the measurements of a device share: its buffers, and ways to time small kernels. */
#pragma once

#include "device.h"
#include "model/device.h"

typedef enum { TO_DEVICE, TO_HOST, ON_DEVICE, N_DIRECTIONS } Direction;

typedef struct {
    const Device *device;
    const DeviceInfo *traits;
    size_t size;       /* of both buffers and of the host's memory */
    cl_mem buffers[2]; /* they start as zeros */
    void *host;
    cl_int code; /* the first failure; later calls then do nothing */
} Rig;

void rig_init(Rig *rig);
void rig_clear(Rig *rig);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rig, rig_clear)

/* A launch of a kernel whose first arguments are the rig's first buffer and `rounds`. */
typedef struct {
    cl_kernel kernel;
    size_t items;
    size_t group;
    cl_uint rounds;
} Probe;

typedef struct _cl_kernel ClKernel;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClKernel, clReleaseKernel)

void rig_set_argument(Rig *rig, cl_kernel kernel, cl_uint index, size_t size, const void *value);
void rig_enqueue(Rig *rig, cl_command_queue queue, const Probe *probe, cl_event *event);
void rig_finish(Rig *rig, cl_command_queue queue);
double rig_device_ms(Rig *rig, const Probe *probe);
/* Wall time, as a program that waits for the data sees it. */
double rig_transfer_ms(Rig *rig, Direction direction, size_t bytes);
