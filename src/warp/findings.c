#include "warp/findings.h"

#include "base/units.h"
#include "compile/listing.h"
#include "warp/workload.h"

#include <math.h>

#define MAX_FINDINGS 5
/* Of all the time that the GPU's resources are busy. Less is not worth a reader's attention. */
#define LEAST_SHARE 0.04
/* A row that starts inside a sector costs up to half as much again, and is no fault. */
#define SCATTERED 1.75
#define LEAST_DISPLACED 0.25
#define LEAST_IDLE 0.2
#define REREAD 4.0
#define CROWDED 8.0
#define LEAST_OCCUPANCY 0.5

typedef struct {
    const Sample *sample;
    const Language *language;
    GArray *found; /* Finding */
    double busy_ms;
    double issue_ms;
} Findings;

static void finding_clear(void *finding)
{
    g_free(((Finding *)finding)->message);
}

/* Takes the message. One finding stands for all of its kind on a line, in the words of the largest.
 */
static void report(Findings *findings, const char *kind, SourceLine place, double saving_ms,
                   char *message, const char *remedy)
{
    Finding finding = {kind, place, message, say(findings->language, remedy), saving_ms, saving_ms};
    for (size_t i = 0; i < findings->found->len; i++) {
        Finding *earlier = &g_array_index(findings->found, Finding, i);
        if (!g_str_equal(earlier->kind, kind) || places_compare(earlier->place, place) != 0)
            continue;
        double sum = earlier->saving_ms + saving_ms;
        bool is_largest = saving_ms > earlier->largest_saving_ms;
        finding_clear(is_largest ? earlier : &finding);
        if (is_largest)
            *earlier = finding;
        earlier->saving_ms = sum;
        return;
    }
    g_array_append_val(findings->found, finding);
}

static Quantity about(double number)
{
    return grouped(round(number * 10) / 10);
}

/* How most neighbouring lanes lie to each other. */
static char *describe_spacing(const Findings *findings, const Request *request)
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
            return (uint64_t)llabs(gaps[i]) > request->size
                       ? g_strdup_printf(
                             say(findings->language, "neighbouring work-items are %s bytes apart"),
                             grouped(llabs(gaps[i])).text)
                       : g_strdup(
                             say(findings->language, "its work-items lie in several short rows"));
    }
    return g_strdup(say(findings->language, "neighbouring work-items are at scattered addresses"));
}

static const char *name_in(const Sample *sample, const Request *request)
{
    return program_object_name(sample->capture->program,
                               address_object(request->addresses[__builtin_ctzll(request->lanes)]));
}

static void examine_global(Findings *findings, const Event *event, const Traffic *traffic,
                           double ms, bool in_loop)
{
    const char *name = name_in(findings->sample, &traffic->example.request);
    g_autofree char *spacing = describe_spacing(findings, &traffic->example.request);
    if (event->reads && event->writes) {
        if (traffic->passes / traffic->requests >= CROWDED)
            report(
                findings, "atomics", event->place, ms * (1 - traffic->requests / traffic->passes),
                g_strdup_printf(say(findings->language, "%s work-items of a warp update the same "
                                                        "element of '%s', one after another"),
                                about(traffic->passes / traffic->requests).text, name),
                "Combine the updates in local memory first, and do one atomic per work-group.");
    } else if (traffic->sectors >= SCATTERED * traffic->ideal &&
               traffic->sectors >= traffic->ideal + 2 * traffic->requests) {
        report(findings, "coalescing", event->place, ms * (1 - traffic->ideal / traffic->sectors),
               g_strdup_printf("each warp %s %s sectors of '%s' where %s would do: %s",
                               event->writes ? "writes" : "reads",
                               about(traffic->sectors / traffic->requests).text, name,
                               about(traffic->ideal / traffic->requests).text, spacing),
               "Give neighbouring work-items neighbouring elements: swap the indices, split an "
               "array of structs into arrays, or go through a tile in local memory.");
    } else if (in_loop && event->reads && traffic->sectors >= REREAD * traffic->fetched &&
               traffic->fetched * 64 >= traffic->requests) {
        report(findings, "reuse", event->place, ms / 2,
               g_strdup_printf(say(findings->language,
                                   "each work-group reads the same sectors of '%s' %s times over"),
                               name, about(traffic->sectors / traffic->fetched).text),
               "Have the work-group load a tile into local memory once, and read it from there.");
    }
}

static void examine_access(Findings *findings, size_t index, bool in_loop)
{
    const Sample *sample = findings->sample;
    const Event *event = &sample->replay->script->events[index];
    const Traffic *traffic = &sample->replay->traffic[index];
    double ms = workload_event_ms(sample, index);
    findings->busy_ms += ms;
    if (event->kind != EVENT_ACCESS)
        return;
    const char *name = name_in(sample, &traffic->example.request);
    g_autofree char *spacing = describe_spacing(findings, &traffic->example.request);
    double saving_ms = ms * traffic->conflicts / fmax(traffic->passes, 1);
    Quantity passes = about(traffic->passes / traffic->requests);
    if (event->space == SPACE_GLOBAL)
        examine_global(findings, event, traffic, ms, in_loop);
    else if (event->space == SPACE_CONSTANT && traffic->conflicts >= 3 * traffic->requests)
        report(findings, "constant", event->place, saving_ms,
               g_strdup_printf(
                   "each warp reads %s addresses of '%s', and constant memory serves one at a time",
                   passes.text, name),
               "Make it a __global const buffer, or copy it to local memory.");
    else if (event->space == SPACE_LOCAL &&
             traffic->displaced >= LEAST_DISPLACED * traffic->lanes && traffic->conflicts > 0)
        report(findings, "banks", event->place, saving_ms,
               g_strdup_printf(
                   "bank conflicts: each warp takes %s passes through '%s' where %s would do: %s",
                   passes.text, name,
                   about((traffic->passes - traffic->conflicts) / traffic->requests).text, spacing),
               event->reads && event->writes ? "Spread the atomics over several copies of the "
                                               "array, and add those up at the end."
                                             : "Pad each row of the array by one element, or give "
                                               "neighbouring work-items neighbouring words.");
}

static void examine_branch(Findings *findings, const Block *block, const Flow *flow)
{
    const Sample *sample = findings->sample;
    double lost_ms = estimate_issue_ms(sample->gpu, flow->lost_slots * sample->replay->scale /
                                                        sample->gpu->warp_size);
    if (lost_ms < LEAST_IDLE * findings->issue_ms)
        return;
    double idle = 100 * lost_ms / findings->issue_ms;
    if (block->ends_loop)
        report(findings, "divergence", block->branch, lost_ms,
               g_strdup_printf(
                   say(findings->language,
                       "work-items of a warp leave this loop at different times, and wait for "
                       "the last: %.0f%% of all lanes idle"),
                   idle),
               "Put work-items with similar amounts of work side by side, or share a long loop out "
               "over a warp.");
    else
        report(
            findings, "divergence", block->branch, lost_ms,
            g_strdup_printf("this branch diverges in %.0f%% of the warps, which run one side after "
                            "the other: %.0f%% of all lanes idle",
                            100 * flow->splits / flow->runs, idle),
            "Arrange the work so that neighbouring work-items take the same side.");
}

static void examine_groups(Findings *findings, const Occupancy *occupancy)
{
    const Gpu *gpu = findings->sample->gpu;
    double size = (double)capture_group_size(findings->sample->capture);
    double filled = size / (occupancy->warps_per_group * gpu->warp_size);
    double ratio = occupancy->ratio;
    double groups = (double)capture_group_count(findings->sample->capture);
    if (filled <= 1 - LEAST_IDLE)
        report(findings, "group size", (SourceLine){0}, findings->issue_ms * (1 - filled),
               g_strdup_printf(say(findings->language,
                                   "a work-group of %.0f fills only %.0f%% of its warps' lanes"),
                               size, 100 * filled),
               "Choose a local size that is a multiple of the warp's width.");
    if (ratio < LEAST_OCCUPANCY && groups > gpu->units * occupancy->groups_per_unit)
        report(findings, "occupancy", (SourceLine){0},
               findings->busy_ms * (LEAST_OCCUPANCY - ratio),
               g_strdup_printf(
                   say(findings->language,
                       "the %s lets a compute unit hold only %.0f%% of its warps, too few to "
                       "hide the waits for memory"),
                   say(findings->language, occupancy->limit), 100 * ratio),
               "Use less local memory per work-item, or work-groups of 128 to 512.");
}

static int larger_saving_first(const void *first, const void *second)
{
    const Finding *a = first;
    const Finding *b = second;
    return (a->saving_ms < b->saving_ms) - (a->saving_ms > b->saving_ms);
}

GArray *findings_make(const Sample *sample, const WarpFigures *warp)
{
    const Replay *replay = sample->replay;
    GArray *found = g_array_new(false, false, sizeof(Finding));
    g_array_set_clear_func(found, finding_clear);
    double issue_ms = estimate_issue_ms(sample->gpu, warp->sums.instructions);
    Findings findings = {sample, signature_language(sample->capture->program->signature), found,
                         issue_ms, issue_ms};
    for (size_t node = 0; node < replay->script->n_blocks; node++) {
        const Block *block = &replay->script->blocks[node];
        for (size_t i = block->first_event; i < block->end_event; i++)
            if (replay->traffic[i].requests > 0)
                examine_access(&findings, i, block->in_loop);
        examine_branch(&findings, block, &replay->flows[node]);
    }
    examine_groups(&findings, &warp->occupancy);

    g_array_sort(found, larger_saving_first);
    unsigned kept = 0;
    while (kept < MIN(found->len, MAX_FINDINGS) &&
           g_array_index(found, Finding, kept).saving_ms >= LEAST_SHARE * findings.busy_ms)
        kept++;
    return g_array_set_size(found, kept);
}
