/* A recording in the terminal: kernels, transfers, builds, devices, findings, and what to do next.
 */
#include "report/table.h"

#define MOST_KERNELS 20
#define MOST_PROGRAMS 3
#define MOST_NAMES 3
#define MOST_REASONS 5

static const char *plural(double count, const char *ending)
{
    return count == 1 ? "" : ending;
}

static Quantity time_at(const json_t *object, const char *key)
{
    return json_object_get(object, key) ? in_time(json_get_number(object, key)) : (Quantity){"-"};
}

static double sum_of(const json_t *rows, const char *key, size_t first)
{
    double sum = 0;
    for (size_t i = first; i < json_array_size(rows); i++)
        sum += json_get_number(json_array_get(rows, i), key);
    return sum;
}

static json_t *first_items(const json_t *items, size_t count)
{
    json_t *first = json_array();
    for (size_t i = 0; i < MIN(json_array_size(items), count); i++)
        json_array_append(first, json_array_get(items, i));
    return first;
}

/* The first few of a list, and how many more there are. */
static char *some_of(const json_t *items)
{
    g_autoptr(json_t) first = first_items(items, MOST_NAMES);
    GString *text = g_string_new(NULL);
    report_join(text, first, ", ", false);
    if (json_array_size(items) > MOST_NAMES)
        g_string_append_printf(text, " and %s more",
                               grouped(json_array_size(items) - MOST_NAMES).text);
    return g_string_free(text, false);
}

/* The same for a table, where room is short. */
static char *first_of(const json_t *items, size_t count)
{
    g_autoptr(json_t) first = first_items(items, count);
    GString *text = g_string_new(json_array_size(items) ? NULL : "-");
    report_join(text, first, ",", false);
    return g_string_free(g_string_append(text, json_array_size(items) > count ? ",..." : ""),
                         false);
}

static void print_opening(GString *out, const json_t *result, Style style)
{
    double processes = json_get_number(result, "processes");
    print_title(out, style, "recording");
    g_string_append_printf(out, "%s, of %s", json_get_text(result, "file"),
                           json_get_text(result, "program"));
    if (processes > 0)
        g_string_append_printf(out, ": %s from its first OpenCL call",
                               time_at(result, "duration_ms").text);
    if (processes > 1)
        g_string_append_printf(out, ", in %s processes", grouped(processes).text);
    if (json_get_int(result, "exit_status"))
        g_string_append_printf(out, "; its exit status was %d",
                               (int)json_get_int(result, "exit_status"));
    if (json_get_int(result, "signal"))
        g_string_append_printf(out, "; signal %d ended it", (int)json_get_int(result, "signal"));
    if (!json_get_bool(result, "complete"))
        g_string_append(out, "; the recording ends early");
    print_end(out, style, TITLE_WIDTH);
}

/* `noun` is what the rows count. */
static void print_lacking_times(GString *out, Style style, const json_t *rows, const char *noun)
{
    static const char *const kinds[][2] = {{"failed", "that failed"},
                                           {"unfinished", "whose end the recording lacks"},
                                           {"untimed", "that the driver did not time"}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        double count = sum_of(rows, kinds[i][0], 0);
        if (count == 0)
            continue;
        g_autoptr(json_t) names = json_array();
        for (size_t j = 0; j < json_array_size(rows); j++) {
            const json_t *row = json_array_get(rows, j);
            if (json_get_int(row, kinds[i][0]))
                json_array_append(
                    names, json_object_get(row, json_get_text(row, "kind") ? "kind" : "name"));
        }
        g_autofree char *some = some_of(names);
        g_string_append_printf(out, "  The times leave out %s %s%s %s (%s).", grouped(count).text,
                               noun, plural(count, g_str_has_suffix(noun, "h") ? "es" : "s"),
                               kinds[i][1], some);
        print_end(out, style, 2);
    }
}

static char *sizes_of(const json_t *kernel)
{
    double shapes = json_get_number(kernel, "distinct_shapes");
    if (shapes > 1)
        return g_strdup_printf("%s shapes", grouped(shapes).text);
    GString *text = g_string_new(NULL);
    report_join(text, json_find(kernel, "shapes.0.global"), "x", false);
    const json_t *local = json_find(kernel, "shapes.0.local");
    report_join(g_string_append(text, local ? "/" : ""), local, "x", false);
    return g_string_free(text, false);
}

static void add_kernel(Table *table, const json_t *kernel, bool has_sizes)
{
    Quantity share = {"-"};
    if (json_object_get(kernel, "share"))
        g_snprintf(share.text, sizeof share.text, "%.1f%%", 100 * json_get_number(kernel, "share"));
    g_autofree char *sizes = sizes_of(kernel);
    g_autofree char *captured = first_of(json_object_get(kernel, "captured"), 2);
    table_add(table, "%s\t%s\t%s\t%s\t%s%s\t%s\t%s%s%s", json_get_text(kernel, "name"), share.text,
              time_at(kernel, "device_ms").text, grouped(json_get_number(kernel, "launches")).text,
              json_get_bool(kernel, "disturbed") ? "*" : "", time_at(kernel, "median_ms").text,
              time_at(kernel, "spread_ms").text, has_sizes ? sizes : "", has_sizes ? "\t" : "",
              captured);
}

/* Yields the width of its widest line. */
static size_t print_kernel_table(GString *out, const json_t *kernels, bool has_sizes)
{
    Table *table = table_new("lrrrrrll");
    table_add(table, "name\tshare\ttime\tlaunches\tmedian\tspread\t%scaptured",
              has_sizes ? "global/local\t" : "");
    for (size_t i = 0; i < MIN(json_array_size(kernels), MOST_KERNELS); i++)
        add_kernel(table, json_array_get(kernels, i), has_sizes);
    size_t start = out->len;
    table_finish(table, out, (Style){0});
    size_t widest = 0;
    for (const char *line = out->str + start; *line; line += strcspn(line, "\n") + 1)
        widest = MAX(widest, strcspn(line, "\n"));
    return widest;
}

static void print_reasons(GString *out, const json_t *kernels, Style style)
{
    g_autoptr(json_t) names = json_object(); /* by reason */
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (kernels, i, item)
        if (json_get_text(item, "no_replay"))
            json_array_append(json_put_array(names, json_get_text(item, "no_replay")),
                              json_object_get(item, "name"));
    const char *reason = NULL;
    i = 0;
    json_object_foreach (names, reason, item) {
        g_autofree char *some = some_of(item);
        if (i++ == MOST_REASONS)
            break;
        g_string_append_printf(out, "  %s cannot be replayed, since %s.", some, reason);
        print_end(out, style, 2);
    }
}

static void print_kernels(GString *out, const json_t *result, Style style)
{
    const json_t *kernels = json_object_get(result, "kernels");
    size_t count = json_array_size(kernels);
    g_string_append_c(out, '\n');
    if (count == 0) {
        print_entry(out, style, "kernels", "none: %s", json_get_text(result, "no_kernels"));
        return;
    }
    double launches = sum_of(kernels, "launches", 0);
    double ms = sum_of(kernels, "device_ms", 0);
    print_entry(out, style, "kernels", "%s launch%s%s%s", grouped(launches).text,
                plural(launches, "es"), ms > 0 ? " in " : "", ms > 0 ? in_time(ms).text : "");
    /* A narrow terminal does without the sizes. */
    size_t start = out->len;
    if (print_kernel_table(out, kernels, true) > style.width && style.width)
        print_kernel_table(g_string_truncate(out, start), kernels, false);
    bool has_star = false;
    for (size_t i = 0; i < MIN(count, MOST_KERNELS); i++)
        has_star |= json_get_bool(json_array_get(kernels, i), "disturbed");
    if (count > MOST_KERNELS)
        g_string_append_printf(out, "  and %s more with %.1f%%, which --format csv lists\n",
                               grouped(count - MOST_KERNELS).text,
                               100 * sum_of(kernels, "share", MOST_KERNELS));
    if (has_star) {
        g_string_append(out, "  * Only captured launches were timed, and capturing disturbs their "
                             "caches. oclude record --times-only does not.");
        print_end(out, style, 4);
    }
    print_lacking_times(out, style, kernels, "launch");
    print_reasons(out, kernels, style);
}

static void print_transfers(GString *out, const json_t *transfers, Style style)
{
    double count = sum_of(transfers, "count", 0);
    double ms = sum_of(transfers, "device_ms", 0) + sum_of(transfers, "host_ms", 0);
    print_entry(g_string_append_c(out, '\n'), style, "transfers", "%s%s%s",
                count > 0 ? grouped(count).text : "none", ms > 0 ? " in " : "",
                ms > 0 ? in_time(ms).text : "");
    Table *table = table_new("lrrrl");
    if (count > 0)
        table_add(table, "kind\tcount\tsize\ttime\t");
    size_t i = 0;
    json_t *row = NULL;
    json_array_foreach (transfers, i, row) {
        bool is_on_host = json_object_get(row, "host_ms");
        g_autofree char *remark =
            json_object_get(row, "gb_s")
                ? g_strconcat(rounded(json_get_number(row, "gb_s")).text, " GB/s", NULL)
                : g_strdup(is_on_host ? "on the host" : "");
        table_add(table, "%s\t%s\t%s\t%s\t%s", json_get_text(row, "kind"),
                  grouped(json_get_number(row, "count")).text,
                  in_bytes((double)json_count_value(json_object_get(row, "bytes"))).text,
                  time_at(row, is_on_host ? "host_ms" : "device_ms").text, remark);
    }
    table_finish(table, out, style);
    print_lacking_times(out, style, transfers, "transfer");
}

static void print_builds(GString *out, const json_t *builds, Style style)
{
    size_t programs = json_array_size(builds);
    print_title(g_string_append_c(out, '\n'), style, "builds");
    if (programs == 0) {
        g_string_append(out, "none\n");
        return;
    }
    g_string_append_printf(out, "%s of %s program%s in %s",
                           grouped(sum_of(builds, "count", 0)).text, grouped(programs).text,
                           plural((double)programs, "s"),
                           in_time(sum_of(builds, "host_ms", 0)).text);
    static const char *const remarks[][2] = {{"from_binary", "from binaries"},
                                             {"failed", "failed"}};
    for (size_t i = 0; i < G_N_ELEMENTS(remarks); i++)
        if (sum_of(builds, remarks[i][0], 0) > 0)
            g_string_append_printf(out, "; %s %s", grouped(sum_of(builds, remarks[i][0], 0)).text,
                                   remarks[i][1]);
    if (programs > MOST_PROGRAMS)
        g_string_append(out, "; the longest:");
    print_end(out, style, TITLE_WIDTH);
    Table *table = table_new("rrll");
    table_add(table, "count\ttime\tkernels\tsource");
    for (size_t i = 0; i < MIN(programs, MOST_PROGRAMS); i++) {
        const json_t *program = json_array_get(builds, i);
        g_autofree char *kernels = first_of(json_object_get(program, "kernels"), 1);
        const char *source = json_get_text(program, "source");
        table_add(table, "%s\t%s\t%s\t%s", grouped(json_get_number(program, "count")).text,
                  time_at(program, "host_ms").text, kernels, source ? source : "-");
    }
    table_finish(table, out, style);
}

static void print_device(GString *out, const json_t *device, Style style)
{
    static const struct {
        const char *path;
        const char *label;
        const char *meaning;
    } parts[] = {
        {"busy_ms", "busy", ""},
        {"idle_ms", "idle", ""},
        {"idle.building_ms", "", "while the host built programs"},
        {"idle.creating_ms", "", "while the host created buffers from its data"},
        {"idle.queued_ms", "", "while a command was enqueued, and had not started"},
        {"idle.other_ms", "", "while the host did something else"},
        {"left_out_ms", "left out", "while the recorder copied memory, or worked on the host"},
        {"unknown_ms", "unknown", "gaps in which a command without times may have run"},
    };
    double span_ms = json_get_number(device, "span_ms");
    print_entry(g_string_append_c(out, '\n'), style, "device", "%s: %s%s",
                json_get_text(device, "name"), span_ms > 0 ? in_time(span_ms).text : "",
                span_ms > 0 ? " from its first command to its last" : "no command was timed");
    Table *table = table_new("lrrl");
    for (size_t i = 0; span_ms > 0 && i < G_N_ELEMENTS(parts); i++) {
        double ms = json_number_value(json_find(device, parts[i].path));
        if (ms > 0)
            table_add(table, "%s\t%s\t%.1f%%\t%s", parts[i].label, in_time(ms).text,
                      100 * ms / span_ms, parts[i].meaning);
    }
    table_finish(table, out, style);
}

static void print_recorder(GString *out, const json_t *recorder, Style style)
{
    double launches = json_get_number(recorder, "disturbed_launches");
    if (launches > 0)
        print_entry(g_string_append_c(out, '\n'), style, "recorder",
                    "%s on the host, and copies on the device around %s launch%s; record with "
                    "--times-only for the whole idle time",
                    time_at(recorder, "host_ms").text, grouped(launches).text,
                    plural(launches, "es"));
    else if (json_get_number(recorder, "host_ms") > 0)
        print_entry(g_string_append_c(out, '\n'), style, "recorder", "%s on the host",
                    time_at(recorder, "host_ms").text);
}

static void print_findings(GString *out, const json_t *findings, Style style)
{
    if (json_array_size(findings) == 0)
        print_entry(g_string_append_c(out, '\n'), style, "findings", "none about the host");
    size_t i = 0;
    json_t *finding = NULL;
    json_array_foreach (findings, i, finding) {
        print_entry(g_string_append_c(out, '\n'), style, i ? "" : "findings", "%s: %s.",
                    json_get_text(finding, "kind"), json_get_text(finding, "message"));
        print_entry(out, style, "", "%s", json_get_text(finding, "remedy"));
    }
}

void report_recording(GString *out, const json_t *result, Style style)
{
    print_opening(out, result, style);
    print_kernels(out, result, style);
    if (json_get_int(result, "processes") > 0) {
        print_transfers(out, json_object_get(result, "transfers"), style);
        print_builds(out, json_object_get(result, "builds"), style);
    }
    size_t i = 0;
    json_t *device = NULL;
    json_array_foreach (json_object_get(result, "devices"), i, device)
        print_device(out, device, style);
    print_recorder(out, json_object_get(result, "recorder"), style);
    if (json_get_int(result, "processes") > 0)
        print_findings(out, json_object_get(result, "findings"), style);
    /* On one line, so that it can be copied. */
    print_title(g_string_append_c(out, '\n'), style, "next");
    g_string_append_printf(out, "%s\n", json_get_text(result, "next"));
}
