#include "warp/summary.h"

#include "compile/listing.h"
#include "warp/runs.h"
#include "warp/workload.h"

#include <math.h>

#define MAX_EXAMPLES 6 /* per line */

static Figure access_kind(const Event *event)
{
    if (event->kind == EVENT_IMAGE)
        return event->writes ? FIGURE_IMAGE_STORE : FIGURE_IMAGE_LOAD;
    if (event->space == SPACE_CONSTANT)
        return FIGURE_CONSTANT_LOAD;
    bool is_local = event->space == SPACE_LOCAL;
    if (!event->writes)
        return is_local ? FIGURE_LOCAL_LOAD : FIGURE_GLOBAL_LOAD;
    if (!event->reads)
        return is_local ? FIGURE_LOCAL_STORE : FIGURE_GLOBAL_STORE;
    return is_local ? FIGURE_LOCAL_ATOMIC : FIGURE_GLOBAL_ATOMIC;
}

static void mark_present(WarpSums *sums, Figure figure)
{
    for (size_t i = 0; i < sums->n_present; i++)
        if (sums->present[i] == figure)
            return;
    sums->present[sums->n_present++] = figure;
}

static void add_event(WarpSums *sums, const Replay *replay, size_t index, const Flow *flow)
{
    const Event *event = &replay->script->events[index];
    const Traffic *traffic = &replay->traffic[index];
    double scale = replay->scale;
    if (event->kind == EVENT_LINE) {
        mark_present(sums, FIGURE_INSTRUCTIONS);
        sums->instructions += scale * flow->runs * replay->costs.events[index].slots;
        sums->active_lanes += scale * flow->lanes * replay->costs.events[index].slots;
    } else if (event->kind == EVENT_BARRIER) {
        mark_present(sums, FIGURE_BARRIERS);
        sums->barriers += scale * flow->runs;
    } else if (traffic->requests > 0 && !event_is_private(event)) {
        mark_present(sums, access_kind(event));
        AccessSums *access = &sums->accesses[access_kind(event)];
        access->requests += scale * traffic->requests;
        access->sectors += scale * traffic->sectors;
        access->ideal_sectors += scale * traffic->ideal;
        access->conflicts += scale * traffic->conflicts;
    }
}

static void add_branch(WarpSums *sums, const Replay *replay, const Flow *flow)
{
    mark_present(sums, FIGURE_BRANCHES);
    sums->branches += replay->scale * flow->runs;
    sums->divergent_branches += replay->scale * flow->splits;
}

static void round_count(double *count)
{
    *count = fmin(round(*count), 0x1p63);
}

static void finish_sums(const Gpu *gpu, WarpSums *sums)
{
    double lanes = sums->instructions * gpu->warp_size;
    if (lanes > 0)
        sums->efficiency = fmin(round(sums->active_lanes / lanes * 1e9) / 1e9, 1);
    for (AccessSums *access = sums->accesses; access < sums->accesses + N_ACCESS_KINDS; access++) {
        round_count(&access->requests);
        round_count(&access->sectors);
        round_count(&access->ideal_sectors);
        round_count(&access->conflicts);
    }
    round_count(&sums->instructions);
    round_count(&sums->branches);
    round_count(&sums->divergent_branches);
    round_count(&sums->barriers);
}

static WarpSums sum_launch(const Replay *replay)
{
    static const Figure always[] = {FIGURE_GLOBAL_LOAD, FIGURE_GLOBAL_STORE, FIGURE_LOCAL_LOAD,
                                    FIGURE_LOCAL_STORE, FIGURE_BRANCHES,     FIGURE_BARRIERS};
    WarpSums sums = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(always); i++)
        mark_present(&sums, always[i]);
    for (size_t node = 0; node < replay->script->n_blocks; node++) {
        const Block *block = &replay->script->blocks[node];
        const Flow *flow = &replay->flows[node];
        if (flow->runs == 0)
            continue;
        for (size_t i = block->first_event; i < block->end_event; i++)
            add_event(&sums, replay, i, flow);
        if (block->n_successors > 1)
            add_branch(&sums, replay, flow);
    }
    finish_sums(replay->gpu, &sums);
    return sums;
}

WarpFigures summary_of_launch(const Sample *sample, const Counts *counts)
{
    const Replay *replay = sample->replay;
    return (WarpFigures){
        .sums = sum_launch(replay),
        .groups = capture_group_count(sample->capture),
        .traced_groups = replay->groups,
        .traced_items = replay->items,
        .is_sampled = replay->scale > 1 || replay->is_cut,
        .is_cut_short = replay->is_cut,
        .untraced_share = replay->untraced_share,
        .mean_item_instructions = replay->item_slots_mean,
        .most_item_instructions = replay->item_slots_most,
        .imbalance = replay->item_slots_most / fmax(replay->item_slots_mean, 1e-9),
        .footprint_bytes = sample->bytes_touched,
        .reuse = counts_global_bytes(counts) / fmax(sample->bytes_touched, 1),
        .occupancy = sample->occupancy,
    };
}

/* Keeps the lines in order. Valid until the next call. */
static LineFigures *line_at(GArray *lines, SourceLine place)
{
    unsigned low = 0;
    for (unsigned high = lines->len; low < high;) {
        unsigned middle = low + (high - low) / 2;
        if (places_compare(g_array_index(lines, LineFigures, middle).place, place) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == lines->len ||
        places_compare(g_array_index(lines, LineFigures, low).place, place) != 0)
        g_array_insert_vals(lines, low, &(LineFigures){place}, 1);
    return &g_array_index(lines, LineFigures, low);
}

static Example example_of(const Sample *sample, size_t index)
{
    Example example = {access_kind(&sample->replay->script->events[index]),
                       .costed = sample->replay->traffic[index].example};
    Request *request = &example.costed.request;
    size_t object = address_object(request->addresses[__builtin_ctzll(request->lanes)]);
    example.name = program_object_name(sample->capture->program, object);
    FOR_LANES (lane, request->lanes)
        if (address_object(request->addresses[lane]) != object)
            request->lanes &= ~((Lanes)1 << lane);
    return example;
}

static bool tell_the_same(const Example *a, const Example *b)
{
    return a->access == b->access && g_str_equal(a->name, b->name) &&
           a->costed.request.size == b->costed.request.size &&
           a->costed.sectors == b->costed.sectors && a->costed.conflicts == b->costed.conflicts;
}

/* An unrolled loop has many that tell the same. */
static void add_example(LineFigures *line, Example example)
{
    mark_present(&line->sums, FIGURE_EXAMPLES);
    FOR_EACH (earlier, line, examples)
        if (tell_the_same(earlier, &example))
            return;
    if (line->n_examples < MAX_EXAMPLES)
        *list_add(line, examples) = example;
}

static void add_block(GArray *lines, const Sample *sample, size_t node)
{
    const Replay *replay = sample->replay;
    const Block *block = &replay->script->blocks[node];
    const Flow *flow = &replay->flows[node];
    for (size_t i = block->first_event; i < block->end_event; i++) {
        const Event *event = &replay->script->events[i];
        if (!event->place.file)
            continue;
        LineFigures *line = line_at(lines, event->place);
        add_event(&line->sums, replay, i, flow);
        mark_present(&line->sums, FIGURE_LANES);
        if (!line->emptiest_warp || lanes_count(flow->example) < lanes_count(line->emptiest_warp))
            line->emptiest_warp = flow->example;
        if (replay->traffic[i].requests > 0)
            line->busy_ms += workload_event_ms(sample, i);
        if (replay->traffic[i].requests > 0 && event->kind == EVENT_ACCESS &&
            !event_is_private(event))
            add_example(line, example_of(sample, i));
    }
    if (block->n_successors > 1 && block->branch.file)
        add_branch(&line_at(lines, block->branch)->sums, replay, flow);
}

static void add_runs(GArray *lines, const GArray *runs)
{
    for (size_t i = 0; i < runs->len; i++) {
        const LineRuns *counted = &g_array_index(runs, LineRuns, i);
        LineFigures *line = line_at(lines, counted->place);
        line->has_runs = true;
        line->runs = counted->runs;
    }
}

static void line_clear(void *line)
{
    g_free(((LineFigures *)line)->examples);
}

GArray *summary_by_line(const Sample *sample, const GArray *runs)
{
    GArray *lines = g_array_new(false, false, sizeof(LineFigures));
    g_array_set_clear_func(lines, line_clear);
    for (size_t node = 0; node < sample->replay->script->n_blocks; node++)
        if (sample->replay->flows[node].runs > 0)
            add_block(lines, sample, node);
    add_runs(lines, runs);

    double total_ms = 0;
    for (size_t i = 0; i < lines->len; i++) {
        LineFigures *line = &g_array_index(lines, LineFigures, i);
        finish_sums(sample->gpu, &line->sums);
        line->busy_ms += estimate_issue_ms(sample->gpu, line->sums.instructions);
        total_ms += line->busy_ms;
    }
    for (size_t i = 0; i < lines->len; i++) {
        LineFigures *line = &g_array_index(lines, LineFigures, i);
        line->share = line->busy_ms / fmax(total_ms, 1e-300);
    }
    return lines;
}
