/* Global and local sizes: what the user gave, what suits the kernel, and what else could be tried.
 */
#pragma once

#include "base/status.h"
#include "model/device.h"
#include "model/job.h"
#include "run/program.h"

typedef struct {
    const Job *job;
    const Program *program;
    const DeviceInfo *device;
    unsigned dims;
    uint64_t local[3]; /* the first choice */
    bool local_is_fixed;
} Geometries;

/* `kernel_limit` is the largest group that the driver promises for this kernel. */
bool geometries_init(Geometries *geometries, const Job *job, const Program *program,
                     const DeviceInfo *device, uint64_t kernel_limit, GError **error);

/* The user's launch, with this local size. */
Geometry geometries_real(const Geometries *geometries, const uint64_t local[3]);
/* A small launch of the same kind, which does not depend on how large the real one is. */
Geometry geometries_reference(const Geometries *geometries, const uint64_t local[3]);
/* Other local sizes that fit, likeliest first: uint64_t[3] each. */
GArray *geometries_alternatives(const Geometries *geometries);
