#include "warp/replay.h"

#include <math.h>

/* A longer copy is followed this far, and the rest taken to go on alike. */
#define MAX_COPY_STEPS 256

/* A loop runs far more often than its traces suggest, from so many times as often and so many more.
 */
#define UNSEEN_FACTOR 1.25
#define UNSEEN_RUNS 100
/* For each address, where the lanes ask constant memory for several. */
#define CONSTANT_PASSES 2
/* Loaded values that a compiler keeps in registers. */
#define RECENT_LOADS 64
/* The pixels whose requests `Gpu.pixel_cycles` is for, and those below which none is cheaper. */
#define WIDEST_PIXEL 16.0
#define CHEAPEST_PIXEL 5.0

typedef struct {
    Replay *replay;
    const Capture *capture;
    size_t n_objects;
    uint64_t group_size;
    size_t first_item;
    Tape tapes[MAX_WARP];
    double item_slots[MAX_WARP];
    Path path;
    double slots;  /* so far */
    uint32_t time; /* counts the runs of blocks, but a batch of trips as one */
    size_t last_nodes[2];
    unsigned trips;                /* of the current batch */
    bool is_unrolled_whole;        /* the current block */
    uint64_t recent[RECENT_LOADS]; /* digests of loads in such blocks, since memory last changed */
    unsigned n_recent;
    bool reloads;         /* the current request */
    uint64_t stored_line; /* from 1: where the last store went, if to one line */
    uint32_t stored_time;
    bool is_broken;
} Warp;

Replay *replay_new(const Gpu *gpu, const Capture *capture, Company company)
{
    Replay *replay = g_new0(Replay, 1);
    *replay = (Replay){gpu,
                       capture->script,
                       costs_of(capture->script),
                       buffers_new(capture->program, capture->launch),
                       g_new0(Traffic, capture->script->n_events + 1),
                       g_new0(Flow, capture->script->n_blocks),
                       g_new0(Footprint, capture->program->facts->n_objects)};
    replay->locality =
        locality_new(gpu, capture->script, company, replay->traffic, replay->footprints);
    return replay;
}

void replay_free(Replay *replay)
{
    if (!replay)
        return;
    costs_clear(&replay->costs);
    buffers_free(replay->buffers);
    g_free(replay->traffic);
    g_free(replay->flows);
    g_free(replay->footprints);
    locality_free(replay->locality);
    g_free(replay);
}

static size_t first_object(const Request *request)
{
    return address_object(request->addresses[__builtin_ctzll(request->lanes)]);
}

/* Only a variable has a fixed place, which constant memory needs. */
static bool is_variable(const Warp *warp, const Request *request)
{
    int arg = warp->capture->program->facts->objects[first_object(request)].arg;
    return arg < 0 || warp->capture->launch->signature->args[arg].origin == ARG_OF_VARIABLE;
}

/* A unit's cache looks several lines up at once, and has banks as local memory does. */
static double passes_through_cache(const Gpu *gpu, const Request *request, const Coalescing *found)
{
    double pass_cycles =
        gpu->units * gpu->clock_mhz / 1000 * gpu->banks * gpu->bank_bytes / gpu->local_gb_s;
    double passes = found->lines == 1 ? 1 : request_bank(gpu, request, false).passes;
    return fmax(passes, found->lines * gpu->line_cycles / pass_cycles);
}

/* A warp's stores to one line, one after the other, leave its unit as one. */
static unsigned store_turns(Warp *warp, const Coalescing *found)
{
    uint64_t line = found->sectors[0] / (uint64_t)warp->replay->gpu->line_bytes + 1;
    bool is_merged =
        found->lines == 1 && line == warp->stored_line && warp->time == warp->stored_time;
    warp->stored_line = found->lines == 1 ? line : 0;
    warp->stored_time = warp->time;
    return is_merged ? 0 : found->lines;
}

static double send_to_cache(Warp *warp, const Event *event, CostedRequest *costed, Traffic *traffic,
                            double weight)
{
    Replay *replay = warp->replay;
    Request located = costed->request;
    FOR_LANES (lane, located.lanes)
        located.addresses[lane] = buffers_locate(replay->buffers, located.addresses[lane]);
    Coalescing found;
    request_coalesce(replay->gpu, &located, &found);
    bool is_constant = event->space == SPACE_CONSTANT;
    if (is_constant) {
        traffic->passes += weight * found.addresses;
        traffic->conflicts += weight * (found.addresses - 1);
    }
    if (is_constant && is_variable(warp, &costed->request)) {
        traffic->unit_passes +=
            weight * (found.addresses > 1 ? CONSTANT_PASSES * found.addresses : 0);
        return found.addresses;
    }
    traffic->home = first_object(&located);
    if (!warp->reloads) {
        traffic->unit_passes += weight * passes_through_cache(replay->gpu, &located, &found);
        locality_add(replay->locality, event - replay->script->events, warp->time, &found, weight);
    }
    if (is_constant)
        return found.addresses;
    bool is_combined = event->is_combined && found.addresses == 1;
    costed->sectors = found.n_sectors;
    costed->ideal_sectors = found.ideal;
    traffic->sectors += weight * found.n_sectors;
    traffic->ideal += weight * found.ideal;
    traffic->passes += weight * (is_combined ? 1 : found.crowd);
    traffic->turns += weight * (!event->reads ? store_turns(warp, &found)
                                : is_combined ? 1
                                              : found.turns);
    return found.n_sectors - found.ideal + 1;
}

/* Once a loop is unrolled whole, a compiler sees that it loads what it has loaded before. */
static bool is_reload(Warp *warp, const Event *event, const Request *request)
{
    warp->n_recent = event->writes && !event_is_private(event) ? 0 : warp->n_recent;
    if (event->writes || event_is_private(event) || !warp->is_unrolled_whole)
        return false;
    uint64_t digest = request->lanes;
    FOR_LANES (lane, request->lanes)
        digest = digest * 0x9e3779b97f4a7c15 + request->addresses[lane];
    for (unsigned i = 0; i < warp->n_recent; i++)
        if (warp->recent[i] == digest)
            return true;
    if (warp->n_recent < RECENT_LOADS)
        warp->recent[warp->n_recent++] = digest;
    return false;
}

static double send_to_banks(Warp *warp, const Event *event, CostedRequest *costed, Traffic *traffic,
                            double weight)
{
    const Request *request = &costed->request;
    Banking banking = request_bank(warp->replay->gpu, request,
                                   event->reads && event->writes && !event->is_combined);
    traffic->passes += weight * banking.passes;
    traffic->conflicts += weight * banking.conflicts;
    traffic->displaced += weight * banking.displaced;
    costed->conflicts = banking.conflicts;
    traffic->unit_passes += warp->reloads ? 0 : weight * banking.passes;
    return banking.conflicts + 1;
}

/* A GPU lays the lanes' private arrays out word by word, so that one index is one cache line. */
static double send_interleaved(const Gpu *gpu, const Request *request, Traffic *traffic,
                               double weight)
{
    uint64_t word = (uint64_t)gpu->bank_bytes;
    Request spread = {request->lanes, word};
    FOR_LANES (lane, request->lanes)
        spread.addresses[lane] =
            ((uint64_t)address_offset(request->addresses[lane]) / word * (uint64_t)gpu->warp_size +
             lane) *
            word;
    Coalescing found;
    request_coalesce(gpu, &spread, &found);
    double words = ceil((double)request->size / (double)word);
    traffic->sectors += weight * words * found.n_sectors;
    traffic->unit_passes += weight * words * passes_through_cache(gpu, &spread, &found);
    volume_add(&traffic->cached, (Volume){found.n_sectors, found.lines}, weight * words);
    return found.lines;
}

static void note_repeat(const Warp *warp, const Request *request, Traffic *traffic, double weight)
{
    uint64_t digest = fill_mix(warp->replay->items + 1);
    FOR_LANES (lane, request->lanes)
        digest = fill_mix(digest + request->addresses[lane]);
    traffic->repeats += digest == traffic->last_addresses ? weight : 0;
    traffic->last_addresses = digest;
}

static void issue(Warp *warp, const Event *event, const Request *request, double weight)
{
    Replay *replay = warp->replay;
    Traffic *traffic = &replay->traffic[event - replay->script->events];
    if (!request->lanes)
        return;
    traffic->requests += weight;
    traffic->lanes += weight * lanes_count(request->lanes);
    warp->reloads = event->kind == EVENT_ACCESS && is_reload(warp, event, request);
    traffic->reloads += weight * warp->reloads;
    CostedRequest costed = {*request};
    double cost = 0;
    if (event->space == SPACE_LOCAL) {
        cost = send_to_banks(warp, event, &costed, traffic, weight);
    } else if (event_is_private(event)) {
        cost = send_interleaved(replay->gpu, request, traffic, weight);
    } else if (event->kind == EVENT_ACCESS) {
        note_repeat(warp, request, traffic, weight);
        cost = send_to_cache(warp, event, &costed, traffic, weight);
    }
    cost += lanes_count(request->lanes) / (MAX_WARP + 1.0);
    if (cost > traffic->example_cost) {
        traffic->example = costed;
        traffic->example_cost = cost;
    }
}

/* Where one lane's piece number `step` of an access lies; false once it has none left. */
static bool piece_at(const Warp *warp, const Event *event, size_t lane, uint64_t step,
                     uint64_t *address)
{
    const uint64_t *words = warp->tapes[lane].at;
    uint64_t count = event->is_counted ? words[1] : 1;
    uint64_t offset = step * event->piece;
    bool exists = offset < count * event->size;
    if (event->by_group) {
        uint64_t pieces = MAX(event->size / event->piece, 1);
        uint64_t element = warp->first_item + lane + step / pieces * warp->group_size;
        exists = element < count;
        offset = element * words[2] * event->size + step % pieces * event->piece;
    }
    *address = words[0] + offset;
    return exists && words[0] != NO_ADDRESS && address_object(*address) < warp->n_objects;
}

static void replay_access(Warp *warp, const Event *event, Lanes lanes)
{
    uint64_t most = 1;
    FOR_LANES (lane, event->is_counted ? lanes : 0)
        most = MAX(most, warp->tapes[lane].at[1]);
    most = event->by_group ? (most + warp->group_size - 1) / warp->group_size : most;
    uint64_t steps = (most * event->size + event->piece - 1) / event->piece;
    Request request;
    request.size = event->piece;
    for (uint64_t step = 0; step < MIN(steps, MAX_COPY_STEPS); step++) {
        request.lanes = 0;
        FOR_LANES (lane, lanes)
            request.lanes |= (Lanes)piece_at(warp, event, lane, step, &request.addresses[lane])
                             << lane;
        issue(warp, event, &request, fmax((double)steps / MAX_COPY_STEPS, 1));
    }
}

static void replay_pixels(Warp *warp, const Event *event, Lanes lanes)
{
    size_t image = address_object(*warp->tapes[__builtin_ctzll(lanes)].at);
    Footprint *footprint = &warp->replay->footprints[MIN(image, warp->n_objects - 1)];
    *(event->writes ? &footprint->written : &footprint->read) += lanes_count(lanes);
    issue(warp, event, &(Request){lanes}, 1);
    int arg = warp->capture->program->facts->objects[MIN(image, warp->n_objects - 1)].arg;
    double bytes = arg < 0 ? WIDEST_PIXEL : (double)launch_element_size(warp->capture->launch, arg);
    const Gpu *gpu = warp->replay->gpu;
    Traffic *traffic = &warp->replay->traffic[event - warp->replay->script->events];
    traffic->home = MIN(image, warp->n_objects - 1);
    traffic->unit_passes += fmax(bytes, CHEAPEST_PIXEL) / WIDEST_PIXEL;
    volume_add(&traffic->fresh, (Volume){bytes / gpu->sector_bytes, bytes / gpu->line_bytes},
               lanes_count(lanes));
}

/* Whether this run of a block waits for its loads, and does not share the wait of a trip before. */
static bool starts_batch(Warp *warp, size_t node, const BlockCost *cost)
{
    bool repeats = node == warp->last_nodes[0] || node == warp->last_nodes[1];
    warp->last_nodes[1] = warp->last_nodes[0];
    warp->last_nodes[0] = node;
    if (cost->waits + cost->local_waits == 0)
        return false;
    warp->trips = repeats ? (warp->trips + 1) % cost->batch : 0;
    return warp->trips == 0;
}

static void run_block(Warp *warp, size_t node, Lanes lanes)
{
    Replay *replay = warp->replay;
    const Block *block = &replay->script->blocks[node];
    Flow *flow = &replay->flows[node];
    BlockCost cost = replay->costs.blocks[node];
    bool waits = starts_batch(warp, node, &cost);
    /* A loop that only stores gets on too. */
    warp->time += waits || (cost.stores && cost.waits == 0);
    warp->is_unrolled_whole = block->loads.is_unrolled_whole;
    flow->batches += waits;
    flow->runs++;
    flow->lanes += lanes_count(lanes);
    if (!flow->example || lanes_count(lanes) < lanes_count(flow->example))
        flow->example = lanes;
    FOR_LANES (lane, lanes) {
        warp->tapes[lane].at++;
        warp->item_slots[lane] += cost.slots;
    }
    for (size_t i = block->first_event; i < block->end_event; i++) {
        const Event *event = &replay->script->events[i];
        if (event->kind == EVENT_ACCESS)
            replay_access(warp, event, lanes);
        if (event->kind == EVENT_IMAGE)
            replay_pixels(warp, event, lanes);
        warp->n_recent = event->kind == EVENT_BARRIER ? 0 : warp->n_recent;
        FOR_LANES (lane, event->words ? lanes : 0)
            warp->tapes[lane].at += event->words;
    }
    warp->slots += cost.slots;
    path_add(
        &warp->path,
        (Path){cost.steps, waits * cost.local_waits, cost.barriers, .misses = waits * cost.waits},
        1);
}

/* The end of the kernel, too, where the tape is cut. */
static size_t next_block(Warp *warp, size_t lane)
{
    const Script *script = warp->replay->script;
    const Tape *tape = &warp->tapes[lane];
    if (tape->at == tape->end)
        return script->n_blocks;
    warp->is_broken |= *tape->at >= script->n_blocks;
    bool is_whole =
        !warp->is_broken && script->blocks[*tape->at].words < (size_t)(tape->end - tape->at);
    return is_whole ? *tape->at : script->n_blocks;
}

static Lanes lanes_going_to(Warp *warp, Lanes lanes, size_t node)
{
    Lanes going = 0;
    FOR_LANES (lane, lanes)
        going |= (Lanes)(next_block(warp, lane) == node) << lane;
    return going;
}

static bool is_at_end(const Warp *warp, size_t node)
{
    return node == warp->replay->script->n_blocks;
}

static void run_until(Warp *warp, Lanes lanes, size_t stop);

static void run_sides(Warp *warp, size_t from, Lanes lanes)
{
    const Block *block = &warp->replay->script->blocks[from];
    Flow *flow = &warp->replay->flows[from];
    flow->splits++;
    for (Lanes left = lanes; left && !warp->is_broken;) {
        size_t node = next_block(warp, __builtin_ctzll(left));
        Lanes side = lanes_going_to(warp, left, node);
        warp->is_broken |= !is_at_end(warp, node) && !block_leads_to(block, node);
        double before = warp->slots;
        run_until(warp, side, block->join);
        flow->lost_slots += (warp->slots - before) * lanes_count(lanes & ~side);
        left &= ~side;
    }
}

/* The lanes all stand before the same block. */
static void run_until(Warp *warp, Lanes lanes, size_t stop)
{
    while (lanes && !warp->is_broken) {
        size_t node = next_block(warp, __builtin_ctzll(lanes));
        if (node == stop || is_at_end(warp, node))
            return;
        run_block(warp, node, lanes);
        const Block *block = &warp->replay->script->blocks[node];
        size_t next = next_block(warp, __builtin_ctzll(lanes));
        if (lanes_going_to(warp, lanes, next) == lanes) {
            warp->is_broken |= !is_at_end(warp, next) && !block_leads_to(block, next);
            continue;
        }
        run_sides(warp, node, lanes);
        lanes = is_at_end(warp, block->join) ? 0 : lanes_going_to(warp, lanes, block->join);
    }
}

static void keep_longer(const Gpu *gpu, Path *kept, Path path)
{
    if (estimate_path_cycles(gpu, path, 0) > estimate_path_cycles(gpu, *kept, 0))
        *kept = path;
}

bool replay_group(Replay *replay, const Capture *capture, size_t stratum, size_t n_items,
                  GError **error)
{
    size_t width = (size_t)replay->gpu->warp_size;
    Path slowest = {0};
    replay->groups++;
    for (size_t first = 0; first < n_items; first += width) {
        Warp warp = {replay,
                     capture,
                     capture->program->facts->n_objects,
                     capture_group_size(capture),
                     first,
                     .last_nodes = {SIZE_MAX, SIZE_MAX}};
        size_t present = MIN(width, n_items - first);
        for (size_t lane = 0; lane < present; lane++) {
            warp.tapes[lane] = capture_tape(capture, stratum * warp.group_size + first + lane);
            replay->is_cut |= warp.tapes[lane].is_cut;
        }
        Lanes lanes = present < MAX_WARP ? (UINT64_C(1) << present) - 1 : UINT64_MAX;
        if (lanes_going_to(&warp, lanes, 0) == lanes)
            run_until(&warp, lanes, replay->script->n_blocks);
        if (warp.is_broken ||
            warp.tapes[0].at == capture_tape(capture, stratum * warp.group_size + first).at)
            return fail(
                error, STATUS_UNSUPPORTED,
                "the driver compiled the traced kernel wrongly; try another -O level or device");
        for (size_t lane = 0; lane < present; lane++)
            replay->item_slots_most = fmax(replay->item_slots_most, warp.item_slots[lane]);
        keep_longer(replay->gpu, &slowest, warp.path);
        replay->items += present;
    }
    keep_longer(replay->gpu, &replay->path_longest, slowest);
    path_add(&replay->path_sum, slowest, 1);
    locality_end_group(replay->locality, capture->groups[stratum],
                       (double)n_items / (double)capture_group_size(capture));
    return true;
}

static void scale_path(Path *path, double factor)
{
    path_add(path, *path, factor - 1);
}

static void scale_block(Replay *replay, size_t node, double factor)
{
    Flow *flow = &replay->flows[node];
    double *sums[] = {&flow->runs, &flow->batches, &flow->lanes, &flow->splits, &flow->lost_slots};
    for (size_t i = 0; i < G_N_ELEMENTS(sums); i++)
        *sums[i] *= factor;
    const Block *block = &replay->script->blocks[node];
    for (size_t i = block->first_event; i < block->end_event; i++)
        traffic_scale(&replay->traffic[i], factor);
}

void replay_calibrate(Replay *replay, double items, const double *runs)
{
    replay->scale = items / (double)replay->items;
    double traced = 0;
    double real = 0;
    double untraced = 0;
    for (size_t node = 0; node < replay->script->n_blocks; node++) {
        double slots = replay->costs.blocks[node].slots;
        double lanes = replay->scale * replay->flows[node].lanes;
        traced += slots * lanes;
        real += slots * runs[node];
        untraced += lanes > 0 ? 0 : slots * runs[node];
        replay->misses_loops |= !replay->is_cut && replay->script->blocks[node].in_loop &&
                                runs[node] > UNSEEN_FACTOR * lanes + UNSEEN_RUNS;
        if (lanes > 0 && runs[node] > 0 && (replay->scale > 1 || replay->is_cut))
            scale_block(replay, node, runs[node] / lanes);
    }
    replay->item_slots_mean = real / items;
    replay->item_slots_most = fmax(replay->item_slots_most, replay->item_slots_mean);
    replay->untraced_share = untraced / fmax(real, 1);
    scale_path(&replay->path_sum, real / fmax(traced, 1));
    scale_path(&replay->path_longest, replay->is_cut ? real / fmax(traced, 1) : 1);
}
