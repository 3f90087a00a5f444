#include "warp/describe.h"

#include "base/units.h"
#include "trace/describe.h"

#include <math.h>

#define NOTABLE_SHARE 0.01

static const struct {
    const char *name;
    bool has_sectors;
    bool has_conflicts;
} accesses[N_ACCESS_KINDS] = {
    [FIGURE_GLOBAL_LOAD] = {"global_load", .has_sectors = true},
    [FIGURE_GLOBAL_STORE] = {"global_store", .has_sectors = true},
    [FIGURE_GLOBAL_ATOMIC] = {"global_atomic", .has_sectors = true},
    [FIGURE_LOCAL_LOAD] = {"local_load", .has_conflicts = true},
    [FIGURE_LOCAL_STORE] = {"local_store", .has_conflicts = true},
    [FIGURE_LOCAL_ATOMIC] = {"local_atomic", .has_conflicts = true},
    [FIGURE_CONSTANT_LOAD] = {"constant_load", .has_conflicts = true},
    [FIGURE_IMAGE_LOAD] = {"image_load"},
    [FIGURE_IMAGE_STORE] = {"image_store"},
};

static const char *const resource_names[N_RESOURCES] = {
    [RESOURCE_COMPUTE] = "compute", [RESOURCE_GLOBAL] = "global",     [RESOURCE_LOCAL] = "local",
    [RESOURCE_LATENCY] = "latency", [RESOURCE_DISPATCH] = "dispatch",
};

static const struct {
    const char *name;
    const char *unit;
    const char *rate_unit;
} part_words[N_PARTS] = {
    [PART_ISSUE] = {"issue", "instructions", "per ns"},
    [PART_INTEGERS] = {"integers", "instructions", "per ns"},
    [PART_SPECIAL] = {"special functions", "instructions", "per ns"},
    [PART_DOUBLES] = {"doubles", "instructions", "per ns"},
    [PART_MEMORY] = {"memory", "bytes", "GB/s"},
    [PART_SHARED_CACHE] = {"L2 cache", "bytes", "GB/s"},
    [PART_UNIT_CACHE] = {"L1 cache", "passes", "per ns"},
    [PART_CONSTANT] = {"constant memory", "passes", "per ns"},
    [PART_IMAGES] = {"images", "requests", "per ns"},
    [PART_ATOMICS] = {"atomics", "turns in one place", "per ns"},
    [PART_BANKS] = {"banks", "passes", "per ns"},
    [PART_PATH] = {"rounds of groups", "cycles in a row", "GHz"},
    [PART_GROUPS] = {"groups", "work-groups", "per ns"},
};

static void put_count(json_t *json, const char *key, double count)
{
    json_object_set_new(json, key, json_count((uint64_t)count));
}

static json_t *access_to_json(Figure kind, const AccessSums *sums)
{
    json_t *json = json_object();
    put_count(json, "requests", sums->requests);
    if (accesses[kind].has_sectors) {
        put_count(json, "sectors", sums->sectors);
        put_count(json, "ideal_sectors", sums->ideal_sectors);
    }
    if (accesses[kind].has_conflicts)
        put_count(json, "conflicts", sums->conflicts);
    return json;
}

static void put_sum(json_t *json, const WarpSums *sums, Figure figure)
{
    if (figure < N_ACCESS_KINDS) {
        json_object_set_new(json, accesses[figure].name,
                            access_to_json(figure, &sums->accesses[figure]));
    } else if (figure == FIGURE_INSTRUCTIONS) {
        put_count(json, "instructions", sums->instructions);
    } else if (figure == FIGURE_BARRIERS) {
        put_count(json, "barriers", sums->barriers);
    } else if (figure == FIGURE_BRANCHES) {
        put_count(json, "branches", sums->branches);
        put_count(json, "divergent_branches", sums->divergent_branches);
    }
}

static void put_efficiency(json_t *json, const WarpSums *sums)
{
    if (sums->active_lanes > 0)
        json_object_set_new(json, "efficiency", json_real(sums->efficiency));
}

static json_t *occupancy_to_json(const Occupancy *occupancy)
{
    return json_pack("{sfsIsIsIss*}", "ratio", occupancy->ratio, "groups_per_unit",
                     (json_int_t)occupancy->groups_per_unit, "warps_per_group",
                     (json_int_t)occupancy->warps_per_group, "local_bytes",
                     (json_int_t)occupancy->local_bytes, "limit", occupancy_limit_name(occupancy));
}

static json_t *warp_to_json(const Gpu *gpu, const WarpFigures *warp)
{
    json_t *json = json_object();
    for (size_t i = 0; i < warp->sums.n_present; i++)
        put_sum(json, &warp->sums, warp->sums.present[i]);
    put_efficiency(json, &warp->sums);
    json_put_text(json, "model", gpu->name);
    put_count(json, "size", gpu->warp_size);
    put_count(json, "sector_bytes", gpu->sector_bytes);
    put_count(json, "banks", gpu->banks);
    put_count(json, "bank_bytes", gpu->bank_bytes);
    json_object_set_new(json, "sampled", json_boolean(warp->is_sampled));
    json_object_set_new(json, "cut_short", json_boolean(warp->is_cut_short));
    json_object_set_new(json, "untraced_share", json_real(warp->untraced_share));
    json_object_set_new(json, "groups", json_count(warp->groups));
    json_object_set_new(json, "traced_groups", json_count(warp->traced_groups));
    json_object_set_new(json, "traced_work_items", json_count(warp->traced_items));
    json_object_set_new(json, "imbalance",
                        json_pack("{sfsfsf}", "mean", warp->mean_item_instructions, "most",
                                  warp->most_item_instructions, "ratio", warp->imbalance));
    json_object_set_new(
        json, "footprint",
        json_pack("{sIsf}", "bytes", (json_int_t)warp->footprint_bytes, "reuse", warp->reuse));
    json_object_set_new(json, "occupancy", occupancy_to_json(&warp->occupancy));
    return json;
}

static json_t *lanes_to_json(const Gpu *gpu, Lanes lanes)
{
    char text[MAX_WARP + 1] = "";
    for (unsigned lane = 0; lane < gpu->warp_size; lane++)
        text[lane] = lanes >> lane & 1 ? '1' : '0';
    return json_string(text);
}

static json_t *example_to_json(const Gpu *gpu, const Example *example)
{
    const Request *request = &example->costed.request;
    json_t *offsets = json_array();
    for (unsigned lane = 0; lane < gpu->warp_size; lane++)
        json_array_append_new(offsets, request->lanes >> lane & 1
                                           ? json_integer(address_offset(request->addresses[lane]))
                                           : json_null());
    json_t *json = json_pack("{sssssiso}", "access", accesses[example->access].name, "name",
                             example->name, "size", (int)request->size, "offsets", offsets);
    if (accesses[example->access].has_sectors) {
        json_put_int(json, "sectors", example->costed.sectors);
        json_put_int(json, "ideal_sectors", example->costed.ideal_sectors);
    } else if (example->access != FIGURE_CONSTANT_LOAD) {
        json_put_int(json, "conflicts", example->costed.conflicts);
    }
    return json;
}

static json_t *examples_to_json(const Gpu *gpu, const LineFigures *line)
{
    json_t *list = json_array();
    FOR_EACH (example, line, examples)
        json_array_append_new(list, example_to_json(gpu, example));
    return list;
}

static json_t *line_to_json(const Gpu *gpu, const LineFigures *line)
{
    json_t *json = json_pack("{sssi}", "file", line->place.file, "line", line->place.line);
    for (size_t i = 0; i < line->sums.n_present; i++) {
        Figure figure = line->sums.present[i];
        if (figure == FIGURE_LANES)
            json_object_set_new(json, "lanes", lanes_to_json(gpu, line->emptiest_warp));
        else if (figure == FIGURE_EXAMPLES)
            json_object_set_new(json, "examples", examples_to_json(gpu, line));
        else
            put_sum(json, &line->sums, figure);
    }
    if (line->has_runs)
        json_object_set_new(json, "runs", json_count(line->runs));
    put_efficiency(json, &line->sums);
    json_object_set_new(json, "share", json_real(line->share));
    return json;
}

static json_t *part_to_json(const Estimate *estimate, PartKind kind)
{
    const Part *part = &estimate->parts[kind];
    const Workload *workload = &estimate->workload;
    g_autoptr(GString) arithmetic = g_string_new(NULL);
    g_string_printf(arithmetic, "%s %s", grouped(round(part->amount)).text, part_words[kind].unit);
    g_string_append_printf(arithmetic, " / %s %s", rounded(part->per_ns).text,
                           part_words[kind].rate_unit);
    const char *name = kind == PART_PATH && workload->is_slowest_warp ? "slowest warp"
                       : kind == PART_ATOMICS && workload->are_stores ? "crowded stores"
                                                                      : part_words[kind].name;
    return json_pack("{sssfsfsfss}", "name", name, "amount", part->amount, "per_ns", part->per_ns,
                     "ms", part->ms, "arithmetic", arithmetic->str);
}

/* Latency and dispatch have no time where the profile makes them free. */
static json_t *term_to_json(const Estimate *estimate, Resource resource)
{
    const Workload *workload = &estimate->workload;
    g_autoptr(json_t) parts = json_array();
    for (PartKind kind = 0; kind < N_PARTS; kind++)
        if (estimate->parts[kind].resource == resource && estimate->parts[kind].applies)
            json_array_append_new(parts, part_to_json(estimate, kind));
    bool has_parts = json_array_size(parts) > 0;
    if (resource == RESOURCE_DISPATCH && !has_parts)
        return NULL;
    json_t *term = json_object();
    if (resource != RESOURCE_LATENCY || has_parts)
        json_object_set_new(term, "ms", json_real(estimate->busy_ms[resource]));
    if (has_parts)
        json_object_set(term, "parts", parts);
    if (resource == RESOURCE_COMPUTE)
        json_object_set_new(
            term, "mix",
            json_pack("{sfsf}", "floats", workload->floats, "others", workload->others));
    double repeats = workload->path_repeats;
    if (resource == RESOURCE_LATENCY)
        json_object_set_new(term, "path",
                            json_pack("{sfsfsfsfsfsfsf}", "rounds", repeats, "instructions",
                                      repeats * workload->path.steps, "local_loads",
                                      repeats * workload->path.local_loads, "barriers",
                                      repeats * workload->path.barriers, "hits",
                                      repeats * workload->path.hits, "misses",
                                      repeats * workload->path.misses, "memory_share",
                                      workload->far_share));
    return term;
}

static json_t *transfers_to_json(const Transfers *transfers)
{
    double in = transfers->bytes[HOST_TO_DEVICE];
    double out = transfers->bytes[DEVICE_TO_HOST];
    return json_pack("{sfso}", "ms", transfers->ms, "arithmetic",
                     json_sprintf("%s in and %s out / %s GB/s at these sizes", in_bytes(in).text,
                                  in_bytes(out).text,
                                  rounded((in + out) / fmax(transfers->ms, 1e-9) / 1e6).text));
}

static json_t *roofline_to_json(const Gpu *gpu, const Roofline *roofline)
{
    if (!roofline->exists)
        return NULL;
    return json_pack("{sfsfsfsfsfsf}", "intensity", roofline->intensity, "requested_intensity",
                     roofline->requested_intensity, "gflop_s", roofline->gflop_s, "peak_gflop_s",
                     roofline->peak_gflop_s, "peak_gb_s", gpu->global_gb_s, "ridge",
                     roofline->peak_gflop_s / gpu->global_gb_s);
}

static json_t *estimate_to_json(const Explanation *explanation)
{
    const Estimate *estimate = &explanation->estimate;
    json_t *terms = json_pack("{s{sfss}}", "launch", "ms", estimate->launch_ms, "arithmetic",
                              "to start and end any kernel");
    for (Resource resource = 0; resource < N_RESOURCES; resource++) {
        json_t *term = term_to_json(estimate, resource);
        if (term)
            json_object_set_new(terms, resource_names[resource], term);
    }
    json_object_set_new(terms, "overlap",
                        json_pack("{sfss}", "ms", estimate->overlap_ms, "arithmetic",
                                  "the cube root of the terms' cubes, less the longest"));
    json_object_set_new(terms, "transfer", transfers_to_json(&explanation->transfers));
    const char *longest = resource_names[estimate->longest];
    bool is_launch_bound = estimate->busy_ms[estimate->longest] < estimate->launch_ms;
    return json_pack("{sfs[ff]sssssoso*}", "device_ms", estimate->device_ms, "range_ms",
                     estimate->range_ms[0], estimate->range_ms[1], "bound",
                     is_launch_bound ? "launch" : longest, "longest", longest, "terms", terms,
                     "roofline", roofline_to_json(explanation->gpu, &explanation->roofline));
}

static json_t *resources_to_json(const Resources *resources)
{
    return json_pack("{sIsIss}", "registers", (json_int_t)resources->registers, "spill_bytes",
                     (json_int_t)resources->spill_bytes, "source",
                     resources->is_measured ? "measured" : "modelled");
}

static json_t *finding_to_json(const Finding *finding)
{
    json_t *json =
        json_pack("{sssssssf}", "kind", flaw_name(finding->kind), "message", finding->message,
                  "remedy", finding->remedy, "saving_ms", finding->saving_ms);
    if (finding->place.file) {
        json_put_text(json, "file", finding->place.file);
        json_put_int(json, "line", finding->place.line);
    }
    return json;
}

static void warn_of_sampling(const Explanation *explanation, json_t *result)
{
    const WarpFigures *warp = &explanation->warp;
    if (warp->is_cut_short)
        result_warn(result, "a warp ran too long to be traced to its end, so the figures assume "
                            "that it goes on as it began");
    if (warp->untraced_share >= NOTABLE_SHARE)
        result_warn(result,
                    say(result_language(result),
                        "%.0f%% of the instructions are in code that no traced work-item "
                        "ran, and are missing from the warp figures and the estimate"),
                    100 * warp->untraced_share);
}

static void warn_of_profile(const Gpu *gpu, json_t *result)
{
    if (gpu->is_borrowed)
        result_warn(result,
                    "the profile of %s has no \"architecture\", so its warps, banks "
                    "and caches are taken for the H100's",
                    gpu->name);
}

void describe_explanation(const Explanation *explanation, const Listing *listing, json_t *result)
{
    const Gpu *gpu = explanation->gpu;
    json_object_set_new(result, "labels",
                        json_pack("{ssssssssssss}", "counts", "counted", "time_ms", "measured",
                                  "warp", "modelled", "lines",
                                  "modelled, but for runs, which are counted", "estimate",
                                  "modelled", "findings", "modelled"));
    json_object_set_new(result, "warp", warp_to_json(gpu, &explanation->warp));
    json_object_set_new(result, "resources", resources_to_json(&explanation->resources));
    json_put_text(result, "runs_of", explanation->has_source_runs ? "source" : "optimised");
    json_t *lines = json_put_array(result, "lines");
    for (size_t i = 0; i < explanation->lines->len; i++)
        json_array_append_new(
            lines, line_to_json(gpu, &g_array_index(explanation->lines, LineFigures, i)));
    warn_of_sampling(explanation, result);
    json_object_set_new(result, "estimate", estimate_to_json(explanation));
    json_t *findings = json_put_array(result, "findings");
    for (size_t i = 0; i < explanation->findings->len; i++)
        json_array_append_new(findings,
                              finding_to_json(&g_array_index(explanation->findings, Finding, i)));
    warn_of_profile(gpu, result);
    describe_listing(listing, result);
}

void describe_explanation_totals(const Explanation *explanation, json_t *result)
{
    json_object_set_new(result, "warp", warp_to_json(explanation->gpu, &explanation->warp));
    json_object_set_new(result, "resources", resources_to_json(&explanation->resources));
    warn_of_sampling(explanation, result);
    json_object_set_new(result, "estimate", estimate_to_json(explanation));
    warn_of_profile(explanation->gpu, result);
}
