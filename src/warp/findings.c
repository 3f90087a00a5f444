#include "warp/findings.h"

#include "base/units.h"
#include "compile/listing.h"

#include <math.h>

/* A row that starts inside a sector costs up to half as much again, and is no fault. */
#define SCATTERED 1.75
#define LEAST_DISPLACED 0.25
#define LEAST_IDLE 0.2
#define REREAD 4.0
#define CROWDED 8.0
#define LEAST_OCCUPANCY 0.5
/* Lanes that ask for one address. */
#define SHARERS 4
/* Random addresses take about so many passes, and no padding helps them. */
#define CHANCE_PASSES 4.0
/* So many barriers in a short kernel are the steps of a tree or a scan. */
#define TREE_BARRIERS 4
#define MOSTLY 0.75
/* A work-item with no more than this has little to do. */
#define FEW_LOADS 4.0
#define FEW_INSTRUCTIONS 250.0

typedef struct {
    const Sample *sample;
    const Language *language;
    const Scenario *now;
    GArray *found; /* Finding */
    double issue_ms;
} Findings;

static void finding_clear(void *finding)
{
    g_free(((Finding *)finding)->message);
    g_array_unref(((Finding *)finding)->flaws);
}

static bool stands_for(const Finding *earlier, const Finding *finding)
{
    return earlier->kind == finding->kind &&
           (finding->subject != NO_OBJECT || finding->kind == FLAW_DOUBLES
                ? earlier->subject == finding->subject
                : places_compare(earlier->place, finding->place) == 0);
}

/* Takes the message. One finding stands for all of its kind on a line or in an array, in the words
 * of the largest. */
static void report(Findings *findings, Flaw flaw, Finding finding, char *message,
                   const char *remedy)
{
    finding.kind = flaw.kind;
    finding.message = message;
    finding.remedy = say(findings->language, remedy);
    finding.flaws = g_array_new(false, false, sizeof(Flaw));
    for (size_t i = 0; i < findings->found->len; i++) {
        Finding *earlier = &g_array_index(findings->found, Finding, i);
        if (!stands_for(earlier, &finding))
            continue;
        g_array_append_val(earlier->flaws, flaw);
        bool is_largest = finding.size > earlier->size;
        g_array_unref(finding.flaws);
        finding.flaws = earlier->flaws;
        g_free(is_largest ? earlier->message : finding.message);
        *earlier = is_largest ? finding : *earlier;
        return;
    }
    g_array_append_val(finding.flaws, flaw);
    g_array_append_val(findings->found, finding);
}

/* Puts one of oclude's sentences into the words of the kernel's language, and fills it in. */
#define sentence(findings, format, ...)                                                            \
    g_strdup_printf(say((findings)->language, format), __VA_ARGS__)

static Quantity about(double number)
{
    return grouped(round(number * 10) / 10);
}

/* The bytes between most neighbouring lanes; -1 if they are scattered. */
static int64_t usual_gap(const Request *request)
{
    int64_t gaps[MAX_WARP];
    unsigned count = 0;
    FOR_LANES (lane, request->lanes & request->lanes >> 1)
        gaps[count++] = (int64_t)(request->addresses[lane + 1] - request->addresses[lane]);
    for (unsigned i = 0; i < count; i++) {
        unsigned alike = 0;
        for (unsigned k = 0; k < count; k++)
            alike += gaps[k] == gaps[i];
        if (2 * alike > count)
            return llabs(gaps[i]);
    }
    return -1;
}

static char *describe_spacing(const Findings *findings, const Request *request)
{
    int64_t gap = usual_gap(request);
    return gap > (int64_t)request->size
               ? sentence(findings, "neighbouring work-items are %s bytes apart", grouped(gap).text)
               : g_strdup(say(findings->language,
                              gap < 0 ? "neighbouring work-items are at scattered addresses"
                                      : "its work-items lie in several short rows"));
}

/* One access in the kernel's code. */
typedef struct {
    size_t index;
    size_t block;
    const Event *event;
    const Traffic *traffic;
    const char *name;
    const char *spacing;
    bool in_loop;
} Access;

static void report_access(Findings *findings, FlawKind kind, const Access *access, char *message,
                          const char *remedy)
{
    report(findings, (Flaw){kind, access->index, access->block},
           (Finding){.place = access->event->place,
                     .subject = kind == FLAW_PRIVATE ? traffic_object(access->traffic) : NO_OBJECT,
                     .size = workload_event_ms(findings->sample, access->index),
                     .is_stubborn = kind == FLAW_COALESCING
                                        ? usual_gap(&access->traffic->example.request) < 0
                                        : kind == FLAW_CONSTANT && !access->in_loop},
           message, remedy);
}

static void examine_atomic(Findings *findings, const Access *access)
{
    static const char remedy[] =
        "Combine the updates in local memory first, and do one atomic per work-group.";
    double crowd = access->traffic->passes / access->traffic->requests;
    double turns = findings->now->turns[access->index];
    if (crowd >= CROWDED)
        report_access(findings, FLAW_ATOMICS, access,
                      sentence(findings,
                               "%s work-items of a warp update the same element of '%s', one after "
                               "another",
                               about(crowd).text, access->name),
                      remedy);
    else if (turns >= 2 * findings->now->groups &&
             access->traffic->turns >= 2 * access->traffic->fresh.sectors)
        report_access(findings, FLAW_ATOMICS, access,
                      sentence(findings,
                               "warps from all over the launch update the same few elements of "
                               "'%s': %s of their atomics take turns in one place",
                               access->name, grouped(round(turns)).text),
                      remedy);
}

static void examine_global(Findings *findings, const Access *access)
{
    const Event *event = access->event;
    const Traffic *traffic = access->traffic;
    if (event->writes && access->in_loop && traffic->repeats >= MOSTLY * traffic->requests)
        report_access(
            findings, FLAW_ACCUMULATE, access,
            sentence(findings,
                     "each work-item writes the same element of '%s' %s times in this "
                     "loop",
                     access->name,
                     about(traffic->requests / (traffic->requests - traffic->repeats)).text),
            "Keep the running value in a variable, and store it once after the loop.");
    if (traffic->sectors >= SCATTERED * traffic->ideal &&
        traffic->sectors >= traffic->ideal + 2 * traffic->requests)
        report_access(findings, FLAW_COALESCING, access,
                      g_strdup_printf("each warp %s %s sectors of '%s' where %s would do: %s",
                                      event->writes ? "writes" : "reads",
                                      about(traffic->sectors / traffic->requests).text,
                                      access->name, about(traffic->ideal / traffic->requests).text,
                                      access->spacing),
                      "Give neighbouring work-items neighbouring elements: swap the indices, split "
                      "an array of structs into arrays, or go through a tile in local memory.");
    else if (access->in_loop && event->reads &&
             traffic->sectors >= REREAD * traffic->fresh.sectors &&
             traffic->fresh.sectors * 64 >= traffic->requests &&
             traffic->repeats < MOSTLY * traffic->requests)
        report_access(
            findings, FLAW_REUSE, access,
            sentence(findings, "each work-group reads the same sectors of '%s' %s times over",
                     access->name, about(traffic->sectors / traffic->fresh.sectors).text),
            "Have the work-group load a tile into local memory once, and read it from there.");
}

static void examine_on_chip(Findings *findings, const Access *access)
{
    const Event *event = access->event;
    const Traffic *traffic = access->traffic;
    Quantity passes = about(traffic->passes / traffic->requests);
    if (event->space == SPACE_CONSTANT && traffic->home == NO_OBJECT &&
        traffic->conflicts >= 3 * traffic->requests)
        report_access(
            findings, FLAW_CONSTANT, access,
            g_strdup_printf(
                "each warp reads %s addresses of '%s', and constant memory serves one at a time",
                passes.text, access->name),
            "Make it a __global const buffer, or copy it to local memory.");
    else if (event->space == SPACE_LOCAL &&
             traffic->displaced >= LEAST_DISPLACED * traffic->lanes && traffic->conflicts > 0 &&
             !(usual_gap(&traffic->example.request) < 0 &&
               traffic->passes <= CHANCE_PASSES * traffic->requests))
        report_access(
            findings, FLAW_BANKS, access,
            g_strdup_printf(
                "bank conflicts: each warp takes %s passes through '%s' where %s would do: %s",
                passes.text, access->name,
                about((traffic->passes - traffic->conflicts) / traffic->requests).text,
                access->spacing),
            event->reads && event->writes
                ? "Spread the atomics over several copies of the array, and add those up at the "
                  "end."
                : "Pad each row of the array by one element, or give neighbouring work-items "
                  "neighbouring words.");
}

static void examine_access(Findings *findings, size_t block, size_t index)
{
    const Replay *replay = findings->sample->replay;
    const Event *event = &replay->script->events[index];
    const Traffic *traffic = &replay->traffic[index];
    g_autofree char *spacing = describe_spacing(findings, &traffic->example.request);
    Access access = {
        index,
        block,
        event,
        traffic,
        program_object_name(findings->sample->capture->program, traffic_object(traffic)),
        spacing,
        replay->script->blocks[block].in_loop};
    if (event_is_private(event))
        report_access(findings, FLAW_PRIVATE, &access,
                      sentence(findings,
                               "the private array '%s' has an index that is not known when "
                               "compiling, so it lies in the device's memory and not in registers",
                               access.name),
                      "Index it only by constants and by the counters of loops with constant "
                      "bounds, or move it to local memory.");
    else if (event->space != SPACE_GLOBAL)
        examine_on_chip(findings, &access);
    else if (event->reads && event->writes)
        examine_atomic(findings, &access);
    else
        examine_global(findings, &access);
}

static bool takes_doubles(const Signature *signature)
{
    FOR_EACH (arg, signature, args)
        for (size_t i = 0; i < arg->leaves->len; i++)
            if (arg_leaf(arg, i)->scalar->kind == TYPE_FLOAT && arg_leaf(arg, i)->scalar->size == 8)
                return true;
    return false;
}

static void examine_line(Findings *findings, size_t block, size_t index)
{
    const Replay *replay = findings->sample->replay;
    double doubles =
        replay->scale * replay->flows[block].runs * replay->costs.events[index].doubles;
    if (doubles > 0 && !takes_doubles(findings->sample->capture->program->signature))
        report(findings, (Flaw){FLAW_DOUBLES, index, block},
               (Finding){.place = replay->script->events[index].place,
                         .subject = NO_OBJECT,
                         .size = estimate_issue_ms(replay->gpu, doubles)},
               g_strdup("this computes in double precision, though no argument holds a double"),
               "If floats will do, write literals as 0.5f and not 0.5, and declare no double.");
}

/* A loop that loads a value for each multiply-add, though other work-items need the same values. */
static void examine_loop(Findings *findings, size_t node)
{
    const Replay *replay = findings->sample->replay;
    const Block *block = &replay->script->blocks[node];
    double floats = 0;
    double loads = 0;
    double shared = 0;
    double rereads = 0;
    bool is_scattered = false;
    SourceLine place = {0};
    for (size_t i = block->first_event; i < block->end_event; i++) {
        const Event *event = &replay->script->events[i];
        const Traffic *traffic = &replay->traffic[i];
        floats += replay->flows[node].runs * replay->costs.events[i].floats;
        if (event->kind != EVENT_ACCESS || event->writes || event_is_private(event) ||
            traffic->requests == 0)
            continue;
        loads += traffic->requests;
        if (event->space != SPACE_GLOBAL || traffic->sectors >= REREAD * traffic->fresh.sectors)
            rereads += traffic->requests;
        Coalescing found;
        request_coalesce(replay->gpu, &traffic->example.request, &found);
        if (SHARERS * found.addresses <= lanes_count(traffic->example.request.lanes)) {
            shared += traffic->requests;
            place = event->place;
        }
        is_scattered |= traffic->unit_passes > SHARERS * traffic->requests;
    }
    if (block->in_loop && floats > 0 && loads >= floats && shared >= loads / 4 && shared < loads &&
        rereads >= MOSTLY * loads && !is_scattered)
        report(
            findings, (Flaw){FLAW_SHARED_LOADS, .block = node},
            (Finding){.place = place,
                      .subject = NO_OBJECT,
                      .size = estimate_issue_ms(replay->gpu, loads * replay->scale)},
            sentence(
                findings,
                "each work-item loads %s values for each floating-point instruction here, and its "
                "neighbours load many of the same",
                about(loads / floats).text),
            "Let each work-item compute several results, such as four by four, from the values "
            "that it has loaded.");
}

static void examine_branch(Findings *findings, size_t node)
{
    const Replay *replay = findings->sample->replay;
    const Block *block = &replay->script->blocks[node];
    const Flow *flow = &replay->flows[node];
    double lost_ms =
        estimate_issue_ms(replay->gpu, flow->lost_slots * replay->scale / replay->gpu->warp_size);
    if (lost_ms < LEAST_IDLE * findings->issue_ms)
        return;
    double idle = 100 * lost_ms / findings->issue_ms;
    Flaw flaw = {FLAW_DIVERGENCE, .block = node};
    Finding finding = {.place = block->branch, .subject = NO_OBJECT, .size = lost_ms};
    if (block->ends_loop)
        report(findings, flaw, finding,
               sentence(findings,
                        "work-items of a warp leave this loop at different times, and wait for "
                        "the last: %.0f%% of all lanes idle",
                        idle),
               "Put work-items with similar amounts of work side by side, or share a long loop out "
               "over a warp.");
    else
        report(
            findings, flaw, finding,
            g_strdup_printf("this branch diverges in %.0f%% of the warps, which run one side after "
                            "the other: %.0f%% of all lanes idle",
                            100 * flow->splits / flow->runs, idle),
            "Arrange the work so that neighbouring work-items take the same side.");
}

static void report_launch(Findings *findings, FlawKind kind, double share, char *message,
                          const char *remedy)
{
    report(findings, (Flaw){kind, .share = share},
           (Finding){.subject = NO_OBJECT, .size = INFINITY}, message, remedy);
}

static void examine_groups(Findings *findings, const Occupancy *occupancy)
{
    const Gpu *gpu = findings->sample->gpu;
    double size = (double)capture_group_size(findings->sample->capture);
    double filled = size / (occupancy->warps_per_group * gpu->warp_size);
    double groups = findings->now->groups;
    double room = gpu->units * fmax(occupancy->groups_per_unit, 1);
    if (filled <= 1 - LEAST_IDLE)
        report_launch(findings, FLAW_GROUP_SIZE, filled,
                      sentence(findings,
                               "a work-group of %.0f fills only %.0f%% of its warps' lanes", size,
                               100 * filled),
                      "Choose a local size that is a multiple of the warp's width.");
    if (occupancy->ratio < LEAST_OCCUPANCY && groups > room)
        report_launch(findings, FLAW_OCCUPANCY, fmax(occupancy->ratio, 1 / gpu->unit_warps),
                      sentence(findings,
                               "the %s let%s a compute unit hold only %.0f%% of its warps, too few "
                               "to hide the waits for memory",
                               say(findings->language, occupancy_limit_name(occupancy)),
                               occupancy->limit == LIMITED_BY_REGISTERS ? "" : "s",
                               100 * occupancy->ratio),
                      occupancy->limit == LIMITED_BY_REGISTERS
                          ? "Have each work-item hold fewer values at once."
                          : "Use less local memory per work-item, or work-groups of 128 to 512.");
    if (findings->sample->resources.spill_bytes > 0)
        report_launch(findings, FLAW_SPILLS, 0,
                      sentence(findings,
                               "each work-item holds more values than fit in its registers, and "
                               "spills %s bytes of them to the device's memory",
                               grouped(findings->sample->resources.spill_bytes).text),
                      "Give each work-item a smaller tile, or launch smaller work-groups.");
    if (groups < LEAST_OCCUPANCY * room)
        report_launch(findings, FLAW_GRID, groups / room,
                      sentence(findings,
                               "the launch has %s work-items, and the GPU can run %s of them at "
                               "once",
                               grouped(groups * size).text, grouped(room * size).text),
                      "Launch more work-items, and give each a smaller share of the loop.");
}

static double lanes_of(const WarpFigures *warp, Figure figure, const Gpu *gpu)
{
    return warp->sums.accesses[figure].requests * gpu->warp_size;
}

static void examine_work(Findings *findings, const WarpFigures *warp)
{
    const Replay *replay = findings->sample->replay;
    const Gpu *gpu = replay->gpu;
    const Occupancy *occupancy = &warp->occupancy;
    Path all = workload_all_paths(replay, replay->flows, replay->costs.events);
    all = (Path){all.steps, all.local_loads, all.barriers, .misses = all.hits + all.misses};
    double busy = estimate_path_cycles(gpu, all, 0) / occupancy->warps_per_group /
                  fmax(estimate_path_cycles(gpu, replay->path_sum, 0), 1);
    if (warp->sums.barriers > 0 && busy < LEAST_OCCUPANCY)
        report_launch(findings, FLAW_BARRIERS, busy,
                      sentence(findings,
                               "the warps of a work-group wait at barriers for its slowest, and "
                               "are idle for %.0f%% of their time",
                               100 * (1 - busy)),
                      "Share the work between barriers out over all work-items, or use smaller "
                      "work-groups.");

    double lanes = findings->now->groups * occupancy->warps_per_group * gpu->warp_size;
    /* Bins that a group has filled in local memory are added once, however much it has counted. */
    double written =
        lanes_of(warp, FIGURE_GLOBAL_STORE, gpu) +
        (lanes_of(warp, FIGURE_LOCAL_ATOMIC, gpu) ? 0 : lanes_of(warp, FIGURE_GLOBAL_ATOMIC, gpu));
    bool reduces =
        warp->sums.barriers > 0 &&
        (written <= lanes / 2 || warp->sums.barriers * gpu->warp_size >= TREE_BARRIERS * lanes);
    if (lanes_of(warp, FIGURE_GLOBAL_LOAD, gpu) <= FEW_LOADS * lanes &&
        warp->mean_item_instructions <= FEW_INSTRUCTIONS &&
        findings->now->groups >= COARSENING * gpu->units * occupancy->groups_per_unit)
        report_launch(findings, FLAW_COARSENING, reduces ? 1 / COARSENING : 1,
                      sentence(findings,
                               "each work-item does too little: %s loads, among %s instructions",
                               about(lanes_of(warp, FIGURE_GLOBAL_LOAD, gpu) / lanes).text,
                               grouped(round(warp->mean_item_instructions)).text),
                      "Let each work-item take four or more elements, and launch fewer.");
}

GArray *findings_look(const Sample *sample, const WarpFigures *warp)
{
    const Replay *replay = sample->replay;
    g_auto(Scenario) now = scenario_of(sample);
    Findings findings = {sample, signature_language(sample->capture->program->signature), &now,
                         g_array_new(false, false, sizeof(Finding)),
                         estimate_issue_ms(sample->gpu, warp->sums.instructions)};
    g_array_set_clear_func(findings.found, finding_clear);
    for (size_t node = 0; node < replay->script->n_blocks; node++) {
        const Block *block = &replay->script->blocks[node];
        for (size_t i = block->first_event; i < block->end_event; i++)
            if (replay->script->events[i].kind == EVENT_LINE)
                examine_line(&findings, node, i);
            else if (replay->script->events[i].kind == EVENT_ACCESS &&
                     replay->traffic[i].requests > 0)
                examine_access(&findings, node, i);
        examine_loop(&findings, node);
        examine_branch(&findings, node);
    }
    examine_groups(&findings, &warp->occupancy);
    examine_work(&findings, warp);
    return findings.found;
}
