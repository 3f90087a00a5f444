/* What the caches make of the traced work-groups' accesses to global memory. A line stays in a
 * cache until the warps that run at once have asked for more other lines than it holds. */
#pragma once
#include "model/trace.h"
#include "warp/traffic.h"

/* Of one object, in the traced work-groups. */
typedef struct {
    double read; /* different sectors; of an image, all the pixels */
    double written;
    double touched;
    double lines;      /* different ones */
    double lone_lines; /* that only one group has touched */
    double visits;     /* of a group to a line */
    double far_visits; /* to a line whose first visitor was too long before to run beside it */
} Footprint;

/* Of the work-groups that run at once. */
typedef struct {
    double on_unit;
    double in_all;
    double unit_cache_bytes; /* that their local memory leaves */
} Company;

typedef struct Locality Locality;

/* Borrows the arrays, per event and per object, and adds to them at the end of each work-group. */
Locality *locality_new(const Gpu *gpu, const Script *script, Company company, Traffic *traffic,
                       Footprint *footprints);
void locality_free(Locality *locality);

/* `time` is the warp's own: the warps of a group are taken to keep pace. */
void locality_add(Locality *locality, size_t event, uint32_t time, const Coalescing *found,
                  double weight);
/* `share` is the part of the group's work-items that was traced. */
void locality_end_group(Locality *locality, uint64_t group, double share);
