#include "warp/flaws.h"

#include <math.h>

/* Passes of an atomic in local memory, where some lanes still meet. */
#define LOCAL_ATOMIC_PASSES 2.0
/* Of a warp's lanes. */
#define LONELY 0.125
#define USUAL_GROUP_SIZE 256.0

static void limit_volume(Volume *volume, const Gpu *gpu, double sectors)
{
    volume->sectors = fmin(volume->sectors, sectors);
    volume->lines = fmin(volume->lines, volume->sectors * gpu->sector_bytes / gpu->line_bytes);
}

/* The same bytes, side by side. */
static void ask_for(Scenario *scenario, Traffic *traffic, double sectors)
{
    const Gpu *gpu = scenario->sample->gpu;
    traffic->sectors = fmin(traffic->sectors, sectors);
    traffic->unit_passes =
        fmin(traffic->unit_passes, sectors * gpu->sector_bytes / gpu->line_bytes);
    limit_volume(&traffic->cached, gpu, sectors);
    limit_volume(&traffic->compulsory, gpu, sectors);
    traffic->evicted = (Volume){0};
}

static void coalesce(const Flaw *flaw, Scenario *scenario)
{
    Traffic *traffic = &scenario->traffic[flaw->event];
    ask_for(scenario, traffic, traffic->ideal);
    traffic->unit_passes = fmax(traffic->unit_passes, traffic->requests);
}

static void stage_in_local_memory(const Flaw *flaw, Scenario *scenario)
{
    Traffic *traffic = &scenario->traffic[flaw->event];
    Flow *flow = &scenario->flows[flaw->block];
    double words = ceil((double)traffic->example.request.size / scenario->sample->gpu->bank_bytes);
    scenario->local_passes +=
        scenario->sample->replay->scale * fmin(words * traffic->requests, traffic->unit_passes);
    ask_for(scenario, traffic, traffic->fresh.sectors);
    flow->hits += flow->misses / 2;
    flow->misses /= 2;
}

/* Each work-group then visits each sector once. */
static void combine_in_local_memory(const Flaw *flaw, Scenario *scenario)
{
    Traffic *traffic = &scenario->traffic[flaw->event];
    scenario->local_passes +=
        LOCAL_ATOMIC_PASSES * scenario->sample->replay->scale * traffic->requests;
    ask_for(scenario, traffic, traffic->fresh.sectors);
    scenario->turns[flaw->event] *= fmin(traffic->fresh.sectors / traffic->turns, 1);
}

/* With the store gone, the loads of several trips can be under way at once. */
static void keep_in_register(const Flaw *flaw, Scenario *scenario)
{
    const Replay *replay = scenario->sample->replay;
    const Block *block = &replay->script->blocks[flaw->block];
    const Traffic *store = &replay->traffic[flaw->event];
    double left = 1 - store->repeats / store->requests;
    for (size_t i = block->first_event; i < block->end_event; i++)
        if (replay->traffic[i].repeats >= store->repeats &&
            traffic_object(&replay->traffic[i]) == traffic_object(store))
            traffic_scale(&scenario->traffic[i], left);
    Flow *flow = &scenario->flows[flaw->block];
    flow->hits = fmin(flow->hits, replay->flows[flaw->block].hits / UNROLLING);
    flow->misses = fmin(flow->misses, replay->flows[flaw->block].misses / UNROLLING);
}

static void resolve_conflicts(const Flaw *flaw, Scenario *scenario)
{
    Traffic *traffic = &scenario->traffic[flaw->event];
    traffic->unit_passes *= 1 - traffic->conflicts / traffic->passes;
    traffic->passes -= traffic->conflicts;
    traffic->conflicts = 0;
}

static void drop_access(const Flaw *flaw, Scenario *scenario)
{
    traffic_scale(&scenario->traffic[flaw->event], 0);
}

static void use_floats(const Flaw *flaw, Scenario *scenario)
{
    scenario->costs[flaw->event] =
        cost_in_floats(&scenario->sample->replay->script->events[flaw->event]);
}

static void stop_spilling(const Flaw *flaw G_GNUC_UNUSED, Scenario *scenario)
{
    scenario->spill_factor = 0;
}

/* A work-item with four by four results needs each value that it loads four times. */
static void load_once(const Flaw *flaw, Scenario *scenario)
{
    const Script *script = scenario->sample->replay->script;
    const Block *block = &script->blocks[flaw->block];
    for (size_t i = block->first_event; i < block->end_event; i++) {
        EventCost *cost = &scenario->costs[i];
        cost->slots = cost->floats + (cost->slots - cost->floats) / COARSENING;
        cost->integers /= COARSENING;
        if (script->events[i].reads && !script->events[i].writes)
            traffic_scale(&scenario->traffic[i], 1 / COARSENING);
    }
    scenario->miss_factor = 1 / COARSENING;
}

static void fill_lanes(const Flaw *flaw, Scenario *scenario)
{
    const Replay *replay = scenario->sample->replay;
    double all = 0;
    for (size_t node = 0; node < replay->script->n_blocks; node++)
        all += replay->flows[node].runs * replay->costs.blocks[node].slots;
    double lost = replay->flows[flaw->block].lost_slots / replay->gpu->warp_size;
    scenario->issue_factor = fmax(scenario->issue_factor - lost / all, 1 / replay->gpu->warp_size);
}

/* Fewer warps do the same work, each as long as before. */
static void fill_warps(const Flaw *flaw, Scenario *scenario)
{
    const Gpu *gpu = scenario->sample->gpu;
    double size = (double)capture_group_size(scenario->sample->capture);
    double merged = fmax(USUAL_GROUP_SIZE / size, 1);
    scenario->issue_factor *= flaw->share;
    scenario->groups /= merged;
    scenario->resident_groups =
        fmin(scenario->resident_groups, floor(gpu->unit_warps * gpu->warp_size / (size * merged)));
    for (size_t i = 0; i < scenario->sample->replay->script->n_events; i++)
        scenario->traffic[i].unit_passes *= flaw->share;
}

static void fill_units(const Flaw *flaw, Scenario *scenario)
{
    scenario->resident_groups /= flaw->share;
}

static void spread_out(const Flaw *flaw, Scenario *scenario)
{
    scenario->groups /= flaw->share;
    scenario->path_factor *= flaw->share;
}

/* The lanes that were idle in a loop then take their share of it too. */
static void balance_warps(const Flaw *flaw, Scenario *scenario)
{
    const Replay *replay = scenario->sample->replay;
    scenario->path_factor *= flaw->share;
    for (size_t node = 0; node < replay->script->n_blocks; node++) {
        const Block *block = &replay->script->blocks[node];
        double filled = replay->flows[node].lanes / fmax(replay->flows[node].runs, 1e-9) /
                        replay->gpu->warp_size;
        if (!block->in_loop || filled > LONELY)
            continue;
        scenario->flows[node].runs *= flaw->share;
        for (size_t i = block->first_event; i < block->end_event; i++)
            scenario->traffic[i].unit_passes *= flaw->share;
    }
}

static bool loads_globally(const Scenario *scenario, const Block *block)
{
    const Event *events = scenario->sample->replay->script->events;
    for (size_t i = block->first_event; i < block->end_event; i++)
        if (events[i].space == SPACE_GLOBAL && events[i].reads && !events[i].writes)
            return true;
    return false;
}

/* A work-item's loads overlap. `share` is what stays of the blocks without any, such as the tree of
 * a reduction, which each work-group still does just once. */
static void coarsen(const Flaw *flaw, Scenario *scenario)
{
    const Script *script = scenario->sample->replay->script;
    scenario->groups /= COARSENING;
    scenario->path_factor *= COARSENING;
    scenario->miss_factor /= COARSENING;
    for (size_t node = 0; node < script->n_blocks; node++) {
        const Block *block = &script->blocks[node];
        if (loads_globally(scenario, block))
            continue;
        scenario->flows[node].runs *= flaw->share;
        scenario->flows[node].batches *= flaw->share;
        for (size_t i = block->first_event; i < block->end_event; i++) {
            traffic_scale(&scenario->traffic[i], flaw->share);
            scenario->turns[i] *= flaw->share;
        }
    }
}

static const struct {
    const char *name;
    void (*mend)(const Flaw *flaw, Scenario *scenario);
} kinds[N_FLAW_KINDS] = {
    [FLAW_COALESCING] = {"coalescing", coalesce},
    [FLAW_REUSE] = {"reuse", stage_in_local_memory},
    [FLAW_ATOMICS] = {"atomics", combine_in_local_memory},
    [FLAW_ACCUMULATE] = {"accumulate", keep_in_register},
    [FLAW_CONSTANT] = {"constant", resolve_conflicts},
    [FLAW_BANKS] = {"banks", resolve_conflicts},
    [FLAW_PRIVATE] = {"private", drop_access},
    [FLAW_DOUBLES] = {"doubles", use_floats},
    [FLAW_DIVERGENCE] = {"divergence", fill_lanes},
    [FLAW_SPILLS] = {"private", stop_spilling},
    [FLAW_SHARED_LOADS] = {"coarsening", load_once},
    [FLAW_GROUP_SIZE] = {"group size", fill_warps},
    [FLAW_OCCUPANCY] = {"occupancy", fill_units},
    [FLAW_GRID] = {"grid", spread_out},
    [FLAW_BARRIERS] = {"barriers", balance_warps},
    [FLAW_COARSENING] = {"coarsening", coarsen},
};

const char *flaw_name(FlawKind kind)
{
    return kinds[kind].name;
}

void flaw_mend(const Flaw *flaw, Scenario *scenario)
{
    kinds[flaw->kind].mend(flaw, scenario);
}
