/* One work-item's steps: each source line that it visits, and under it what happened. */
#include "base/units.h"
#include "report/table.h"

#define GUTTER 14

static void append_event(GString *out, const json_t *result, const json_t *event)
{
    const char *kind = json_get_text(event, "kind");
    const char *name = json_get_text(event, "name");
    const char *value = json_get_text(event, "value");
    const char *call = json_get_text(event, "call");
    g_string_append_printf(out, "%-8s", kind);
    if (!name)
        g_string_append(out, value ? value : say_in(result, "waits for the work-group"));
    else if (json_get_bool(event, "out_of_bounds"))
        g_string_append_printf(out, "%s is out of bounds", name);
    else if (g_str_equal(kind, "atomic"))
        g_string_append_printf(out, "%s(&%s)%s%s", say_built_in(result_language(result), call),
                               name, value ? " returns " : "", value ? value : "");
    else if (value)
        g_string_append_printf(out, "%s = %s", name, value);
    else
        g_string_append_printf(out, "%s (%s)", name,
                               in_bytes(json_get_number(event, "bytes")).text);
}

static void print_step(GString *out, const json_t *result, const json_t *step, Style style)
{
    const json_t *source =
        json_object_get(json_object_get(result, "source"), json_get_text(step, "file"));
    const char *text = json_string_value(json_array_get(source, json_get_int(step, "line") - 1));
    g_string_append_printf(out, "%7s %4d: %s", grouped(json_get_number(step, "step")).text,
                           (int)json_get_int(step, "line"), text ? text + strspn(text, " ") : "");
    print_end(out, style, GUTTER + 2);
    size_t i = 0;
    json_t *event = NULL;
    json_array_foreach (json_object_get(step, "events"), i, event) {
        g_string_append_printf(out, "%*s%s", GUTTER + 4, "",
                               !style.colour                           ? ""
                               : json_get_bool(event, "out_of_bounds") ? "\033[1;31m"
                                                                       : "\033[36m");
        append_event(out, result, event);
        g_string_append(out, style.colour ? "\033[0m\n" : "\n");
    }
}

static void print_ending(GString *out, const json_t *result, Style style)
{
    const json_t *trace = json_object_get(result, "trace");
    const json_t *fault = json_object_get(trace, "fault");
    g_string_append_c(out, '\n');
    if (fault)
        print_entry(out, style, "fault", "%s", json_get_text(fault, "message"));
    else
        print_entry(out, style, "end", "after %s%s steps",
                    json_get_bool(trace, "cut_short") ? "more than " : "",
                    grouped(json_get_number(trace, "total_steps")).text);
    if (json_object_get(trace, "faulty_item")) {
        print_title(out, style, "");
        g_string_append(out, say_in(result, "another work-item faults: try --item "));
        report_join(out, json_object_get(trace, "faulty_item"), ",", false);
        g_string_append_c(out, '\n');
    }
}

static void append_place_in_grid(GString *out, const json_t *result, const json_t *item)
{
    Geometry geometry = report_geometry(json_object_get(result, "launch"));
    uint64_t local_id[3] = {0};
    uint64_t group_id[3] = {0};
    for (unsigned d = 0; d < geometry.dims; d++) {
        local_id[d] = json_at_int(item, d) % geometry.local[d];
        group_id[d] = json_at_int(item, d) / geometry.local[d];
    }
    g_autofree char *in_group = g_strdelimit(size_text(local_id, geometry.dims), "x", ',');
    g_autofree char *in_grid = g_strdelimit(size_text(group_id, geometry.dims), "x", ',');
    const Language *language = result_language(result);
    g_string_append_printf(out, " of the grid: %s %s in %s %s",
                           say_built_in(language, "get_local_id"), in_group,
                           say_built_in(language, "get_group_id"), in_grid);
}

void report_steps(GString *out, const json_t *result, Style style)
{
    const json_t *trace = json_object_get(result, "trace");
    const json_t *steps = json_object_get(trace, "steps");
    report_heading(out, result, style);
    report_arguments(out, result, style);
    print_title(out, style, say_in(result, "work-item"));
    report_join(out, json_object_get(trace, "item"), ",", false);
    if (result_language(result)->launches_grids)
        append_place_in_grid(out, result, json_object_get(trace, "item"));
    g_string_append(out, "\n\n   step line\n");
    bool shows_last = json_object_get(trace, "fault") && !json_get_bool(trace, "cut_short");
    g_autofree char *gap = g_strdup_printf("%*s... %s %s steps; --limit 0 shows all\n", GUTTER, "",
                                           grouped(json_get_number(trace, "left_out")).text,
                                           shows_last ? "earlier" : "more");
    if (json_get_int(trace, "left_out") && shows_last)
        g_string_append(out, gap);
    const char *file = json_get_text(result, "file");
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        if (!g_str_equal(file, json_get_text(step, "file")))
            g_string_append_printf(out, "%*sin %s\n", GUTTER, "", json_get_text(step, "file"));
        file = json_get_text(step, "file");
        print_step(out, result, step, style);
    }
    if (json_get_int(trace, "left_out") && !shows_last)
        g_string_append(out, gap);
    print_ending(out, result, style);
}
