#include "warp/footprint.h"

#include <math.h>

/* Fewer lines that two traced groups share tell nothing of the launch. */
#define LEAST_MEETINGS 4.0

/* Of one object in the whole launch. */
typedef struct {
    double read; /* sectors */
    double written;
    double touched;
    double lines;
    double visits;
} Whole;

/* The other groups are taken to touch other lines, unless the traced ones mostly share theirs. No
 * buffer has more to give than its size. */
static Whole whole_of_buffer(const Sample *sample, size_t id)
{
    const Replay *replay = sample->replay;
    const Footprint *traced = &replay->footprints[id];
    double growth = 1 + (replay->scale - 1) * fmin(2 * traced->lone_lines / traced->lines, 1);
    double seen[] = {traced->read, traced->written, traced->touched, traced->lines};
    Use uses[] = {USE_READ, USE_WRITE, USE_ANY, USE_ANY};
    for (size_t i = 0; i < G_N_ELEMENTS(seen); i++) {
        double unit = i < 3 ? sample->gpu->sector_bytes : sample->gpu->line_bytes;
        double usable = ceil((double)buffers_usable_bytes(replay->buffers, id, uses[i]) / unit);
        seen[i] = fmax(seen[i], fmin(round(seen[i] * growth), usable));
    }
    return (Whole){seen[0], seen[1], seen[2], seen[3],
                   fmax(traced->visits * replay->scale, seen[3])};
}

/* Coordinates are not traced, so all pixels are taken to differ until none is left. */
static Whole whole_of_image(const Sample *sample, size_t id, size_t arg)
{
    const Launch *launch = sample->capture->launch;
    const Footprint *traced = &sample->replay->footprints[id];
    double pixel = sample->replay->scale * (double)launch_element_size(launch, arg) /
                   sample->gpu->sector_bytes;
    double all = (double)launch_bytes(launch, arg) / sample->gpu->sector_bytes;
    Whole whole = {fmin(traced->read * pixel, all), fmin(traced->written * pixel, all),
                   fmin((traced->read + traced->written) * pixel, all)};
    whole.lines = whole.visits =
        whole.touched * sample->gpu->sector_bytes / sample->gpu->line_bytes;
    return whole;
}

/* Of the visits to lines that other groups have fetched, the share that comes long after. Groups
 * that run together share freely. Where distant ones meet as often as chance has it, the order is
 * random. */
static double share_in_random_order(const Footprint *traced, const Whole *whole)
{
    double by_chance = traced->visits - whole->lines * (1 - exp(-traced->visits / whole->lines));
    return by_chance < LEAST_MEETINGS ? 0 : fmin(traced->far_visits / by_chance, 1);
}

/* Of the same visits, the share that a unit's cache serves, from a group that ran there before. */
static double share_kept_by_units(const Sample *sample, const Whole *whole)
{
    double units = fmin(sample->gpu->units, (double)capture_group_count(sample->capture));
    return fmin(sample->company.unit_cache_bytes / (whole->lines * sample->gpu->line_bytes), 1) *
           fmax(1 - whole->lines * units / whole->visits, 0);
}

static bool is_to(const Replay *replay, size_t event, size_t id)
{
    const Traffic *traffic = &replay->traffic[event];
    return traffic->requests > 0 && traffic->home == id;
}

/* Each access gets its part of the object's footprint, by what it was the first to touch. */
static void share_out(Sample *sample, size_t id, const Whole *whole, bool is_image)
{
    Replay *replay = sample->replay;
    double fresh[2] = {0};
    for (size_t i = 0; i < replay->script->n_events; i++)
        fresh[replay->script->events[i].writes] +=
            is_to(replay, i, id) ? replay->traffic[i].fresh.sectors : 0;
    double random = is_image ? 0 : share_in_random_order(&replay->footprints[id], whole);
    /* In random order, the cache serves the part of the buffer that it can hold. */
    double lost =
        random * fmax(1 - sample->gpu->cache_bytes / (whole->lines * sample->gpu->line_bytes), 0);
    double kept = share_kept_by_units(sample, whole);
    for (size_t i = 0; i < replay->script->n_events; i++) {
        const Event *event = &replay->script->events[i];
        Traffic *traffic = &replay->traffic[i];
        if (!is_to(replay, i, id))
            continue;
        double moved = event->writes ? whole->written : whole->read;
        double part =
            traffic->fresh.sectors / fmax(fresh[event->writes], 1e-9) * moved / replay->scale;
        double sparseness = random * traffic->fresh.lines / fmax(traffic->fresh.sectors, 1e-9);
        traffic->compulsory =
            (Volume){part, part * fmax(sparseness, whole->lines / whole->touched)};
        if (is_image) {
            traffic->cached = event->writes ? traffic->fresh : traffic->compulsory;
            traffic->waiting = event->reads * traffic->requests *
                               fmin(UNROLLING * part / traffic->fresh.sectors, 1);
            continue;
        }
        /* What all groups together keep in the cache is not lost to any one of them. */
        traffic->evicted = volume_scaled(traffic->evicted, whole->lines * sample->gpu->line_bytes >
                                                               sample->gpu->cache_bytes / 2);
        volume_add(&traffic->evicted, traffic->fresh, lost * (1 - whole->lines / whole->visits));
        if (!event->writes) {
            traffic->cached = volume_scaled(traffic->cached, 1 - kept);
            traffic->waiting *= 1 - kept;
        }
    }
}

/* A block waits for its slowest load, and a batch of trips for the slowest of them. */
static void split_waits(Replay *replay, size_t node)
{
    const Block *block = &replay->script->blocks[node];
    Flow *flow = &replay->flows[node];
    double waiting = 0;
    for (size_t i = block->first_event; i < block->end_event; i++)
        waiting = fmax(waiting, replay->traffic[i].waiting);
    flow->misses = replay->costs.blocks[node].waits * fmin(waiting, flow->batches);
    flow->hits = replay->costs.blocks[node].waits * flow->batches - flow->misses;
}

void footprint_extrapolate(Sample *sample)
{
    Replay *replay = sample->replay;
    const Facts *facts = sample->capture->program->facts;
    double running = sample->company.in_all / (double)capture_group_count(sample->capture);
    sample->busy_bytes = g_new0(double, facts->n_objects);
    for (size_t id = 0; id < facts->n_objects; id++) {
        const Footprint *traced = &replay->footprints[id];
        int arg = facts->objects[id].arg;
        bool is_image = arg >= 0 && sample->capture->launch->signature->args[arg].image;
        if (traced->read + traced->written == 0)
            continue;
        Whole whole = is_image ? whole_of_image(sample, id, arg) : whole_of_buffer(sample, id);
        share_out(sample, id, &whole, is_image);
        double shared = traced->far_visits / fmax(traced->visits, 1);
        sample->busy_bytes[id] = sample->gpu->sector_bytes * whole.touched * fmax(running, shared);
        if (facts->objects[id].space == SPACE_CONSTANT)
            continue;
        sample->buffer_bytes += (double)buffers_usable_bytes(replay->buffers, id, USE_ANY);
        sample->bytes_read += whole.read * sample->gpu->sector_bytes;
        sample->bytes_written += whole.written * sample->gpu->sector_bytes;
        sample->bytes_touched += whole.touched * sample->gpu->sector_bytes;
    }
    for (size_t node = 0; node < replay->script->n_blocks; node++)
        split_waits(replay, node);
}
