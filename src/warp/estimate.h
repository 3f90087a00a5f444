/* The time that the modelled GPU would take: a launch, then whichever of its resources is busy for
 * longest, and a little for each other one, since they do not overlap perfectly. Every rate comes
 * from the Gpu, and is applied here. */
#pragma once
#include "warp/traffic.h"

/* What one warp waits for, one after another. */
typedef struct {
    double steps; /* of arithmetic */
    double local_loads;
    double barriers;
    double hits;   /* loads that the unit's own cache serves */
    double misses; /* and those that it does not */
} Path;

static inline void path_add(Path *sum, Path more, double factor)
{
    sum->steps += factor * more.steps;
    sum->local_loads += factor * more.local_loads;
    sum->barriers += factor * more.barriers;
    sum->hits += factor * more.hits;
    sum->misses += factor * more.misses;
}

/* What a launch, or one access in it, asks of each resource. Instructions are those of warps. */
typedef struct {
    double floats; /* floating-point instructions */
    double others;
    double integers; /* those of the others that take the integer unit */
    double doubles;  /* those that take the double-precision unit */
    double specials;
    Volume memory_loads; /* that the shared cache cannot serve */
    Volume memory_stores;
    Volume cache_loads; /* through the shared cache */
    Volume cache_stores;
    double cache_passes; /* through the units' own caches */
    double constant_turns;
    double pixels; /* requests for them, in those for the widest */
    double turns;  /* of atomics and stores, where they crowd most */
    bool are_stores;
    double local_passes;
    double groups;
    Path path;
    double path_repeats;
    double far_share;     /* of its misses, those that go on to memory */
    bool is_slowest_warp; /* the path is that of one warp, which outlasts all rounds of groups */
    bool is_doubtful;     /* the traces do not show all that takes time */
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
    PART_INTEGERS,
    PART_DOUBLES,
    PART_SPECIAL,
    PART_MEMORY,
    PART_SHARED_CACHE,
    PART_UNIT_CACHE,
    PART_CONSTANT,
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
    double overlap_ms; /* that the other resources add to the longest */
    double device_ms;
    double range_ms[2]; /* which should hold the true time nine times in ten */
} Estimate;

Estimate estimate_launch(const Gpu *gpu, const Workload *workload);
/* How long one access keeps the busiest of its resources occupied. */
double estimate_access_ms(const Gpu *gpu, const Workload *access);
double estimate_issue_ms(const Gpu *gpu, double instructions);
/* `far_share` is as in a Workload. */
double estimate_path_cycles(const Gpu *gpu, Path path, double far_share);
/* The wall time of one transfer. */
double estimate_transfer_ms(const Gpu *gpu, Direction direction, double bytes);
