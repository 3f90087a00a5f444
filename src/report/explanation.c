/* An explanation in the terminal: the annotated source, the figures, the estimate, the findings. */
#include "base/units.h"
#include "report/table.h"

#include <math.h>

/* A longer stretch without code is left out. */
#define CONTEXT_LINES 3
#define HOT 0.2
#define WARM 0.05

static double sum_over(const json_t *line, const char *space, const char *key)
{
    static const char *const kinds[] = {"load", "store", "atomic"};
    double sum = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *path = g_strdup_printf("%s_%s.%s", space, kinds[i], key);
        sum += (double)json_count_value(json_find(line, path));
    }
    return sum;
}

static void print_cell(GString *out, int width, bool is_shown, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
static void print_cell(GString *out, int width, bool is_shown, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_string_append_printf(out, " %*s", width, is_shown ? text : "");
}

static void print_source_line(GString *out, Style style, const json_t *line, int runs_width,
                              size_t number, const char *text)
{
    double share = json_get_number(line, "share");
    double global = sum_over(line, "global", "requests");
    double local = sum_over(line, "local", "requests");
    long double runs = json_count_value(json_object_get(line, "runs"));
    g_string_append(out, !style.colour || share < WARM ? ""
                         : share < HOT                 ? "\033[33m"
                                                       : "\033[31m");
    print_cell(out, 5, share >= 0.005, "%.0f%%", 100 * share);
    print_cell(out, runs_width, true, "%s",
               !json_object_get(line, "runs") ? "-"
               : runs == 0                    ? "#####"
                                              : grouped(runs).text);
    print_cell(out, 6, json_object_get(line, "efficiency"), "%.0f%%",
               100 * json_get_number(line, "efficiency"));
    print_cell(out, 10, global > 0, "%.3g/%.3g",
               round(10 * sum_over(line, "global", "sectors") / global) / 10,
               round(10 * sum_over(line, "global", "ideal_sectors") / global) / 10);
    print_cell(out, 9, local > 0, "%.3g",
               round(10 * sum_over(line, "local", "conflicts") / local) / 10);
    print_cell(out, 7, json_get_number(line, "divergent_branches") > 0, "%.0f%%",
               ceil(100 * json_get_number(line, "divergent_branches") /
                    json_get_number(line, "branches")));
    g_string_append_printf(out, " %4zu:%s%s%s\n", number, *text ? " " : "", text,
                           style.colour && share >= WARM ? "\033[0m" : "");
}

static void print_file(GString *out, Style style, const json_t *result, const char *file,
                       const json_t *source)
{
    size_t count = json_array_size(source);
    g_autofree const json_t **lines = g_new0(const json_t *, count + CONTEXT_LINES + 1);
    int runs_width = (int)strlen("counted");
    size_t i = 0;
    json_t *line = NULL;
    json_array_foreach (json_object_get(result, "lines"), i, line) {
        if (g_str_equal(json_get_text(line, "file"), file) &&
            (size_t)json_get_int(line, "line") <= count)
            lines[json_get_int(line, "line")] = line;
        runs_width = MAX(
            runs_width, (int)strlen(grouped(json_count_value(json_object_get(line, "runs"))).text));
    }
    g_string_append_printf(out, "\n %5s %*s %6s %10s %9s %7s\n", "share", runs_width, "runs",
                           "active", "sectors", "bank", "warps");
    g_string_append_printf(out, " %5s %*s %6s %10s %9s %7s  %s\n", "", runs_width, "counted",
                           "lanes", "/ideal", "conflicts", "split", file);
    for (size_t number = 1, last = 0; number <= count; number++) {
        bool is_near = false;
        for (size_t other = number > CONTEXT_LINES ? number - 1 : 1;
             other <= number + CONTEXT_LINES; other++)
            is_near = is_near || lines[other];
        if (!is_near)
            continue;
        if (last && last + 1 < number)
            g_string_append_printf(out, "%*s\n", runs_width + 48, "...");
        print_source_line(out, style, lines[number], runs_width, number,
                          json_string_value(json_array_get(source, number - 1)));
        last = number;
    }
}

static void print_opening(GString *out, const json_t *result, Style style)
{
    g_autofree char *sampling = report_sampling(json_object_get(result, "warp"));
    report_heading(out, result, style);
    print_title(out, style, "model");
    g_string_append_printf(out, "%s; %s\n", json_string_value(json_find(result, "warp.model")),
                           sampling);
    const char *file = NULL;
    json_t *source = NULL;
    json_object_foreach (json_object_get(result, "source"), file, source)
        print_file(out, style, result, file, source);
    g_string_append(out, "  Runs are counted and the rest is modelled; sectors and conflicts are "
                         "per request of a warp.\n");
}

static void print_estimate(GString *out, const json_t *estimate, Style style)
{
    print_title(g_string_append_c(out, '\n'), style, "estimate");
    g_string_append(out, "modelled: the launch, and then the longest term, since they overlap\n");
    Table *table = table_new("llrl");
    const char *name = NULL;
    json_t *term = NULL;
    json_object_foreach (json_object_get(estimate, "terms"), name, term) {
        const json_t *parts = json_object_get(term, "parts");
        for (size_t i = 0; i < MAX(json_array_size(parts), 1); i++) {
            const json_t *part = parts ? json_array_get(parts, i) : term;
            bool is_longest = g_str_equal(name, json_get_text(estimate, "longest")) &&
                              json_get_number(part, "ms") == json_get_number(term, "ms");
            if (json_get_text(part, "arithmetic"))
                table_add(table, "%s\t%s\t%s ms\t%s%s", i ? "" : report_term_title(name),
                          parts ? json_get_text(part, "name") : "",
                          rounded(json_get_number(part, "ms")).text,
                          json_get_text(part, "arithmetic"),
                          is_longest                      ? "  <- longest"
                          : g_str_equal(name, "transfer") ? "; not part of the kernel's time"
                                                          : "");
        }
    }
    table_add(table, "kernel\t\t%s ms\tlaunch + %s",
              rounded(json_get_number(estimate, "device_ms")).text,
              report_term_title(json_get_text(estimate, "longest")));
    table_finish(table, out);
}

static void print_findings(GString *out, const json_t *result, Style style)
{
    const json_t *findings = json_object_get(result, "findings");
    print_title(g_string_append_c(out, '\n'), style, "findings");
    if (json_array_size(findings) == 0)
        g_string_append(out, "none: the model sees no waste worth mending\n");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        const char *file = json_get_text(finding, "file");
        if (i > 0)
            print_title(out, style, "");
        if (file && g_str_equal(file, json_get_text(result, "file")))
            g_string_append_printf(out, "line %d: ", (int)json_get_int(finding, "line"));
        else if (file)
            g_string_append_printf(out, "%s:%d: ", file, (int)json_get_int(finding, "line"));
        g_string_append_printf(out, "%s\n", json_get_text(finding, "message"));
        print_title(out, style, "");
        print_sentence(out, json_get_text(finding, "remedy"));
    }
}

static const char *text_for(const json_t *rows, const char *label)
{
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (g_str_equal(json_get_text(json_array_get(rows, i), "label"), label))
            return json_get_text(json_array_get(rows, i), "text");
    return NULL;
}

static void print_figures(GString *out, const json_t *result, const json_t *other)
{
    g_autoptr(json_t) first = report_figures(result);
    g_autoptr(json_t) second = other ? report_figures(other) : NULL;
    g_autoptr(json_t) both = report_figures_of_either(first, second);
    Table *table = table_new(other ? "llll" : "lll");
    if (other) {
        g_autofree char *a = report_side_title(result, other);
        g_autofree char *b = report_side_title(other, result);
        table_add(table, "\t\tA: %s\tB: %s", a, b);
    }
    for (size_t i = 0; i < json_array_size(both); i++) {
        const char *label = json_get_text(json_array_get(both, i), "label");
        const char *a = text_for(first, label);
        const char *b = text_for(second, label);
        table_add(table, "%s\t%s\t%s%s%s", label, json_get_text(json_array_get(both, i), "origin"),
                  a ? a : "-", other ? "\t" : "",
                  b       ? b
                  : other ? "-"
                          : "");
    }
    table_finish(table, g_string_append_c(out, '\n'));
}

void report_explanation(GString *out, const json_t *result, Style style)
{
    const json_t *other = json_object_get(result, "compared");
    const json_t *sides[] = {result, other};
    for (size_t i = 0; i < G_N_ELEMENTS(sides) && sides[i]; i++) {
        if (other)
            g_string_append_printf(out, "%s==== %c ====\n", i ? "\n" : "", "AB"[i]);
        print_opening(out, sides[i], style);
        if (!other)
            print_figures(out, result, NULL);
        print_estimate(out, json_object_get(sides[i], "estimate"), style);
        print_findings(out, sides[i], style);
    }
    if (other)
        print_figures(g_string_append(out, "\n==== side by side ====\n"), result, other);
}
