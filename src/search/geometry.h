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
    unsigned dropped_ids; /* that are 0 in all work-items; see IDS_LOCAL and IDS_GROUP */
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
/* Likewise, for a launch that races with `local`. None has fewer than `least` work-items. */
GArray *geometries_against_races(const Geometries *geometries, const uint64_t local[3],
                                 uint64_t least);
/* Changes a launch with `local` so that no work-items differ only in ids that the kernel ignores,
 * as far as the user's sizes allow. Returns whether that is another launch. */
bool geometries_drop_unused_ids(Geometries *geometries, const uint64_t local[3]);
