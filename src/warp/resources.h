/* What a work-item takes of a unit's registers, and how many work-groups a unit can then hold. */
#pragma once
#include "trace/capture.h"
#include "warp/gpu.h"

typedef struct {
    double registers;
    double spill_bytes; /* per work-item */
    bool is_measured;
} Resources;

typedef struct {
    double ratio;
    double groups_per_unit;
    double warps_per_group;
    double local_bytes;
    enum {
        NOT_LIMITED,
        LIMITED_BY_GROUP_SIZE,
        LIMITED_BY_LOCAL_MEMORY,
        LIMITED_BY_REGISTERS
    } limit;
} Occupancy;

/* What the driver reports of the user's own kernel, at the cost of a build. False if it tells
 * nothing. */
bool resources_measure(Session *session, Resources *resources);
Resources resources_model(const Gpu *gpu, const Capture *capture);
/* The share of a block's values that do not fit in the registers. */
double resources_spilled_share(const Resources *resources, const Script *script,
                               const Block *block);
Occupancy occupancy_of(const Gpu *gpu, const Capture *capture, const Resources *resources);
/* NULL at full occupancy. */
const char *occupancy_limit_name(const Occupancy *occupancy);
