#include "warp/estimate.h"

#include <math.h>

/* A part that takes this share of a launch, which is this much longer than an empty one. */
#define PLAIN_SHARE 0.9
#define PLAIN_LAUNCHES 5
#define IDLE_LAUNCHES 1.5
/* How far the true time can lie below and above the estimate. */
static const double narrow_range[] = {0.8, 1.3};
static const double usual_range[] = {0.65, 1.85};
static const double doubtful_range[] = {0.35, 4.2};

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

/* A line costs `sparse_ns` with one sector, and its bytes at `gb_s` with all. */
static double volume_ns(const Gpu *gpu, Volume volume, double sparse_ns, double gb_s)
{
    double per_line = gpu->line_bytes / gpu->sector_bytes;
    double lines = fmin(volume.lines, volume.sectors);
    double filled = per_line > 1 ? (volume.sectors - lines) / (per_line - 1) : lines;
    return fmax(lines - filled, 0) * sparse_ns + filled * gpu->line_bytes / gb_s;
}

static double memory_gb_s(const Gpu *gpu)
{
    return gpu->global_gb_s * gpu->memory_share;
}

static double memory_ns(const Gpu *gpu, const Workload *workload)
{
    return volume_ns(gpu, workload->memory_loads, gpu->scattered_ns, memory_gb_s(gpu)) +
           volume_ns(gpu, workload->memory_stores, gpu->scattered_store_ns, memory_gb_s(gpu));
}

static double shared_cache_ns(const Gpu *gpu, const Workload *workload)
{
    return volume_ns(gpu, workload->cache_loads, gpu->request_ns, gpu->cache_gb_s) +
           volume_ns(gpu, workload->cache_stores, gpu->store_request_ns, gpu->cache_store_gb_s);
}

/* Its rate is what this mix of loads and stores, and of full and sparse lines, gets. */
static Part bytes_part(const Gpu *gpu, Volume loads, Volume stores, double ns)
{
    double bytes = (loads.sectors + stores.sectors) * gpu->sector_bytes;
    return part(RESOURCE_GLOBAL, bytes, bytes / ns);
}

static void find_parts(const Gpu *gpu, const Workload *workload, Part *parts)
{
    /* A work-group stays on one unit, so the unit with the most of them ends last. */
    double used =
        fmax(workload->groups, 1) / (gpu->units * ceil(fmax(workload->groups, 1) / gpu->units));
    double issued = used * instructions_per_ns(gpu, gpu->float_gflops);
    double cycles = used * unit_cycles_per_ns(gpu);
    parts[PART_ISSUE] = part(RESOURCE_COMPUTE, workload->floats + workload->others, issued);
    parts[PART_INTEGERS] = part(RESOURCE_COMPUTE, workload->integers, issued / gpu->other_cost);
    parts[PART_DOUBLES] = part(RESOURCE_COMPUTE, workload->doubles,
                               used * instructions_per_ns(gpu, gpu->double_gflops));
    parts[PART_SPECIAL] = part(RESOURCE_COMPUTE, workload->specials, cycles / gpu->special_cycles);
    parts[PART_MEMORY] =
        bytes_part(gpu, workload->memory_loads, workload->memory_stores, memory_ns(gpu, workload));
    parts[PART_SHARED_CACHE] = bytes_part(gpu, workload->cache_loads, workload->cache_stores,
                                          shared_cache_ns(gpu, workload) / used);
    parts[PART_UNIT_CACHE] =
        part(RESOURCE_GLOBAL, workload->cache_passes, used * passes_per_ns(gpu));
    parts[PART_CONSTANT] =
        part(RESOURCE_GLOBAL, workload->constant_turns, used * passes_per_ns(gpu));
    parts[PART_IMAGES] = part(RESOURCE_GLOBAL, workload->pixels, cycles / gpu->pixel_cycles);
    parts[PART_ATOMICS] = part(RESOURCE_GLOBAL, workload->turns, 1 / gpu->atomic_ns);
    parts[PART_BANKS] = part(RESOURCE_LOCAL, workload->local_passes, used * passes_per_ns(gpu));
    double round =
        gpu->group_cycles + estimate_path_cycles(gpu, workload->path, workload->far_share);
    parts[PART_PATH] =
        part(RESOURCE_LATENCY, workload->path_repeats * round, gpu->clock_mhz / 1000);
    parts[PART_GROUPS] = part(RESOURCE_DISPATCH, workload->groups, 1 / gpu->group_ns);
}

/* Starting work-groups overlaps with all else. The units' caches have the banks of local memory, so
 * their passes add up. */
static double combined_ms(const Estimate *estimate)
{
    const Part *parts = estimate->parts;
    double global_ms = 0;
    for (PartKind kind = 0; kind < N_PARTS; kind++)
        if (parts[kind].resource == RESOURCE_GLOBAL && kind != PART_UNIT_CACHE)
            global_ms = fmax(global_ms, parts[kind].ms);
    double terms[] = {estimate->busy_ms[RESOURCE_COMPUTE], global_ms,
                      parts[PART_BANKS].ms + parts[PART_UNIT_CACHE].ms,
                      estimate->busy_ms[RESOURCE_LATENCY]};
    double cubes = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(terms); i++)
        cubes += pow(terms[i], 3);
    return fmax(cbrt(cubes), estimate->busy_ms[RESOURCE_DISPATCH]);
}

/* How writes queue depends on the very addresses. What only moves data or starts groups is sure. */
static const double *range_of(const Estimate *estimate)
{
    const Part *parts = estimate->parts;
    double busy_ms = estimate->device_ms - estimate->launch_ms;
    if (estimate->workload.is_doubtful || parts[PART_ATOMICS].ms >= busy_ms / 2)
        return doubtful_range;
    bool is_plain = fmax(parts[PART_MEMORY].ms, parts[PART_GROUPS].ms) >= PLAIN_SHARE * busy_ms;
    return is_plain && busy_ms >= PLAIN_LAUNCHES * estimate->launch_ms ? narrow_range : usual_range;
}

Estimate estimate_launch(const Gpu *gpu, const Workload *workload)
{
    Estimate estimate = {*workload, .launch_ms = gpu->launch_us / 1000};
    find_parts(gpu, workload, estimate.parts);
    for (const Part *at = estimate.parts; at < estimate.parts + N_PARTS; at++)
        estimate.busy_ms[at->resource] = fmax(estimate.busy_ms[at->resource], at->ms);
    for (Resource resource = 0; resource < N_RESOURCES; resource++)
        if (estimate.busy_ms[resource] > estimate.busy_ms[estimate.longest])
            estimate.longest = resource;
    double longest_ms = estimate.busy_ms[estimate.longest];
    estimate.overlap_ms = fmax(combined_ms(&estimate) - longest_ms, 0);
    estimate.device_ms = estimate.launch_ms + longest_ms + estimate.overlap_ms;
    const double *range = range_of(&estimate);
    estimate.range_ms[0] = estimate.device_ms * range[0];
    /* A launch that follows no transfer finds the GPU idle, and takes some microseconds more. */
    estimate.range_ms[1] = estimate.device_ms * range[1] + IDLE_LAUNCHES * estimate.launch_ms;
    return estimate;
}

double estimate_access_ms(const Gpu *gpu, const Workload *access)
{
    double unit_ns = (access->cache_passes + access->local_passes + access->constant_turns) /
                         passes_per_ns(gpu) +
                     access->pixels * gpu->pixel_cycles / unit_cycles_per_ns(gpu);
    return fmax(unit_ns, fmax(shared_cache_ns(gpu, access), memory_ns(gpu, access))) / 1e6;
}

double estimate_issue_ms(const Gpu *gpu, double instructions)
{
    return instructions / instructions_per_ns(gpu, gpu->float_gflops) / 1e6;
}

double estimate_path_cycles(const Gpu *gpu, Path path, double far_share)
{
    double miss_cycles = far_share * gpu->miss_cycles + (1 - far_share) * gpu->shared_hit_cycles;
    return path.steps * gpu->instruction_cycles + path.local_loads * gpu->local_cycles +
           path.barriers * gpu->barrier_cycles + path.hits * gpu->hit_cycles +
           path.misses * miss_cycles;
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
