#include "warp/workload.h"

#include <math.h>

/* Returns its sectors in the shared cache: stores go through to that, and so do loads of what the
 * group has not seen. */
static double add_traffic(const Event *event, const Traffic *traffic, double scale,
                          Workload *workload)
{
    if (event->kind == EVENT_IMAGE)
        workload->pixels += scale * traffic->requests;
    else if (event->space == SPACE_LOCAL)
        workload->local_passes += scale * traffic->passes;
    else if (event->space == SPACE_CONSTANT)
        workload->cache_lines += scale * traffic->conflicts;
    workload->cache_lines += scale * traffic->lines;
    return scale *
           (event->writes && !event_is_private(event) ? traffic->sectors : traffic->fetched);
}

double workload_event_ms(const Sample *sample, size_t event)
{
    const Replay *replay = sample->replay;
    double sector_bytes = sample->gpu->sector_bytes;
    Workload access = {0};
    access.cache_bytes =
        sector_bytes * add_traffic(&replay->script->events[event], &replay->traffic[event],
                                   replay->scale, &access);
    access.memory_bytes =
        fmin(replay->scale * replay->traffic[event].fetched * sector_bytes, sample->bytes_touched);
    return estimate_access_ms(sample->gpu, &access);
}

/* Atomics on one sector take turns, whichever warp they come from. */
static double turns_on_one_sector(const Replay *replay, size_t index)
{
    const Event *event = &replay->script->events[index];
    const Traffic *traffic = &replay->traffic[index];
    if (!event->reads || !event->writes || traffic->sectors <= 0 || event_is_private(event))
        return 0;
    /* Where the traced groups share their sectors, the others will too. */
    bool is_shared = traffic->fetched >= 2 * traffic->first_uses;
    double sectors = traffic->first_uses * (is_shared ? 1 : replay->scale);
    return replay->scale * (traffic->sectors - traffic->requests + traffic->passes) /
           fmax(sectors, 1);
}

Scenario scenario_of(const Sample *sample, const Occupancy *occupancy)
{
    const Replay *replay = sample->replay;
    const Script *script = replay->script;
    Scenario scenario = {sample,
                         g_memdup2(replay->traffic, (script->n_events + 1) * sizeof(Traffic)),
                         g_memdup2(replay->costs.events, script->n_events * sizeof(EventCost)),
                         g_new(double, script->n_events + 1),
                         g_memdup2(replay->flows, script->n_blocks * sizeof(Flow)),
                         (double)capture_group_count(sample->capture),
                         fmax(occupancy->groups_per_unit, 1),
                         .issue_factor = 1,
                         .path_factor = 1,
                         .miss_factor = 1};
    scenario.resident_items =
        (double)capture_group_size(sample->capture) *
        fmin(scenario.resident_groups, ceil(scenario.groups / sample->gpu->units));
    for (size_t i = 0; i < script->n_events; i++)
        scenario.turns[i] = turns_on_one_sector(replay, i);
    return scenario;
}

void scenario_clear(Scenario *scenario)
{
    g_free(scenario->traffic);
    g_free(scenario->costs);
    g_free(scenario->turns);
    g_free(scenario->flows);
}

static void add_events(const Scenario *scenario, Workload *workload)
{
    const Replay *replay = scenario->sample->replay;
    double instructions = 0;
    double cache_sectors = 0;
    for (size_t node = 0; node < replay->script->n_blocks; node++) {
        const Block *block = &replay->script->blocks[node];
        double runs = replay->scale * scenario->flows[node].runs * scenario->issue_factor;
        for (size_t i = block->first_event; i < block->end_event; i++) {
            instructions += runs * scenario->costs[i].slots;
            workload->floats += runs * scenario->costs[i].floats;
            workload->doubles += runs * scenario->costs[i].doubles;
            workload->atomic_turns = fmax(workload->atomic_turns, scenario->turns[i]);
            cache_sectors += add_traffic(&replay->script->events[i], &scenario->traffic[i],
                                         replay->scale, workload);
        }
    }
    workload->others = instructions - workload->floats;
    workload->cache_bytes = cache_sectors * replay->gpu->sector_bytes;
}

static double global_sectors(const Script *script, const Traffic *traffic)
{
    double sectors = 0;
    for (size_t i = 0; i < script->n_events; i++)
        sectors += script->events[i].space == SPACE_GLOBAL ? traffic[i].sectors : 0;
    return sectors;
}

/* What fits is in the shared cache already, from the transfer or the launch before. After an edit,
 * no more can move than is still asked for. */
static void add_footprint(const Scenario *scenario, Workload *workload)
{
    const Sample *sample = scenario->sample;
    const Replay *replay = sample->replay;
    double to_bytes = replay->scale * sample->gpu->sector_bytes;
    double moved = sample->bytes_read + sample->bytes_written;
    double unused = fmax(to_bytes * global_sectors(replay->script, replay->traffic) - moved, 0);
    double spared = to_bytes * (global_sectors(replay->script, replay->traffic) -
                                global_sectors(replay->script, scenario->traffic));
    double share = moved > 0 ? 1 - CLAMP(spared - unused, 0, moved) / moved : 1;
    if (share * sample->bytes_touched > sample->gpu->cache_bytes / 2)
        workload->memory_bytes = share * moved;
}

/* Each cache holds what it can of the resident work-items' private arrays, and passes on the rest
 * of their accesses. */
static void add_private_arrays(const Scenario *scenario, Workload *workload)
{
    const Gpu *gpu = scenario->sample->gpu;
    const Replay *replay = scenario->sample->replay;
    const Program *program = scenario->sample->capture->program;
    g_autofree bool *is_counted = g_new0(bool, program->facts->n_objects + 1);
    double asked_bytes = 0;
    double held_bytes = 0;
    for (size_t i = 0; i < replay->script->n_events; i++) {
        const Traffic *traffic = &scenario->traffic[i];
        if (!event_is_private(&replay->script->events[i]) || traffic->sectors <= 0)
            continue;
        asked_bytes += replay->scale * traffic->sectors * gpu->sector_bytes;
        size_t object = traffic_object(traffic);
        if (!is_counted[object])
            held_bytes +=
                scenario->resident_items *
                (double)program_object_extent(program, scenario->sample->capture->launch, object);
        is_counted[object] = true;
    }
    if (held_bytes == 0)
        return;
    double passed_on = fmax(1 - gpu->unit_local_bytes / held_bytes, 0);
    double busy_units = fmin(gpu->units, scenario->groups);
    workload->cache_bytes += asked_bytes * passed_on;
    workload->memory_bytes +=
        asked_bytes * fmin(passed_on, fmax(1 - gpu->cache_bytes / 2 / held_bytes / busy_units, 0));
}

Path workload_all_paths(const Replay *replay, const Flow *flows, const EventCost *costs)
{
    Path all = {0};
    for (size_t node = 0; node < replay->script->n_blocks; node++) {
        const Block *block = &replay->script->blocks[node];
        for (size_t i = block->first_event; i < block->end_event; i++)
            all.slots += flows[node].runs * costs[i].slots;
        all.hits += flows[node].hits;
        all.misses += flows[node].misses;
    }
    return all;
}

static double ratio_of(double part, double whole)
{
    return whole > 0 ? part / whole : 1;
}

/* A warp runs one instruction after another, however idle the GPU is, and only so many fit. An edit
 * shortens each warp's path as it does that of all. */
static void add_path(const Scenario *scenario, Workload *workload)
{
    const Replay *replay = scenario->sample->replay;
    const Gpu *gpu = replay->gpu;
    double rounds = workload->groups / (gpu->units * scenario->resident_groups);
    double mean_cycles = estimate_path_cycles(gpu, replay->path_sum) / (double)replay->groups;
    bool is_one = rounds * mean_cycles < estimate_path_cycles(gpu, replay->path_longest);
    Path path = is_one ? replay->path_longest : replay->path_sum;
    Path before = workload_all_paths(replay, replay->flows, replay->costs.events);
    Path after = workload_all_paths(replay, scenario->flows, scenario->costs);
    double factor = scenario->path_factor;
    workload->is_slowest_warp = is_one;
    workload->path = (Path){
        factor * path.slots * ratio_of(after.slots, before.slots) * scenario->issue_factor,
        factor * path.hits * ratio_of(after.hits, before.hits),
        factor * path.misses * ratio_of(after.misses, before.misses) * scenario->miss_factor};
    workload->path_repeats = is_one ? 1 : rounds / (double)replay->groups;
}

Workload workload_of(const Scenario *scenario)
{
    Workload workload = {.groups = scenario->groups, .local_passes = scenario->local_passes};
    add_events(scenario, &workload);
    add_footprint(scenario, &workload);
    add_private_arrays(scenario, &workload);
    add_path(scenario, &workload);
    return workload;
}
