/* One configuration: guarded first, and then the user's own kernel for its outputs and its time. */
#pragma once

#include "tune/reference.h"
#include "warp/gpu.h"

typedef struct {
    bool guards_all; /* work-groups, and not only some */
    double best_ms;  /* one that is far slower is dropped early; INFINITY for never */
    unsigned launches;
} Effort;

/* Its record, with "index", "configuration" and "status"; never NULL. */
json_t *evaluate(const Problem *problem, const Reference *reference, Helpers *helpers, size_t index,
                 Effort effort);
/* Its "counts" and "warp" figures at a "level" of at most the one given, or an "error". */
json_t *evaluate_study(const Problem *problem, const Reference *reference, Helpers *helpers,
                       size_t index, const Gpu *gpu, int level);
