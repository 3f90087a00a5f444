#include "warp/findings.h"

#include "base/units.h"
#include "warp/estimate.h"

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
    const Study *study;
    const json_t *warp;
    GPtrArray *found; /* json_t */
    double busy_ms;
    double issue_ms;
} Findings;

/* Takes the message. One finding stands for all of its kind on a line. */
static void report(Findings *findings, const char *kind, SourceLine spot, double saving_ms,
                   json_t *message, const char *remedy)
{
    json_t *finding = json_pack("{sssosssfsf}", "kind", kind, "message", message, "remedy", remedy,
                                "saving_ms", saving_ms, "largest_ms", saving_ms);
    json_put_text(finding, "file", spot.file);
    if (spot.file)
        json_put_int(finding, "line", spot.line);
    for (size_t i = 0; i < findings->found->len; i++) {
        json_t *earlier = findings->found->pdata[i];
        if (!g_str_equal(json_get_text(earlier, "kind"), kind) ||
            json_get_int(earlier, "line") != spot.line ||
            g_strcmp0(json_get_text(earlier, "file"), spot.file) != 0)
            continue;
        double sum = json_get_number(earlier, "saving_ms") + saving_ms;
        if (saving_ms > json_get_number(earlier, "largest_ms"))
            json_object_update(earlier, finding);
        json_object_set_new(earlier, "saving_ms", json_real(sum));
        json_decref(finding);
        return;
    }
    g_ptr_array_add(findings->found, finding);
}

static Quantity about(double number)
{
    return grouped(round(number * 10) / 10);
}

/* How most neighbouring lanes lie to each other. */
static char *describe_spacing(const Request *request)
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
                       ? g_strdup_printf("neighbouring work-items are %s bytes apart",
                                         grouped(llabs(gaps[i])).text)
                       : g_strdup("its work-items lie in several short rows");
    }
    return g_strdup("neighbouring work-items are at scattered addresses");
}

static const char *name_in(const Study *study, const Request *request)
{
    return program_object_name(study->capture->program,
                               address_object(request->addresses[__builtin_ctzll(request->lanes)]));
}

static void examine_global(Findings *findings, const Event *event, const Traffic *traffic,
                           double ms, bool in_loop)
{
    const char *name = name_in(findings->study, &traffic->example);
    g_autofree char *spacing = describe_spacing(&traffic->example);
    if (event->reads && event->writes) {
        if (traffic->passes / traffic->requests >= CROWDED)
            report(findings, "atomics", event->place,
                   ms * (1 - traffic->requests / traffic->passes),
                   json_sprintf(
                       "%s work-items of a warp update the same element of '%s', one after another",
                       about(traffic->passes / traffic->requests).text, name),
                   "Combine the updates in local memory first, and do one atomic per work-group.");
    } else if (traffic->sectors >= SCATTERED * traffic->ideal &&
               traffic->sectors >= traffic->ideal + 2 * traffic->requests) {
        report(findings, "coalescing", event->place, ms * (1 - traffic->ideal / traffic->sectors),
               json_sprintf("each warp %s %s sectors of '%s' where %s would do: %s",
                            event->writes ? "writes" : "reads",
                            about(traffic->sectors / traffic->requests).text, name,
                            about(traffic->ideal / traffic->requests).text, spacing),
               "Give neighbouring work-items neighbouring elements: swap the indices, split an "
               "array of structs into arrays, or go through a tile in local memory.");
    } else if (in_loop && event->reads && traffic->sectors >= REREAD * traffic->fetched &&
               traffic->fetched * 64 >= traffic->requests) {
        report(findings, "reuse", event->place, ms / 2,
               json_sprintf("each work-group reads the same sectors of '%s' %s times over", name,
                            about(traffic->sectors / traffic->fetched).text),
               "Have the work-group load a tile into local memory once, and read it from there.");
    }
}

static void examine_access(Findings *findings, size_t index, bool in_loop)
{
    const Study *study = findings->study;
    const Event *event = &study->replay->script->events[index];
    const Traffic *traffic = &study->replay->traffic[index];
    double ms = estimate_event_ms(study, index);
    findings->busy_ms += ms;
    if (event->kind != EVENT_ACCESS)
        return;
    const char *name = name_in(study, &traffic->example);
    g_autofree char *spacing = describe_spacing(&traffic->example);
    double saving_ms = ms * traffic->conflicts / fmax(traffic->passes, 1);
    Quantity passes = about(traffic->passes / traffic->requests);
    if (event->space == SPACE_GLOBAL)
        examine_global(findings, event, traffic, ms, in_loop);
    else if (event->space == SPACE_CONSTANT && traffic->conflicts >= 3 * traffic->requests)
        report(findings, "constant", event->place, saving_ms,
               json_sprintf(
                   "each warp reads %s addresses of '%s', and constant memory serves one at a time",
                   passes.text, name),
               "Make it a __global const buffer, or copy it to local memory.");
    else if (event->space == SPACE_LOCAL &&
             traffic->displaced >= LEAST_DISPLACED * traffic->lanes && traffic->conflicts > 0)
        report(findings, "banks", event->place, saving_ms,
               json_sprintf(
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
    const Study *study = findings->study;
    double lost_ms = estimate_issue_ms(study->gpu, flow->lost_slots * study->replay->scale /
                                                       study->gpu->warp_size);
    if (lost_ms < LEAST_IDLE * findings->issue_ms)
        return;
    double idle = 100 * lost_ms / findings->issue_ms;
    if (block->ends_loop)
        report(findings, "divergence", block->branch, lost_ms,
               json_sprintf("work-items of a warp leave this loop at different times, and wait for "
                            "the last: %.0f%% of all lanes idle",
                            idle),
               "Put work-items with similar amounts of work side by side, or share a long loop out "
               "over a warp.");
    else
        report(findings, "divergence", block->branch, lost_ms,
               json_sprintf("this branch diverges in %.0f%% of the warps, which run one side after "
                            "the other: %.0f%% of all lanes idle",
                            100 * flow->splits / flow->runs, idle),
               "Arrange the work so that neighbouring work-items take the same side.");
}

static void examine_groups(Findings *findings)
{
    const Gpu *gpu = findings->study->gpu;
    const json_t *occupancy = json_object_get(findings->warp, "occupancy");
    double size = (double)capture_group_size(findings->study->capture);
    double filled = size / (json_get_number(occupancy, "warps_per_group") * gpu->warp_size);
    double ratio = json_get_number(occupancy, "ratio");
    double groups = (double)capture_group_count(findings->study->capture);
    if (filled <= 1 - LEAST_IDLE)
        report(findings, "group size", (SourceLine){0}, findings->issue_ms * (1 - filled),
               json_sprintf("a work-group of %.0f fills only %.0f%% of its warps' lanes", size,
                            100 * filled),
               "Choose a local size that is a multiple of the warp's width.");
    if (ratio < LEAST_OCCUPANCY &&
        groups > gpu->units * json_get_number(occupancy, "groups_per_unit"))
        report(findings, "occupancy", (SourceLine){0},
               findings->busy_ms * (LEAST_OCCUPANCY - ratio),
               json_sprintf("the %s lets a compute unit hold only %.0f%% of its warps, too few to "
                            "hide the waits for memory",
                            json_get_text(occupancy, "limit"), 100 * ratio),
               "Use less local memory per work-item, or work-groups of 128 to 512.");
}

static int larger_saving_first(const void *first, const void *second)
{
    double a = json_get_number(*(json_t *const *)first, "saving_ms");
    double b = json_get_number(*(json_t *const *)second, "saving_ms");
    return (a < b) - (a > b);
}

void findings_describe(const Study *study, json_t *result)
{
    const Replay *replay = study->replay;
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
    double issue_ms = estimate_issue_ms(
        study->gpu, (double)json_count_value(json_find(result, "warp.instructions")));
    Findings findings = {study, json_object_get(result, "warp"), found, issue_ms, issue_ms};
    for (size_t node = 0; node < replay->script->n_blocks; node++) {
        const Block *block = &replay->script->blocks[node];
        for (size_t i = block->first_event; i < block->end_event; i++)
            if (replay->traffic[i].requests > 0)
                examine_access(&findings, i, block->in_loop);
        examine_branch(&findings, block, &replay->flows[node]);
    }
    examine_groups(&findings);

    g_ptr_array_sort(found, larger_saving_first);
    json_t *list = json_put_array(result, "findings");
    for (size_t i = 0; i < MIN(found->len, MAX_FINDINGS); i++) {
        json_object_del(found->pdata[i], "largest_ms");
        if (json_get_number(found->pdata[i], "saving_ms") >= LEAST_SHARE * findings.busy_ms)
            json_array_append(list, found->pdata[i]);
    }
}
