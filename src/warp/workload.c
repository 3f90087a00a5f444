#include "warp/workload.h"

#include <math.h>

/* Writes to neighbouring lines queue together, over about so many bytes. */
#define QUEUE_BYTES 300.0
/* A store's turn, against an atomic's. Stores spread over the queues less evenly. */
#define STORE_TURN 0.33
/* Passes through the banks for a warp's wait at a barrier. */
#define BARRIER_PASSES 1.0
/* Data from a transfer or an earlier launch is in the shared cache if it takes up to this share of
 * it, and is gone at three times that. */
#define WARM_SHARE 0.5
/* A group ends with its unluckiest warp. Each doubling of its warps adds so much of a wait for
 * memory. */
#define STRAGGLING 0.12

/* `cold` is the share of the footprint that the shared cache lacks at the start. */
static void add_traffic(const Event *event, const Traffic *traffic, double scale, double cold,
                        Workload *workload)
{
    double *passes = event->kind == EVENT_IMAGE    ? &workload->pixels
                     : event->space == SPACE_LOCAL ? &workload->local_passes
                     : event->space == SPACE_CONSTANT && traffic->home == NO_OBJECT
                         ? &workload->constant_turns
                         : &workload->cache_passes;
    *passes += scale * traffic->unit_passes;
    if (event_is_private(event) && !event->writes)
        return;
    Volume *memory = event->writes ? &workload->memory_stores : &workload->memory_loads;
    volume_add(event->writes ? &workload->cache_stores : &workload->cache_loads, traffic->cached,
               scale);
    volume_add(memory, traffic->compulsory, scale * cold);
    volume_add(memory, traffic->evicted, scale);
}

double workload_event_ms(const Sample *sample, size_t event)
{
    const Replay *replay = sample->replay;
    Workload access = {0};
    add_traffic(&replay->script->events[event], &replay->traffic[event], replay->scale, 1, &access);
    return estimate_access_ms(sample->gpu, &access);
}

/* Writes to one place take turns, whichever warp they come from. */
static double turns_in_one_queue(const Sample *sample, size_t index)
{
    const Event *event = &sample->replay->script->events[index];
    const Traffic *traffic = &sample->replay->traffic[index];
    bool writes_once = !event->reads && traffic->turns <= traffic->compulsory.sectors;
    if (!event->writes || traffic->turns <= 0 || writes_once)
        return 0;
    double queues = sample->busy_bytes[traffic->home] / QUEUE_BYTES;
    return sample->replay->scale * traffic->turns *
           (event->reads ? 1 / fmax(queues, 1) : STORE_TURN / fmax(sqrt(queues / 2), 1));
}

Scenario scenario_of(const Sample *sample)
{
    const Replay *replay = sample->replay;
    const Script *script = replay->script;
    Scenario scenario = {sample,
                         g_memdup2(replay->traffic, (script->n_events + 1) * sizeof(Traffic)),
                         g_memdup2(replay->costs.events, script->n_events * sizeof(EventCost)),
                         g_new(double, script->n_events + 1),
                         g_memdup2(replay->flows, script->n_blocks * sizeof(Flow)),
                         (double)capture_group_count(sample->capture),
                         fmax(sample->occupancy.groups_per_unit, 1),
                         (double)capture_group_size(sample->capture) * sample->company.on_unit,
                         .issue_factor = 1,
                         .path_factor = 1,
                         .spill_factor = 1,
                         .miss_factor = 1};
    for (size_t i = 0; i < script->n_events; i++)
        scenario.turns[i] = turns_in_one_queue(sample, i);
    return scenario;
}

void scenario_clear(Scenario *scenario)
{
    g_free(scenario->traffic);
    g_free(scenario->costs);
    g_free(scenario->turns);
    g_free(scenario->flows);
}

static double cold_share(const Sample *sample)
{
    double filled = sample->buffer_bytes / fmax(sample->gpu->cache_bytes, 1);
    return CLAMP((filled - WARM_SHARE) / (2 * WARM_SHARE), 0, 1);
}

static void add_events(const Scenario *scenario, Workload *workload)
{
    const Replay *replay = scenario->sample->replay;
    double cold = cold_share(scenario->sample);
    double instructions = 0;
    g_autofree double *turns =
        g_new0(double, scenario->sample->capture->program->facts->n_objects + 1);
    for (size_t node = 0; node < replay->script->n_blocks; node++) {
        const Block *block = &replay->script->blocks[node];
        double runs = replay->scale * scenario->flows[node].runs * scenario->issue_factor;
        workload->local_passes += BARRIER_PASSES * runs * replay->costs.blocks[node].barriers;
        for (size_t i = block->first_event; i < block->end_event; i++) {
            instructions += runs * scenario->costs[i].slots -
                            replay->scale * scenario->traffic[i].reloads * scenario->issue_factor;
            workload->floats += runs * scenario->costs[i].floats;
            workload->integers += runs * scenario->costs[i].integers;
            workload->doubles += runs * scenario->costs[i].doubles;
            workload->specials += runs * scenario->costs[i].specials;
            double *queued = &turns[scenario->traffic[i].home];
            if ((*queued += scenario->turns[i]) > workload->turns) {
                workload->turns = *queued;
                workload->are_stores = !replay->script->events[i].reads;
            }
            add_traffic(&replay->script->events[i], &scenario->traffic[i], replay->scale, cold,
                        workload);
        }
    }
    workload->others = fmax(instructions - workload->floats, 0);
}

/* Of the requests for spilled values, half are stores. */
static double spill_requests(const Scenario *scenario)
{
    const Sample *sample = scenario->sample;
    const Replay *replay = sample->replay;
    double requests = 0;
    for (size_t node = 0; sample->resources.spill_bytes > 0 && node < replay->script->n_blocks;
         node++)
        requests += scenario->flows[node].runs * replay->costs.blocks[node].slots *
                    resources_spilled_share(&sample->resources, replay->script,
                                            &replay->script->blocks[node]);
    return requests * replay->scale * scenario->spill_factor;
}

/* Each cache holds what it can of the resident work-items' private arrays and spills, and passes on
 * the rest of their accesses. Stores always reach the shared cache. */
static void add_private_memory(const Scenario *scenario, Workload *workload)
{
    const Sample *sample = scenario->sample;
    const Gpu *gpu = sample->gpu;
    const Replay *replay = sample->replay;
    const Program *program = sample->capture->program;
    double spills = spill_requests(scenario);
    double row_bytes = gpu->warp_size * gpu->bank_bytes;
    Volume loads = volume_scaled(
        (Volume){row_bytes / gpu->sector_bytes, row_bytes / gpu->line_bytes}, spills / 2);
    Volume stores = loads;
    workload->others += spills;
    workload->cache_passes += spills;
    volume_add(&workload->cache_stores, stores, 1);
    double item_bytes = sample->resources.spill_bytes * scenario->spill_factor;
    g_autofree bool *is_counted = g_new0(bool, program->facts->n_objects + 1);
    for (size_t i = 0; i < replay->script->n_events; i++) {
        const Traffic *traffic = &scenario->traffic[i];
        if (!event_is_private(&replay->script->events[i]) || traffic->sectors <= 0)
            continue;
        volume_add(replay->script->events[i].writes ? &stores : &loads, traffic->cached,
                   replay->scale);
        size_t object = traffic_object(traffic);
        if (!is_counted[object])
            item_bytes += (double)program_object_extent(program, sample->capture->launch, object);
        is_counted[object] = true;
    }
    if (item_bytes == 0)
        return;
    double held_bytes = scenario->resident_items * item_bytes;
    double passed_on = fmax(1 - sample->company.unit_cache_bytes / held_bytes, 0);
    double lost = fmax(1 - gpu->cache_bytes / held_bytes / fmin(gpu->units, scenario->groups), 0);
    /* Warps run in bursts, so a load finds more than its even share. */
    volume_add(&workload->cache_loads, loads, pow(passed_on, 2));
    volume_add(&workload->memory_loads, loads, pow(fmin(passed_on, lost), 2));
    volume_add(&workload->memory_stores, stores, lost);
}

Path workload_all_paths(const Replay *replay, const Flow *flows, const EventCost *costs)
{
    Path all = {0};
    for (size_t node = 0; node < replay->script->n_blocks; node++) {
        const Block *block = &replay->script->blocks[node];
        const BlockCost *cost = &replay->costs.blocks[node];
        for (size_t i = block->first_event; i < block->end_event; i++)
            all.steps += flows[node].runs * cost_steps(&costs[i]);
        all.local_loads += flows[node].batches * cost->local_waits;
        all.barriers += flows[node].runs * cost->barriers;
        all.hits += flows[node].hits;
        all.misses += flows[node].misses;
    }
    return all;
}

static double ratio_of(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

/* A warp runs one instruction after another, however idle the GPU is, and only so many fit. An edit
 * shortens each warp's path as it does that of all. */
static void add_path(const Scenario *scenario, Workload *workload)
{
    const Replay *replay = scenario->sample->replay;
    const Gpu *gpu = replay->gpu;
    double rounds = ceil(workload->groups / (gpu->units * scenario->resident_groups) - 1e-9);
    Path mean = {0};
    path_add(&mean, replay->path_sum, 1 / (double)replay->groups);
    bool is_one = rounds * estimate_path_cycles(gpu, mean, 0) <
                  estimate_path_cycles(gpu, replay->path_longest, 0);
    Path path = is_one ? replay->path_longest : mean;
    Path before = workload_all_paths(replay, replay->flows, replay->costs.events);
    Path after = workload_all_paths(replay, scenario->flows, scenario->costs);
    double loads = ratio_of(path.misses, before.hits + before.misses);
    Path edited = {path.steps * ratio_of(after.steps, before.steps) * scenario->issue_factor,
                   path.local_loads * ratio_of(after.local_loads, before.local_loads),
                   path.barriers * ratio_of(after.barriers, before.barriers), loads * after.hits,
                   loads * after.misses * scenario->miss_factor};
    path_add(&workload->path, edited, scenario->path_factor);
    workload->path.misses += fmin(workload->path.misses, 1) * STRAGGLING *
                             log2(scenario->sample->occupancy.warps_per_group);
    workload->is_slowest_warp = is_one;
    workload->path_repeats = is_one ? 1 : rounds;
    /* One lane that goes to memory holds up its warp. */
    workload->far_share =
        fmin(2 * ratio_of(workload->memory_loads.lines, workload->cache_loads.lines), 1);
}

Workload workload_of(const Scenario *scenario)
{
    const Sample *sample = scenario->sample;
    Workload workload = {.groups = scenario->groups, .local_passes = scenario->local_passes};
    add_events(scenario, &workload);
    add_private_memory(scenario, &workload);
    add_path(scenario, &workload);
    workload.is_doubtful = sample->replay->misses_loops || sample->capture->program->facts->polls;
    return workload;
}
