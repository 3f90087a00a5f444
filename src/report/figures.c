/* The headline figures of an explanation in words, for the terminal, a comparison and the page. */
#include "base/units.h"
#include "report/report.h"

#include <math.h>

static long double at(const json_t *result, const char *path)
{
    return json_count_value(json_find(result, path));
}

static void add(json_t *rows, const char *label, const char *origin, json_t *text)
{
    json_array_append_new(rows,
                          json_pack("{ssssso}", "label", label, "origin", origin, "text", text));
}

static void add_accesses(json_t *rows, const json_t *warp, const Language *language)
{
    static const char *const names[] = {"global_load",   "global_store", "global_atomic",
                                        "local_load",    "local_store",  "local_atomic",
                                        "constant_load", "image_load",   "image_store"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const json_t *access = json_object_get(warp, names[i]);
        if (at(access, "requests") == 0)
            continue;
        g_autofree char *label = g_strdelimit(g_strconcat(names[i], "s", NULL), "_", ' ');
        g_autoptr(GString) text = g_string_new(grouped(at(access, "requests")).text);
        g_string_append(text, " requests");
        if (json_object_get(access, "sectors"))
            g_string_append_printf(text, ", %s sectors (ideal %s)",
                                   grouped(at(access, "sectors")).text,
                                   grouped(at(access, "ideal_sectors")).text);
        if (json_object_get(access, "conflicts"))
            g_string_append_printf(text, ", %s conflicts", grouped(at(access, "conflicts")).text);
        add(rows, say(language, label), "modelled", json_string(text->str));
    }
}

static void add_warp(json_t *rows, const json_t *warp, const Language *language)
{
    add(rows, "active lanes", "modelled",
        json_sprintf("%.1Lf of %.0Lf per instruction (%.0Lf%%)",
                     at(warp, "efficiency") * at(warp, "size"), at(warp, "size"),
                     100 * at(warp, "efficiency")));
    add(rows, "branches", "modelled",
        json_sprintf("%s of %s diverge", grouped(at(warp, "divergent_branches")).text,
                     grouped(at(warp, "branches")).text));
    if (at(warp, "barriers") > 0)
        add(rows, "barriers", "modelled",
            json_sprintf("%s waits by warps", grouped(at(warp, "barriers")).text));
    add(rows, "imbalance", "modelled",
        json_sprintf(say(language, "the busiest work-item does %.2Lf times the mean"),
                     at(warp, "imbalance.ratio")));
    add(rows, "footprint", "modelled",
        json_sprintf("%s, each byte used %s times",
                     in_bytes((double)at(warp, "footprint.bytes")).text,
                     rounded((double)at(warp, "footprint.reuse")).text));
    const char *limit = json_string_value(json_find(warp, "occupancy.limit"));
    add(rows, "occupancy", "modelled",
        json_sprintf(say(language, "%.0Lf%%, %.0Lf groups per unit%s%s"),
                     100 * at(warp, "occupancy.ratio"), at(warp, "occupancy.groups_per_unit"),
                     limit ? ", limited by " : "", limit ? say(language, limit) : ""));
}

json_t *report_figures(const json_t *result, const Language *labels)
{
    json_t *rows = json_array();
    add(rows, "instructions", "counted", json_string(grouped(at(result, "counts.total")).text));
    add(rows, "flops", "counted", json_string(grouped(at(result, "counts.flops")).text));
    add(rows, "global bytes", "counted",
        json_sprintf("%s read, %s written",
                     in_bytes((double)at(result, "counts.bytes.global_read")).text,
                     in_bytes((double)at(result, "counts.bytes.global_written")).text));
    add_accesses(rows, json_object_get(result, "warp"), labels);
    add_warp(rows, json_object_get(result, "warp"), result_language(result));
    if (json_object_get(result, "resources"))
        add(rows, "registers", json_string_value(json_find(result, "resources.source")),
            json_sprintf(
                say(result_language(result), "%.0Lf per work-item, and %.0Lf bytes spilled"),
                at(result, "resources.registers"), at(result, "resources.spill_bytes")));
    const json_t *range = json_find(result, "estimate.range_ms");
    const json_t *roofline = json_find(result, "estimate.roofline");
    if (roofline)
        add(rows, "roofline", "modelled",
            json_sprintf("%s flops per byte (ridge %s), %s GFLOP/s",
                         rounded(json_get_number(roofline, "intensity")).text,
                         rounded(json_get_number(roofline, "ridge")).text,
                         rounded(json_get_number(roofline, "gflop_s")).text));
    add(rows, "estimate", "modelled",
        json_sprintf(
            "%s ms (%s to %s), bound by %s", rounded((double)at(result, "estimate.device_ms")).text,
            rounded(json_number_value(json_array_get(range, 0))).text,
            rounded(json_number_value(json_array_get(range, 1))).text,
            report_term_title(result, json_string_value(json_find(result, "estimate.bound")))));
    if (json_object_get(result, "time_ms"))
        add(rows, "device time", "measured",
            json_sprintf(
                "%s ms%s%s%s", rounded((double)at(result, "time_ms.device.median")).text,
                report_timed_as(result) ? " for " : "",
                report_timed_as(result) ? report_timed_as(result) : "",
                json_equal(json_find(result, "device.name"), json_find(result, "warp.model"))
                    ? ""
                    : ", not on the modelled GPU"));
    return rows;
}

static bool differs(const json_t *result, const json_t *other, const char *path)
{
    return !json_equal(json_find(result, path), json_find(other, path));
}

static GStrv size_options(const json_t *result, const Language *language)
{
    Geometry geometry = report_geometry(json_object_get(result, "launch"));
    g_autofree char *options = geometry_options(&geometry, language);
    return g_strsplit(options, " ", -1);
}

char *report_side_title(const json_t *result, const json_t *other)
{
    GString *title = g_string_new(json_get_text(result, "kernel"));
    if (!other || differs(result, other, "kernel"))
        return g_string_free(title, false);
    if (differs(result, other, "file"))
        g_string_append_printf(title, " in %s", json_get_text(result, "file"));
    size_t i = 0;
    json_t *option = NULL;
    json_array_foreach (json_object_get(result, "options"), i, option)
        if (!json_equal(option, json_array_get(json_object_get(other, "options"), i)))
            g_string_append_printf(title, " %s", json_string_value(option));
    g_auto(GStrv) own = size_options(result, result_language(result));
    g_auto(GStrv) others = size_options(other, result_language(result));
    for (i = 0; own[i]; i += 2)
        if (!g_str_equal(own[i + 1], others[i + 1]))
            g_string_append_printf(title, " %s %s", own[i], own[i + 1]);
    return g_string_free(title, false);
}

const char *report_term_title(const json_t *result, const char *term)
{
    return g_str_equal(term, "global")  ? "global memory"
           : g_str_equal(term, "local") ? say_in(result, "local memory")
                                        : term;
}

static const char *longest_part(const json_t *term)
{
    size_t i = 0;
    json_t *part = NULL;
    json_array_foreach (json_object_get(term, "parts"), i, part)
        if (json_get_number(part, "ms") == json_get_number(term, "ms"))
            return json_get_text(part, "name");
    return "none";
}

char *report_no_findings(const json_t *result)
{
    const json_t *estimate = json_object_get(result, "estimate");
    const char *bound = json_get_text(estimate, "bound");
    const json_t *term = json_object_get(json_object_get(estimate, "terms"), bound);
    double percent = 100 * json_get_number(term, "ms") / json_get_number(estimate, "device_ms");
    GString *text = g_string_new("None of the flaws that the model knows. ");
    if (g_str_equal(bound, "launch"))
        g_string_append_printf(
            text,
            "Starting the kernel takes %.0f%% of the estimate, so a larger launch would tell more.",
            percent);
    else
        g_string_append_printf(
            text,
            "The kernel is bound by %s (%s), which is at its limit for %.0f%% of the estimate.",
            report_term_title(result, bound), say_in(result, longest_part(term)), percent);
    if (at(result, "warp.untraced_share") >= 0.01 ||
        json_is_true(json_find(result, "warp.cut_short")))
        g_string_append(text, " Part of its work was not traced, and may hold more.");
    return g_string_free(text, false);
}

char *report_saving(const json_t *result, const json_t *finding)
{
    double ms = json_get_number(finding, "saving_ms");
    double percent = 100 * ms / (double)at(result, "estimate.device_ms");
    return percent < 1 ? g_strdup("In this launch, another limit hides its cost.")
                       : g_strdup_printf("Mending it would save about %s, %.0f%% of the estimate.",
                                         in_time(ms).text, percent);
}

char *report_sampling(const json_t *result)
{
    const json_t *warp = json_object_get(result, "warp");
    if (!json_get_bool(warp, "sampled"))
        return g_strdup("the whole launch was traced");
    return g_strdup_printf(say_in(result, "sampled: %s work-items in %s of %s work-groups were "
                                          "traced, and the figures scaled up"),
                           grouped(at(warp, "traced_work_items")).text,
                           grouped(at(warp, "traced_groups")).text,
                           grouped(at(warp, "groups")).text);
}

static size_t position_of(const json_t *rows, const json_t *row)
{
    size_t i = 0;
    while (i < json_array_size(rows) &&
           !json_equal(json_object_get(json_array_get(rows, i), "label"),
                       json_object_get(row, "label")))
        i++;
    return i;
}

json_t *report_figures_of_either(const json_t *first, const json_t *second)
{
    json_t *both = json_deep_copy(first);
    for (size_t i = 0, next = 0; i < json_array_size(second); i++, next++) {
        json_t *row = json_array_get(second, i);
        if (position_of(both, row) < json_array_size(both))
            next = position_of(both, row);
        else
            json_array_insert(both, next, row);
    }
    return both;
}
