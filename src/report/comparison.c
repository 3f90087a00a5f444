/* The result of `oclude compare`, for the terminal and for a pull request. */
#include "report/table.h"

#include <math.h>

#define TIME_KEY "time_ms.device.median"

typedef struct {
    Quantity a;
    Quantity b;
    char *change;
} Cells;

static Quantity figure_at(const json_t *result, const char *side, const char *key)
{
    if (g_str_equal(key, TIME_KEY))
        return rounded(
            json_get_number(json_object_get(result, "timing"), *side == 'a' ? "a_ms" : "b_ms"));
    const json_t *figure = json_find(json_object_get(result, side), key);
    return json_is_real(figure) ? rounded(json_real_value(figure))
                                : grouped(json_count_value(figure));
}

static Cells cells_of(const json_t *result, const char *key, const json_t *ratio)
{
    double times = json_number_value(ratio);
    GString *change = g_string_new(!json_is_number(ratio) ? "new" : times == 1 ? "same" : NULL);
    if (change->len == 0)
        g_string_printf(change, times < 2 ? "%+.3g%%" : "%.1f times",
                        times < 2 ? 100 * (times - 1) : times);
    const json_t *timing = json_object_get(result, "timing");
    if (g_str_equal(key, TIME_KEY))
        g_string_append_printf(change, ", %s (%d pairs, p = %.1g)",
                               json_get_bool(timing, "significant") ? "significant"
                                                                    : "may be noise",
                               (int)json_get_int(timing, "pairs"), json_get_number(timing, "p"));
    size_t i = 0;
    json_t *limit = NULL;
    json_array_foreach (json_object_get(result, "limits"), i, limit)
        if (g_str_equal(json_get_text(limit, "key"), key))
            g_string_append_printf(change, ", %s the limit of %+g%%",
                                   json_get_bool(limit, "exceeded") ? "OVER" : "within",
                                   json_get_number(limit, "percent"));
    return (Cells){figure_at(result, "a", key), figure_at(result, "b", key),
                   g_string_free(change, false)};
}

static const char *origin_of(const char *key)
{
    return g_str_has_prefix(key, "counts.")                                       ? "counted"
           : g_str_has_prefix(key, "warp.") || g_str_has_prefix(key, "estimate.") ? "modelled"
           : g_str_equal(key, TIME_KEY)                                           ? "measured"
                                                                                  : "";
}

const char *report_outputs(const json_t *result)
{
    const char *outputs = json_get_text(result, "outputs");
    return !outputs                        ? "not compared"
           : g_str_equal(outputs, "close") ? "close: equal within rounding"
                                           : outputs;
}

static char *side_text(const json_t *result, const char *key)
{
    const json_t *side = json_object_get(result, key);
    const char *edited = json_string_value(json_find(side, "replay.edited"));
    const char *recording = json_string_value(json_find(side, "replay.recording"));
    g_autofree char *launch = report_launch(side);
    g_autoptr(GString) options = g_string_new(NULL);
    report_join(options, json_object_get(side, "options"), " ", true);
    return g_strdup_printf("%s in %s, with %s; %s", result_kernel(side),
                           edited      ? edited
                           : recording ? recording
                                       : json_get_text(side, "file"),
                           options->str, launch);
}

void report_comparison(GString *out, const json_t *result, Style style)
{
    g_autofree char *first = side_text(result, "a");
    g_autofree char *second = side_text(result, "b");
    print_entry(out, style, "A", "%s", first);
    print_entry(out, style, "B", "%s", second);
    print_entry(out, style, "outputs", "%s", report_outputs(result));
    g_string_append_c(out, '\n');
    Table *table = table_new("llrrl");
    table_add(table, "figure\t\tA\tB\tchange");
    const char *key = NULL;
    json_t *ratio = NULL;
    json_object_foreach (json_object_get(result, "ratios"), key, ratio) {
        Cells cells = cells_of(result, key, ratio);
        table_add(table, "%s\t%s\t%s\t%s\t%s", key, origin_of(key), cells.a.text, cells.b.text,
                  cells.change);
        g_free(cells.change);
    }
    table_finish(table, out, style);
}

/* As character references, which neither Markdown nor a forge's mentions and links look into. */
static void append_escaped(GString *out, const char *text)
{
    for (; *text; text++)
        if (g_ascii_iscntrl(*text))
            g_string_append_c(out, ' ');
        else if (strchr("\\`*_[]<>|~&#@!$:", *text))
            g_string_append_printf(out, "&#%d;", *text);
        else
            g_string_append_c(out, *text);
}

static void append_item(GString *out, const char *label, const char *text)
{
    g_string_append_printf(out, "- **%s:** ", label);
    append_escaped(out, text);
    g_string_append_c(out, '\n');
}

void report_comparison_markdown(GString *out, const json_t *result)
{
    json_t *ratios = json_object_get(result, "ratios");
    g_string_append_printf(out, "### oclude compare: %s\n\n", json_get_text(result, "status"));
    if (json_object_get(result, "error"))
        append_item(out, "Error", json_string_value(json_find(result, "error.message")));
    if (!ratios)
        return;
    g_autofree char *first = side_text(result, "a");
    g_autofree char *second = side_text(result, "b");
    append_item(out, "A", first);
    append_item(out, "B", second);
    append_item(out, "Outputs", report_outputs(result));
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(result, "warnings"), i, item)
        append_item(out, "Warning", json_string_value(item));
    g_string_append(out, "\n| Figure | | A | B | Change |\n|---|---|--:|--:|---|\n");
    const char *key = NULL;
    json_object_foreach (ratios, key, item) {
        Cells cells = cells_of(result, key, item);
        append_escaped(g_string_append(out, "| "), key);
        g_string_append_printf(out, " | %s | %s | %s | %s |\n", origin_of(key), cells.a.text,
                               cells.b.text, cells.change);
        g_free(cells.change);
    }
}
