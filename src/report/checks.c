/* What the checks found: a few words for a heading, each problem with its source, and the report of
 * `oclude check`. */
#include "report/table.h"

static bool text_is(const json_t *object, const char *key, const char *text)
{
    return g_strcmp0(json_get_text(object, key), text) == 0;
}

const char *report_race_verdict(const json_t *result)
{
    const json_t *checks = json_object_get(result, "checks");
    if (text_is(checks, "races", "none"))
        return json_get_bool(checks, "whole") ? "no data race" : "no data race in a sample";
    return text_is(checks, "races", "benign")     ? "only benign races"
           : text_is(checks, "races", "possible") ? "a possible data race"
           : text_is(checks, "races", "found")    ? "a data race"
                                                  : NULL;
}

static const char *title_of(const json_t *problem)
{
    static const char *const titles[][2] = {
        {"data-race", "data race"},        {"out-of-bounds", "out of bounds"},
        {"division-by-zero", "division"},  {"barrier-divergence", "barrier"},
        {"timeout", "endless loop"},       {"device-limit", "too large"},
        {"assertion-failed", "assertion"},
    };
    if (json_get_bool(problem, "benign"))
        return "benign race";
    if (json_get_bool(problem, "possible"))
        return "possible race";
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        if (text_is(problem, "kind", titles[i][0]))
            return titles[i][1];
    return json_get_text(problem, "kind");
}

/* In the order of the file, and without the indentation that they share. */
static void print_quotes(GString *out, const json_t *problem)
{
    const json_t *lines = json_object_get(problem, "lines");
    const json_t *source = json_object_get(problem, "source");
    size_t count = json_array_size(source);
    size_t indent = SIZE_MAX;
    for (size_t i = 0; i < count; i++)
        indent = MIN(indent, strspn(json_string_value(json_array_get(source, i)), " "));
    bool is_reversed = count == 2 && !json_object_get(problem, "other_file") &&
                       json_at_int(lines, 0) > json_at_int(lines, 1);
    for (size_t i = 0; i < count; i++) {
        size_t at = is_reversed ? 1 - i : i;
        const char *text = json_string_value(json_array_get(source, at));
        if (*text)
            g_string_append_printf(out, "%*d | %s\n", TITLE_WIDTH + 4, (int)json_at_int(lines, at),
                                   text + indent);
    }
}

void report_problems(GString *out, const json_t *result, Style style)
{
    size_t i = 0;
    json_t *problem = NULL;
    json_array_foreach (json_object_get(result, "problems"), i, problem) {
        print_paragraphs(g_string_append_c(out, '\n'), style, title_of(problem),
                         json_get_text(problem, "message"));
        print_quotes(out, problem);
        if (json_object_get(problem, "remedy"))
            print_entry(out, style, "remedy", "%s", json_get_text(problem, "remedy"));
    }
}

static void print_passed(GString *out, const json_t *result, Style style)
{
    print_entry(
        out, style, "checked",
        "the whole launch: races, uninitialised values, bounds, alignment, division, barriers");
    if (json_find(result, "checks.outputs"))
        print_entry(out, style, "outputs", "as expected");
    if (text_is(result, "status", "idle"))
        print_entry(out, style, "result",
                    say_in(result, "idle: no work-item wrote anything, so this says little"));
    else if (json_find(result, "launch.doubts"))
        print_entry(out, style, "result", "ok on this launch, but see the doubts about it above");
    else if (json_object_get(result, "problems"))
        print_entry(out, style, "result", "ok; --strict would fail it for what is listed above");
    else
        print_entry(out, style, "result",
                    "ok: nothing was found; other sizes or inputs may differ");
}

static void print_kernel(GString *out, const json_t *result, Style style)
{
    report_heading(out, result, style);
    report_arguments(out, result, style);
    report_problems(out, result, style);
    g_string_append_c(out, '\n');
    if (json_object_get(result, "error"))
        print_entry(out, style, "result", "%s", json_get_text(result, "status"));
    else
        print_passed(out, result, style);
    report_repeat(out, result, style);
}

void report_check(GString *out, const json_t *result, Style style)
{
    const json_t *results = json_object_get(result, "results");
    if (json_object_get(result, "launch"))
        print_kernel(out, result, style);
    if (!results)
        return;
    Table *table = table_new("lll");
    size_t i = 0;
    json_t *one = NULL;
    json_array_foreach (results, i, one) {
        const char *message = json_string_value(json_find(one, "error.message"));
        bool has_launch = json_object_get(one, "launch");
        if (has_launch)
            print_kernel(out, one, style);
        else
            print_entry(out, style, "kernel", "%s in %s", json_get_text(one, "kernel"),
                        json_get_text(one, "file"));
        if (message && !json_object_get(one, "problems"))
            print_paragraphs(has_launch ? g_string_append_c(out, '\n') : out, style, "error",
                             message);
        g_string_append_c(out, '\n');
        table_add(table, "%s\t%s", json_get_text(one, "kernel"), json_get_text(one, "status"));
    }
    print_entry(out, style, "summary", "%zu kernels", json_array_size(results));
    table_finish(table, out, style);
}
