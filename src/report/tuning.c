/* The result of `oclude tune` in the terminal. */
#include "base/units.h"
#include "report/table.h"
#include "tune/space.h"

#include <math.h>

#define SHOWN_RANKS 10
#define SHOWN_FAILURES 5

char *report_configuration(const json_t *record)
{
    GString *text = g_string_new(NULL);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(record, "configuration"), name, value) {
        g_autofree char *spelt = space_value_text(value);
        g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", name, spelt);
    }
    return g_string_free(text, false);
}

bool report_is_modelled(const json_t *result)
{
    return json_is_true(json_find(result, "results.0.modelled"));
}

static double median_ms(const json_t *record)
{
    return json_number_value(json_find(record, "time_ms.median"));
}

Quantity report_figure_value(double value)
{
    return value == floor(value) ? grouped(value) : rounded(value);
}

static void print_opening(GString *out, const json_t *result, Style style)
{
    bool is_replay = json_get_text(result, "replayed");
    print_title(out, style, is_replay ? "replay of" : "kernel");
    if (is_replay) {
        g_string_append_printf(out, "%s, whose optimum is %s ms\n",
                               json_get_text(result, "replayed"),
                               rounded(json_get_number(result, "optimum_ms")).text);
    } else {
        g_string_append_printf(out, "%s in %s\n", json_get_text(result, "kernel"),
                               json_get_text(result, "file"));
        print_entry(out, style, "device", "%s",
                    json_string_value(json_find(result, "device.name")));
        g_autofree char *reference = report_configuration(json_object_get(result, "reference"));
        bool is_given = g_str_equal(json_get_text(result, "checked_against"), "expect");
        print_entry(out, style, "outputs", "checked against %s", is_given ? "--expect" : reference);
        report_arguments(out, result, style);
    }
    print_title(out, style, "search");
    g_string_append_printf(out, "%s, %s of %s configurations", json_get_text(result, "strategy"),
                           grouped(json_array_size(json_object_get(result, "results"))).text,
                           grouped(json_get_int(result, "configurations")).text);
    if (json_get_int(result, "earlier_results"))
        g_string_append_printf(out, ", %s from before",
                               grouped(json_get_int(result, "earlier_results")).text);
    g_string_append_c(out, '\n');
}

static void print_ranks(GString *out, const json_t *result, Style style)
{
    const json_t *results = json_object_get(result, "results");
    Table *table = table_new("rrrrl");
    table_add(table, "\tms\tspread\tlaunches\tconfiguration");
    for (size_t i = 0; i < SHOWN_RANKS && json_find(json_array_get(results, i), "time_ms"); i++) {
        const json_t *record = json_array_get(results, i);
        const json_t *spread = json_find(record, "time_ms.spread");
        g_autofree char *configuration = report_configuration(record);
        g_autofree char *share =
            spread && median_ms(record) > 0
                ? g_strdup_printf("%s%.1f%%", style.unicode ? "±" : "+-",
                                  100 * json_number_value(spread) / median_ms(record))
                : NULL;
        table_add(table, "%zu\t%s\t%s\t%zu\t%s", i + 1, rounded(median_ms(record)).text,
                  share ? share : "", json_array_size(json_find(record, "time_ms.samples")),
                  configuration);
    }
    const char *translation = report_timed_as(result);
    const char *model = json_get_text(result, "model");
    if (report_is_modelled(result))
        print_entry(g_string_append_c(out, '\n'), style, "ranking", "modelled%s%s",
                    model ? ", for " : "", model ? model : "");
    else
        print_entry(g_string_append_c(out, '\n'), style, "ranking", "measured, median%s%s",
                    translation ? "; of " : "", translation ? translation : "");
    table_finish(table, out, style);
}

static void print_failures(GString *out, const json_t *result, Style style)
{
    size_t count = 0;
    size_t i = 0;
    json_t *record = NULL;
    json_array_foreach (json_object_get(result, "results"), i, record) {
        if (json_object_get(record, "time_ms") || ++count > SHOWN_FAILURES)
            continue;
        const char *message = json_string_value(json_find(record, "error.message"));
        g_autofree char *configuration = report_configuration(record);
        print_entry(count == 1 ? g_string_append_c(out, '\n') : out, style,
                    count == 1 ? "failed" : "", "%s: %s", configuration,
                    json_get_text(record, "status"));
        if (message) {
            print_entry(out, style, "", "  %.*s", (int)strcspn(message, "\n"), message);
        }
    }
    if (count > SHOWN_FAILURES) {
        print_entry(out, style, "", "and %zu more; --format json lists all",
                    count - SHOWN_FAILURES);
    }
}

char *report_gain(const json_t *result)
{
    const json_t *first = json_object_get(result, "first");
    double best_ms = median_ms(json_object_get(result, "best"));
    if (!first ||
        json_get_int(first, "index") == json_integer_value(json_find(result, "best.index")) ||
        best_ms <= 0)
        return NULL;
    g_autofree char *configuration = report_configuration(first);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s times as fast as the first configuration, %s",
                    rounded(median_ms(first) / best_ms).text, configuration);
    const json_t *reasons = json_find(result, "why.reasons");
    if (reasons)
        g_string_append(text, json_array_size(reasons)
                                  ? ". It has "
                                  : ". Neither the counts nor the model tell why; caches, "
                                    "registers or the driver's compiler may");
    report_join(text, reasons, "; ", false);
    return g_string_free(g_string_append_c(text, '.'), false);
}

static void print_why(GString *out, const json_t *result, Style style)
{
    g_autofree char *gain = report_gain(result);
    if (!gain)
        return;
    print_entry(g_string_append_c(out, '\n'), style, "why it wins", "%s", gain);
    Table *table = table_new("lrrl");
    bool has_model = false;
    size_t i = 0;
    json_t *figure = NULL;
    json_array_foreach (json_find(result, "why.figures"), i, figure) {
        const char *origin = json_get_text(figure, "origin");
        has_model |= g_str_equal(origin, "modelled");
        if (i == 0)
            table_add(table, "at -O%d\tbest\tfirst\t",
                      (int)json_integer_value(json_find(result, "why.level")));
        table_add(table, "%s\t%s\t%s\t%s", json_get_text(figure, "label"),
                  report_figure_value(json_get_number(figure, "best")).text,
                  report_figure_value(json_get_number(figure, "first")).text, origin);
    }
    table_finish(table, out, style);
    if (has_model)
        g_string_append_printf(out, "  Modelled for: %s\n",
                               json_string_value(json_find(result, "why.model")));
}

char *report_best_checks(const json_t *result)
{
    const json_t *checks = json_find(result, "best.checks");
    const char *races = json_get_text(checks, "races");
    const char *uninitialised = json_get_text(checks, "uninitialised");
    return g_strdup_printf(
        "data races: %s; uninitialised values: %s%s", races ? races : "not checked",
        uninitialised ? uninitialised : "not checked",
        checks && !json_get_bool(checks, "whole") ? say_in(result, "; in some work-groups only")
                                                  : "");
}

void report_tuning(GString *out, const json_t *result, Style style)
{
    const json_t *best = json_object_get(result, "best");
    print_opening(out, result, style);
    if (best)
        print_ranks(out, result, style);
    print_failures(out, result, style);
    if (!best)
        return;
    print_why(out, result, style);
    g_autofree char *checks = report_best_checks(result);
    print_entry(g_string_append_c(out, '\n'), style, "winner", "%s", checks);
    print_title(out, style, "best");
    report_best(out, result);
    g_string_append_c(out, '\n');
}

void report_best(GString *out, const json_t *result)
{
    const json_t *best = json_object_get(result, "best");
    report_join(out, json_object_get(best, "options"), " ", true);
    if (json_object_get(best, "launch")) {
        Geometry geometry = report_geometry(json_object_get(best, "launch"));
        g_autofree char *sizes = geometry_options(&geometry, result_language(result));
        g_string_append_printf(out, " %s", sizes);
    }
    const json_t *offset = json_find(best, "launch.offset");
    if (offset)
        report_join(g_string_append(out, " --offset "), offset, ",", false);
}
