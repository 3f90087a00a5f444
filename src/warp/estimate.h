/* The time that the modelled GPU would take: a launch, and then whichever of its resources is busy
 * for longest, since they all work at once. Every rate comes from the Gpu, and is applied here. */
#pragma once
#include "warp/gpu.h"

/* What one warp waits for, one after another. */
typedef struct {
    double slots;  /* instructions */
    double hits;   /* loads that the unit's own cache serves */
    double misses; /* and those that it does not */
} Path;

/* What a launch, or one access in it, asks of each resource. Instructions are those of warps. */
typedef struct {
    double floats; /* floating-point instructions */
    double others;
    double doubles;      /* those that take the double-precision unit */
    double memory_bytes; /* that the shared cache cannot serve */
    double cache_bytes;  /* through the shared cache */
    double cache_lines;  /* through the units' own caches */
    double pixels;       /* requests for them */
    double atomic_turns; /* on the busiest sector */
    double local_passes;
    double groups;
    Path path;
    double path_repeats;
    bool is_slowest_warp; /* the path is that of one warp, which outlasts all rounds of groups */
} Workload;

typedef enum {
    RESOURCE_COMPUTE,
    RESOURCE_GLOBAL,
    RESOURCE_LOCAL,
    RESOURCE_LATENCY,
    RESOURCE_DISPATCH,
    N_RESOURCES,
} Resource;

typedef enum {
    PART_ISSUE,
    PART_DOUBLES,
    PART_MEMORY,
    PART_SHARED_CACHE,
    PART_UNIT_CACHE,
    PART_IMAGES,
    PART_ATOMICS,
    PART_BANKS,
    PART_PATH,
    PART_GROUPS,
    N_PARTS,
} PartKind;

/* One limit on a resource. */
typedef struct {
    Resource resource;
    double amount;
    double per_ns;
    bool applies; /* there is some, and it is not free */
    double ms;
} Part;

typedef struct {
    Workload workload;
    Part parts[N_PARTS];
    double busy_ms[N_RESOURCES]; /* each one's longest part */
    Resource longest;
    double launch_ms;
    double device_ms;
} Estimate;

Estimate estimate_launch(const Gpu *gpu, const Workload *workload);
/* How long one access keeps the busiest of its resources occupied. */
double estimate_access_ms(const Gpu *gpu, const Workload *access);
double estimate_issue_ms(const Gpu *gpu, double instructions);
double estimate_path_cycles(const Gpu *gpu, Path path);
/* The wall time of one transfer. */
double estimate_transfer_ms(const Gpu *gpu, Direction direction, double bytes);
