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

enum { SHARE, RUNS, LANES, SECTORS, CONFLICTS, SPLIT, N_COLUMNS };

typedef struct {
    char text[N_COLUMNS][sizeof(Quantity)];
} Cells;

static const Cells headings[] = {
    {{"share", "runs", "active", "sectors", "bank", "warps"}},
    {{"", "counted", "lanes", "used/ideal", "conflicts", "split"}},
};

static Cells cells_of(const json_t *line)
{
    Cells cells = {0};
    const size_t size = sizeof *cells.text;
    double share = json_get_number(line, "share");
    double global = sum_over(line, "global", "requests");
    double local = sum_over(line, "local", "requests");
    double divergent = json_get_number(line, "divergent_branches");
    long double runs = json_count_value(json_object_get(line, "runs"));
    g_strlcpy(cells.text[RUNS],
              !json_object_get(line, "runs") ? "-"
              : runs == 0                    ? "#####"
                                             : grouped(runs).text,
              size);
    if (share >= 0.005)
        g_snprintf(cells.text[SHARE], size, "%.0f%%", 100 * share);
    if (json_object_get(line, "efficiency"))
        g_snprintf(cells.text[LANES], size, "%.0f%%", 100 * json_get_number(line, "efficiency"));
    if (global > 0)
        g_snprintf(cells.text[SECTORS], size, "%.3g/%.3g",
                   round(10 * sum_over(line, "global", "sectors") / global) / 10,
                   round(10 * sum_over(line, "global", "ideal_sectors") / global) / 10);
    if (local > 0)
        g_snprintf(cells.text[CONFLICTS], size, "%.3g",
                   round(10 * sum_over(line, "local", "conflicts") / local) / 10);
    if (divergent > 0)
        g_snprintf(cells.text[SPLIT], size, "%.0f%%",
                   ceil(100 * divergent / json_get_number(line, "branches")));
    return cells;
}

/* A column with nothing in it keeps the width 0, and leaves its room to the source. */
static void widen(size_t *widths, Cells cells)
{
    for (size_t i = 0; i < N_COLUMNS; i++) {
        size_t heading = MAX(strlen(headings[0].text[i]), strlen(headings[1].text[i]));
        if (*cells.text[i])
            widths[i] = MAX(widths[i], MAX(heading, strlen(cells.text[i])));
    }
}

/* Yields the room that they took. */
static size_t print_cells(GString *out, const size_t *widths, Cells cells)
{
    size_t start = out->len;
    for (size_t i = 0; i < N_COLUMNS; i++)
        if (widths[i])
            g_string_append_printf(out, " %*s", (int)widths[i], cells.text[i]);
    return out->len - start;
}

static void print_source_line(GString *out, Style style, const json_t *line, const size_t *widths,
                              size_t number, const char *text)
{
    double share = json_get_number(line, "share");
    g_string_append(out, !style.colour || share < WARM ? ""
                         : share < HOT                 ? "\033[33m"
                                                       : "\033[31m");
    size_t gutter = print_cells(out, widths, cells_of(line)) + strlen(" 1234: ");
    g_string_append_printf(out, " %4zu:%s%s%s", number, *text ? " " : "", text,
                           style.colour && share >= WARM ? "\033[0m" : "");
    print_end(out, style, gutter + strspn(text, " ") + 2);
}

static void print_file(GString *out, Style style, const json_t *result, const char *file,
                       const json_t *source)
{
    size_t count = json_array_size(source);
    g_autofree const json_t **lines = g_new0(const json_t *, count + CONTEXT_LINES + 1);
    size_t widths[N_COLUMNS] = {0};
    Cells second = headings[1];
    if (g_strcmp0(json_get_text(result, "runs_of"), "optimised") == 0)
        widths[RUNS] = g_strlcpy(second.text[RUNS], "optimised", sizeof *second.text);
    size_t i = 0;
    json_t *line = NULL;
    json_array_foreach (json_object_get(result, "lines"), i, line) {
        if (g_str_equal(json_get_text(line, "file"), file) &&
            (size_t)json_get_int(line, "line") <= count)
            lines[json_get_int(line, "line")] = line;
        widen(widths, cells_of(line));
    }
    size_t gutter = print_cells(g_string_append_c(out, '\n'), widths, headings[0]);
    print_cells(g_string_append_c(out, '\n'), widths, second);
    g_string_append_printf(out, "  %s\n", file);
    for (size_t number = 1, last = 0; number <= count; number++) {
        bool is_near = false;
        for (size_t other = number > CONTEXT_LINES ? number - 1 : 1;
             other <= number + CONTEXT_LINES; other++)
            is_near = is_near || lines[other];
        if (!is_near)
            continue;
        if (last && last + 1 < number)
            g_string_append_printf(out, "%*s\n", (int)gutter + 6, "...");
        print_source_line(out, style, lines[number], widths, number,
                          json_string_value(json_array_get(source, number - 1)));
        last = number;
    }
}

static void print_opening(GString *out, const json_t *result, Style style)
{
    g_autofree char *sampling = report_sampling(result);
    report_heading(out, result, style);
    print_entry(out, style, "model", "%s; %s", json_string_value(json_find(result, "warp.model")),
                sampling);
    const char *file = NULL;
    json_t *source = NULL;
    json_object_foreach (json_object_get(result, "source"), file, source)
        print_file(out, style, result, file, source);
    g_string_append(out, "  Runs are counted and the rest is modelled; sectors and conflicts are "
                         "per request of a warp.");
    print_end(out, style, 2);
}

static void print_estimate(GString *out, const json_t *result, Style style)
{
    const json_t *estimate = json_object_get(result, "estimate");
    print_entry(g_string_append_c(out, '\n'), style, "estimate",
                "modelled: the launch, the longest term, and what the others add to it");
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
                table_add(table, "%s\t%s\t%s ms\t%s%s", i ? "" : report_term_title(result, name),
                          parts ? say_in(result, json_get_text(part, "name")) : "",
                          rounded(json_get_number(part, "ms")).text,
                          say_in(result, json_get_text(part, "arithmetic")),
                          is_longest                      ? "  <- longest"
                          : g_str_equal(name, "transfer") ? "; not part of the kernel's time"
                                                          : "");
        }
    }
    table_add(table, "kernel\t\t%s ms\tlaunch + %s + overlap",
              rounded(json_get_number(estimate, "device_ms")).text,
              report_term_title(result, json_get_text(estimate, "longest")));
    table_finish(table, out, style);
}

static void print_findings(GString *out, const json_t *result, Style style)
{
    const json_t *findings = json_object_get(result, "findings");
    print_title(g_string_append_c(out, '\n'), style, "findings");
    g_autofree char *none = json_array_size(findings) ? NULL : report_no_findings(result);
    if (none)
        print_end(g_string_append(out, none), style, TITLE_WIDTH);
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        const char *file = json_get_text(finding, "file");
        if (i > 0)
            print_title(out, style, "");
        if (file && g_str_equal(file, json_get_text(result, "file")))
            g_string_append_printf(out, "line %d: ", (int)json_get_int(finding, "line"));
        else if (file)
            g_string_append_printf(out, "%s:%d: ", file, (int)json_get_int(finding, "line"));
        g_autofree char *saving = report_saving(result, finding);
        g_string_append_printf(out, "%s. %s", json_get_text(finding, "message"), saving);
        print_end(out, style, TITLE_WIDTH);
        const json_t *remedy = json_object_get(finding, "remedy");
        if (!json_equal(remedy, json_object_get(json_array_get(findings, i + 1), "remedy")))
            print_entry(out, style, "", "%s", json_string_value(remedy));
    }
}

static const char *text_for(const json_t *rows, const char *label)
{
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (g_str_equal(json_get_text(json_array_get(rows, i), "label"), label))
            return json_get_text(json_array_get(rows, i), "text");
    return "-";
}

static void print_figures(GString *out, const json_t *result, Style style)
{
    g_autoptr(json_t) figures = report_figures(result, result_language(result));
    Table *table = table_new("lll");
    size_t i = 0;
    json_t *figure = NULL;
    json_array_foreach (figures, i, figure)
        table_add(table, "%s\t%s\t%s", json_get_text(figure, "label"),
                  json_get_text(figure, "origin"), json_get_text(figure, "text"));
    table_finish(table, g_string_append_c(out, '\n'), style);
}

static Table *compare_figures(const json_t *result, const json_t *other, bool is_stacked)
{
    g_autoptr(json_t) first = report_figures(result, result_language(result));
    g_autoptr(json_t) second = report_figures(other, result_language(result));
    g_autoptr(json_t) both = report_figures_of_either(first, second);
    g_autofree char *title = report_side_title(result, other);
    g_autofree char *other_title = report_side_title(other, result);
    Table *table = table_new("llll");
    if (is_stacked) {
        table_add(table, "\t\tA:\t%s", title);
        table_add(table, "\t\tB:\t%s", other_title);
    } else {
        table_add(table, "\t\tA: %s\tB: %s", title, other_title);
    }
    for (size_t i = 0; i < json_array_size(both); i++) {
        const char *label = json_get_text(json_array_get(both, i), "label");
        const char *origin = json_get_text(json_array_get(both, i), "origin");
        const char *a = text_for(first, label);
        const char *b = text_for(second, label);
        if (!is_stacked) {
            table_add(table, "%s\t%s\t%s\t%s", label, origin, a, b);
        } else if (g_str_equal(a, b)) {
            table_add(table, "%s\t%s\tboth\t%s", label, origin, a);
        } else {
            table_add(table, "%s\t%s\tA\t%s", label, origin, a);
            table_add(table, "\t\tB\t%s", b);
        }
    }
    return table;
}

/* In a terminal that is too narrow for two columns, B goes under A. */
static void print_comparison(GString *out, const json_t *result, const json_t *other, Style style)
{
    g_autoptr(GString) wide = g_string_new(NULL);
    table_finish(compare_figures(result, other, false), wide, (Style){0});
    bool is_stacked = false;
    for (const char *line = wide->str; *line; line += strcspn(line, "\n") + 1)
        is_stacked |= style.width && strcspn(line, "\n") > style.width;
    table_finish(compare_figures(result, other, is_stacked), out, style);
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
            print_figures(out, result, style);
        print_estimate(out, sides[i], style);
        print_findings(out, sides[i], style);
        report_problems(out, sides[i], style);
    }
    if (!other)
        return;
    print_comparison(g_string_append(out, "\n==== side by side ====\n\n"), result, other, style);
    const char *detail =
        json_get_text(result, json_object_get(result, "outputs") ? "example" : "not_compared");
    print_entry(g_string_append_c(out, '\n'), style, "outputs", "%s%s%s", report_outputs(result),
                detail ? ": " : "", detail ? detail : "");
}
