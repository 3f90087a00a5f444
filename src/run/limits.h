/* Whether a launch fits the device, found out before the driver is asked to try. */
#pragma once

#include "base/status.h"
#include "model/device.h"
#include "run/program.h"

/* What does not depend on the launch: kinds of argument, and the kernel's own variables. */
bool limits_check_program(const Program *program, const DeviceInfo *device, GError **error);
bool limits_check_group(const Program *program, const DeviceInfo *device, const uint64_t local[3],
                        GError **error);
bool limits_check_geometry(const Program *program, const Geometry *geometry, GError **error);
/* Whether each alias starts inside its buffer, at a place that the device can make a sub-buffer of.
 */
bool limits_check_aliases(const DeviceInfo *device, const Launch *launch, GError **error);
bool limits_check_memory(const Program *program, const DeviceInfo *device, const Launch *launch,
                         GError **error);

/* Of all buffers and images, at their capacities. */
uint64_t limits_global_bytes(const Launch *launch);
uint64_t limits_local_bytes(const Program *program, const Launch *launch);
uint64_t limits_image_edge(const DeviceInfo *device, const ImageShape *shape, unsigned axis);
