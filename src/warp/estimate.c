#include "warp/estimate.h"

#include <math.h>

/* A peak counts a multiply-add as two flops. */
static double instructions_per_ns(const Gpu *gpu, double gflops)
{
    return gflops / 2 / gpu->warp_size * gpu->issue_share;
}

static double unit_cycles_per_ns(const Gpu *gpu)
{
    return gpu->units * gpu->clock_mhz / 1000;
}

static double passes_per_ns(const Gpu *gpu)
{
    return gpu->local_gb_s / (gpu->banks * gpu->bank_bytes);
}

static Part part(Resource resource, double amount, double per_ns)
{
    bool applies = amount > 0 && isfinite(per_ns);
    return (Part){resource, amount, per_ns, applies, applies ? amount / per_ns / 1e6 : 0};
}

Estimate estimate_launch(const Gpu *gpu, const Workload *workload)
{
    Estimate estimate = {*workload, .launch_ms = gpu->launch_us / 1000};
    Part *parts = estimate.parts;
    /* A work-group stays on one unit, so a few of them leave the other units' rates unused. */
    double used = CLAMP(workload->groups / gpu->units, 1 / gpu->units, 1);
    /* A GPU has fewer units for integers, addresses and branches than for floats. */
    parts[PART_ISSUE] =
        part(RESOURCE_COMPUTE, workload->floats + gpu->other_cost * workload->others,
             used * instructions_per_ns(gpu, gpu->float_gflops));
    parts[PART_DOUBLES] = part(RESOURCE_COMPUTE, workload->doubles,
                               used * instructions_per_ns(gpu, gpu->double_gflops));
    parts[PART_MEMORY] =
        part(RESOURCE_GLOBAL, workload->memory_bytes, gpu->global_gb_s * gpu->memory_share);
    parts[PART_SHARED_CACHE] = part(RESOURCE_GLOBAL, workload->cache_bytes, gpu->cache_gb_s);
    parts[PART_UNIT_CACHE] = part(RESOURCE_GLOBAL, workload->cache_lines,
                                  used * unit_cycles_per_ns(gpu) / gpu->line_cycles);
    parts[PART_IMAGES] =
        part(RESOURCE_GLOBAL, workload->pixels, used * unit_cycles_per_ns(gpu) / gpu->pixel_cycles);
    parts[PART_ATOMICS] = part(RESOURCE_GLOBAL, workload->atomic_turns, 1 / gpu->atomic_ns);
    parts[PART_BANKS] = part(RESOURCE_LOCAL, workload->local_passes, used * passes_per_ns(gpu));
    parts[PART_PATH] =
        part(RESOURCE_LATENCY, workload->path_repeats * estimate_path_cycles(gpu, workload->path),
             gpu->clock_mhz / 1000);
    parts[PART_GROUPS] = part(RESOURCE_DISPATCH, workload->groups, 1 / gpu->group_ns);

    for (const Part *at = parts; at < parts + N_PARTS; at++)
        estimate.busy_ms[at->resource] = fmax(estimate.busy_ms[at->resource], at->ms);
    for (Resource resource = 0; resource < N_RESOURCES; resource++)
        if (estimate.busy_ms[resource] > estimate.busy_ms[estimate.longest])
            estimate.longest = resource;
    estimate.device_ms = estimate.launch_ms + estimate.busy_ms[estimate.longest];
    return estimate;
}

double estimate_access_ms(const Gpu *gpu, const Workload *access)
{
    double cycles = access->cache_lines * gpu->line_cycles + access->pixels * gpu->pixel_cycles;
    double cache_ns = fmax(cycles / unit_cycles_per_ns(gpu), access->cache_bytes / gpu->cache_gb_s);
    double global_ns = fmax(cache_ns, access->memory_bytes / gpu->global_gb_s);
    return (global_ns + access->local_passes / passes_per_ns(gpu)) / 1e6;
}

double estimate_issue_ms(const Gpu *gpu, double instructions)
{
    return instructions / instructions_per_ns(gpu, gpu->float_gflops) / 1e6;
}

double estimate_path_cycles(const Gpu *gpu, Path path)
{
    return path.slots * gpu->instruction_cycles + path.hits * gpu->hit_cycles +
           path.misses * gpu->miss_cycles;
}

/* Between two measured sizes the time is interpolated; past the last, its rate holds. */
double estimate_transfer_ms(const Gpu *gpu, Direction direction, double bytes)
{
    const TransferTable *table = &gpu->transfers[direction];
    double known_bytes = 0;
    double known_ms = table->latency_ms;
    FOR_EACH (rate, table, rates) {
        double ms = rate->bytes / rate->gb_s / 1e6;
        if (rate->bytes >= bytes)
            return known_ms + (ms - known_ms) * (bytes - known_bytes) / (rate->bytes - known_bytes);
        known_bytes = rate->bytes;
        known_ms = ms;
    }
    return known_bytes > 0 ? known_ms * bytes / known_bytes : known_ms;
}
