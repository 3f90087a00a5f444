/* Global and local sizes: what the user gave, what suits the kernel, and what else could be tried.
 */
#pragma once

#include "base/status.h"
#include "model/job.h"
#include "run/program.h"

typedef struct {
    const Job *job;
    const Program *program;
    const json_t *device;
    unsigned dims;
    uint64_t local[3]; /* the first choice */
    bool local_is_fixed;
} Shaper;

/* `kernel_limit` is the largest group that the driver promises for this kernel. */
bool shaper_init(Shaper *shaper, const Job *job, const Program *program, const json_t *device,
                 uint64_t kernel_limit, GError **error);

/* The user's launch, with this local size. */
Geometry shaper_real(const Shaper *shaper, const uint64_t local[3]);
/* A small launch of the same kind, which does not depend on how large the real one is. */
Geometry shaper_reference(const Shaper *shaper, const uint64_t local[3]);
/* Other local sizes that fit, likeliest first: uint64_t[3] each. */
GArray *shaper_alternatives(const Shaper *shaper);
