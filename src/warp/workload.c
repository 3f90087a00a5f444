#include "warp/workload.h"

#include <math.h>

/* Returns its sectors in the shared cache: stores go through to that, and so do loads of what the
 * group has not seen. */
static double add_traffic(const Replay *replay, size_t index, Workload *workload)
{
    const Event *event = &replay->script->events[index];
    const Traffic *traffic = &replay->traffic[index];
    double scale = replay->scale;
    if (event->kind == EVENT_IMAGE)
        workload->pixels += scale * traffic->requests;
    else if (event->space == SPACE_LOCAL)
        workload->local_passes += scale * traffic->passes;
    else if (event->space == SPACE_CONSTANT)
        workload->cache_lines += scale * traffic->conflicts;
    workload->cache_lines += scale * traffic->lines;
    return scale * (event->writes ? traffic->sectors : traffic->fetched);
}

double workload_event_ms(const Sample *sample, size_t event)
{
    const Replay *replay = sample->replay;
    double sector_bytes = sample->gpu->sector_bytes;
    Workload access = {0};
    access.cache_bytes = add_traffic(replay, event, &access) * sector_bytes;
    access.memory_bytes =
        fmin(replay->scale * replay->traffic[event].fetched * sector_bytes, sample->bytes_touched);
    return estimate_access_ms(sample->gpu, &access);
}

static void add_events(const Replay *replay, Workload *workload)
{
    double instructions = 0;
    double cache_sectors = 0;
    for (size_t node = 0; node < replay->script->n_blocks; node++) {
        const Block *block = &replay->script->blocks[node];
        double runs = replay->scale * replay->flows[node].runs;
        for (size_t i = block->first_event; i < block->end_event; i++) {
            instructions += runs * replay->costs.events[i].slots;
            workload->floats += runs * replay->costs.events[i].floats;
            workload->doubles += runs * replay->costs.events[i].doubles;
            cache_sectors += add_traffic(replay, i, workload);
        }
    }
    workload->others = instructions - workload->floats;
    workload->cache_bytes = cache_sectors * replay->gpu->sector_bytes;
}

/* Atomics on one sector take turns, whichever warp they come from. */
static double turns_on_busiest_sector(const Replay *replay)
{
    double most = 0;
    for (size_t i = 0; i < replay->script->n_events; i++) {
        const Event *event = &replay->script->events[i];
        const Traffic *traffic = &replay->traffic[i];
        if (!event->reads || !event->writes || traffic->sectors <= 0)
            continue;
        /* Where the traced groups share their sectors, the others will too. */
        bool is_shared = traffic->fetched >= 2 * traffic->first_uses;
        double sectors = traffic->first_uses * (is_shared ? 1 : replay->scale);
        double turns = replay->scale * (traffic->sectors - traffic->requests + traffic->passes);
        most = fmax(most, turns / fmax(sectors, 1));
    }
    return most;
}

/* A warp runs one instruction after another, however idle the GPU is, and only so many fit. */
static void add_path(const Replay *replay, const Occupancy *occupancy, Workload *workload)
{
    const Gpu *gpu = replay->gpu;
    double rounds = workload->groups / (gpu->units * fmax(occupancy->groups_per_unit, 1));
    double mean_cycles = estimate_path_cycles(gpu, replay->path_sum) / (double)replay->groups;
    bool is_one = rounds * mean_cycles < estimate_path_cycles(gpu, replay->path_longest);
    workload->is_slowest_warp = is_one;
    workload->path = is_one ? replay->path_longest : replay->path_sum;
    workload->path_repeats = is_one ? 1 : rounds / (double)replay->groups;
}

Workload workload_of_launch(const Sample *sample, const Occupancy *occupancy)
{
    Workload workload = {.atomic_turns = turns_on_busiest_sector(sample->replay),
                         .groups = (double)capture_group_count(sample->capture)};
    add_events(sample->replay, &workload);
    /* What fits is in the shared cache already, from the transfer or the launch before. */
    if (sample->bytes_touched > sample->gpu->cache_bytes / 2)
        workload.memory_bytes = sample->bytes_read + sample->bytes_written;
    add_path(sample->replay, occupancy, &workload);
    return workload;
}
