#include "warp/replay.h"

#include <math.h>

/* A longer copy is followed this far, and the rest taken to go on alike. */
#define MAX_COPY_STEPS 256

enum { SEEN_READ = 1, SEEN_WRITTEN = 2, SEEN_BITS = 2 };

typedef struct {
    Replay *replay;
    size_t n_objects;
    uint64_t group_size;
    size_t first_item;
    Tape tapes[MAX_WARP];
    double item_slots[MAX_WARP];
    Path path;
    bool missed; /* in the current block */
    bool is_broken;
} Warp;

Replay *replay_new(const Gpu *gpu, const Capture *capture)
{
    Replay *replay = g_new0(Replay, 1);
    *replay = (Replay){gpu,
                       capture->script,
                       costs_of(capture->script),
                       buffers_new(capture->program, capture->launch),
                       g_new0(Traffic, capture->script->n_events + 1),
                       g_new0(Flow, capture->script->n_blocks),
                       g_new0(Footprint, capture->program->facts->n_objects),
                       g_hash_table_new(NULL, NULL)};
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
    g_hash_table_unref(replay->sectors);
    g_free(replay);
}

static void touch(Warp *warp, const Event *event, uint64_t sector, Traffic *traffic, double weight)
{
    Replay *replay = warp->replay;
    size_t before =
        GPOINTER_TO_SIZE(g_hash_table_lookup(replay->sectors, GSIZE_TO_POINTER(sector)));
    size_t now = event->reads * SEEN_READ | event->writes * SEEN_WRITTEN;
    size_t fresh = now & ~before;
    Footprint *footprint = &replay->footprints[address_object(sector)];
    footprint->touched += !before;
    footprint->read += (fresh & SEEN_READ) != 0;
    footprint->written += (fresh & SEEN_WRITTEN) != 0;
    bool is_new_to_group = before >> SEEN_BITS != replay->groups;
    traffic->first_uses += fresh != 0;
    traffic->fetched += weight * is_new_to_group;
    /* What was written has gone through to the shared cache, and comes back from there. */
    warp->missed |= event->reads && (is_new_to_group || ((before | now) & SEEN_WRITTEN));
    size_t after = replay->groups << SEEN_BITS | ((before | now) & (SEEN_READ | SEEN_WRITTEN));
    if (after != before)
        g_hash_table_insert(replay->sectors, GSIZE_TO_POINTER(sector), GSIZE_TO_POINTER(after));
}

static double send_to_cache(Warp *warp, const Event *event, CostedRequest *costed, Traffic *traffic,
                            double weight)
{
    Request located = costed->request;
    FOR_LANES (lane, located.lanes)
        located.addresses[lane] = buffers_locate(warp->replay->buffers, located.addresses[lane]);
    Coalescing found;
    request_coalesce(warp->replay->gpu, &located, &found);
    if (event->space == SPACE_CONSTANT) {
        traffic->passes += weight * found.addresses;
        traffic->conflicts += weight * (found.addresses - 1);
        return found.addresses;
    }
    costed->sectors = found.n_sectors;
    costed->ideal_sectors = found.ideal;
    traffic->sectors += weight * found.n_sectors;
    traffic->ideal += weight * found.ideal;
    traffic->lines += weight * found.lines;
    traffic->passes += weight * (event->is_combined && found.addresses == 1 ? 1 : found.crowd);
    for (unsigned i = 0; i < found.n_sectors; i++)
        touch(warp, event, found.sectors[i], traffic, weight);
    return found.n_sectors - found.ideal + 1;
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
    traffic->lines += weight * words * found.lines;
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
    CostedRequest costed = {*request};
    double cost = 0;
    if (event->space == SPACE_LOCAL) {
        Banking banking = request_bank(replay->gpu, request, event->reads && event->writes);
        traffic->passes += weight * banking.passes;
        traffic->conflicts += weight * banking.conflicts;
        traffic->displaced += weight * banking.displaced;
        costed.conflicts = banking.conflicts;
        cost = banking.conflicts + 1;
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
    warp->missed = true;
}

static void run_block(Warp *warp, size_t node, Lanes lanes)
{
    Replay *replay = warp->replay;
    const Block *block = &replay->script->blocks[node];
    Flow *flow = &replay->flows[node];
    BlockCost cost = replay->costs.blocks[node];
    flow->runs++;
    flow->lanes += lanes_count(lanes);
    if (!flow->example || lanes_count(lanes) < lanes_count(flow->example))
        flow->example = lanes;
    FOR_LANES (lane, lanes) {
        warp->tapes[lane].at++;
        warp->item_slots[lane] += cost.slots;
    }
    warp->missed = false;
    for (size_t i = block->first_event; i < block->end_event; i++) {
        const Event *event = &replay->script->events[i];
        if (event->kind == EVENT_ACCESS)
            replay_access(warp, event, lanes);
        if (event->kind == EVENT_IMAGE)
            replay_pixels(warp, event, lanes);
        FOR_LANES (lane, event->words ? lanes : 0)
            warp->tapes[lane].at += event->words;
    }
    warp->path.slots += cost.slots;
    *(warp->missed ? &warp->path.misses : &warp->path.hits) += cost.waits;
    *(warp->missed ? &flow->misses : &flow->hits) += cost.waits;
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
        double before = warp->path.slots;
        run_until(warp, side, block->join);
        flow->lost_slots += (warp->path.slots - before) * lanes_count(lanes & ~side);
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
    if (estimate_path_cycles(gpu, path) > estimate_path_cycles(gpu, *kept))
        *kept = path;
}

bool replay_group(Replay *replay, const Capture *capture, size_t stratum, size_t n_items,
                  GError **error)
{
    size_t width = (size_t)replay->gpu->warp_size;
    Path slowest = {0};
    replay->groups++;
    for (size_t first = 0; first < n_items; first += width) {
        Warp warp = {replay, capture->program->facts->n_objects, capture_group_size(capture),
                     first};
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
    replay->path_sum.slots += slowest.slots;
    replay->path_sum.hits += slowest.hits;
    replay->path_sum.misses += slowest.misses;
    return true;
}

static void scale_path(Path *path, double factor)
{
    *path = (Path){path->slots * factor, path->hits * factor, path->misses * factor};
}

static void scale_block(Replay *replay, size_t node, double factor)
{
    Flow *flow = &replay->flows[node];
    double *sums[] = {&flow->runs,       &flow->lanes, &flow->splits,
                      &flow->lost_slots, &flow->hits,  &flow->misses};
    for (size_t i = 0; i < G_N_ELEMENTS(sums); i++)
        *sums[i] *= factor;
    const Block *block = &replay->script->blocks[node];
    for (Traffic *at = replay->traffic + block->first_event;
         at < replay->traffic + block->end_event; at++) {
        double *amounts[] = {&at->requests,  &at->lanes,   &at->sectors, &at->ideal,
                             &at->lines,     &at->fetched, &at->passes,  &at->conflicts,
                             &at->displaced, &at->repeats};
        for (size_t i = 0; i < G_N_ELEMENTS(amounts); i++)
            *amounts[i] *= factor;
    }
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
        if (lanes > 0 && runs[node] > 0 && (replay->scale > 1 || replay->is_cut))
            scale_block(replay, node, runs[node] / lanes);
    }
    replay->item_slots_mean = real / items;
    replay->item_slots_most = fmax(replay->item_slots_most, replay->item_slots_mean);
    replay->untraced_share = untraced / fmax(real, 1);
    scale_path(&replay->path_sum, real / fmax(traced, 1));
    scale_path(&replay->path_longest, replay->is_cut ? real / fmax(traced, 1) : 1);
}
