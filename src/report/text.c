/* The result of profiling on one screen. */
#include "base/units.h"
#include "report/table.h"

#include <inttypes.h>

#define SHOWN_VALUE_CHARS 120

static long double count_at(const json_t *result, const char *path)
{
    return json_count_value(json_find(result, path));
}

static void print_replay(GString *out, const json_t *replay, Style style)
{
    const char *outputs = json_get_text(replay, "outputs");
    print_title(out, style, "replay");
    g_string_append_printf(out, "of launch %" PRId64 " in %s", json_get_int(replay, "launch"),
                           json_get_text(replay, "recording"));
    if (json_object_get(replay, "device_ms"))
        g_string_append_printf(out, ", which took %s ms on %s",
                               rounded(json_get_number(replay, "device_ms")).text,
                               json_get_text(replay, "device"));
    print_end(out, style, TITLE_WIDTH);
    if (outputs)
        print_entry(out, style, "outputs", "%s the program's",
                    g_str_equal(outputs, "equal")   ? "equal to"
                    : g_str_equal(outputs, "close") ? "close: within rounding of"
                                                    : "differ from");
}

Geometry report_geometry(const json_t *launch)
{
    const json_t *global = json_object_get(launch, "global");
    Geometry geometry = {MIN(json_array_size(global), 3), {1, 1, 1}, {1, 1, 1}};
    for (unsigned d = 0; d < geometry.dims; d++) {
        geometry.global[d] = json_at_int(global, d);
        geometry.local[d] = MAX(json_at_int(json_object_get(launch, "local"), d), 1);
    }
    return geometry;
}

char *report_launch(const json_t *result)
{
    const Language *language = result_language(result);
    Geometry geometry = report_geometry(json_object_get(result, "launch"));
    g_autofree char *outer = geometry_outer_text(&geometry, language);
    g_autofree char *inner = size_text(geometry.local, geometry.dims);
    if (!language->launches_grids)
        return g_strdup_printf("%s work-items in groups of %s", outer, inner);
    return g_strdup_printf("%s %s of %s %s", outer,
                           say(language, g_str_equal(outer, "1") ? "work-group" : "work-groups"),
                           inner,
                           say(language, g_str_equal(inner, "1") ? "work-item" : "work-items"));
}

const char *report_timed_as(const json_t *result)
{
    const char *timed_as = json_get_text(result, "timed_as");
    return timed_as && !g_str_equal(timed_as, result_language(result)->name)
               ? "a translation into OpenCL C"
               : NULL;
}

void report_heading(GString *out, const json_t *result, Style style)
{
    print_title(out, style, "kernel");
    g_string_append_printf(out, "%s in %s, with ", json_get_text(result, "kernel"),
                           json_get_text(result, "file"));
    report_join(out, json_object_get(result, "options"), " ", true);
    print_end(out, style, TITLE_WIDTH);
    const json_t *device = json_object_get(result, "device");
    print_entry(out, style, "device", "%s (%s)", json_get_text(device, "name"),
                json_get_text(device, "platform"));
    print_title(out, style, "launch");
    g_autofree char *launch = report_launch(result);
    g_string_append(out, launch);
    if (json_find(result, "launch.local_source"))
        g_string_append(out, " (the program left that to its driver)");
    const json_t *offset = json_find(result, "launch.offset");
    if (offset)
        report_join(g_string_append(out, ", from the global offset "), offset, ",", false);
    g_string_append(out, json_object_get(result, "error")   ? ""
                         : json_get_bool(result, "checked") ? ", every access in bounds"
                                                            : ", unchecked");
    const char *races = json_object_get(result, "error") ? NULL : report_race_verdict(result);
    if (races)
        g_string_append_printf(out, ", %s", races);
    print_end(out, style, TITLE_WIDTH);
    if (json_object_get(result, "replay"))
        print_replay(out, json_object_get(result, "replay"), style);
    size_t i = 0;
    json_t *doubt = NULL;
    json_array_foreach (json_find(result, "launch.doubts"), i, doubt)
        print_entry(out, style, "doubt", "%s", json_string_value(doubt));
}

static void append_value(GString *out, const json_t *value)
{
    if (json_is_string(value)) {
        g_string_append(out, json_string_value(value));
    } else if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            g_string_append(out, i ? "," : "");
            append_value(out, json_array_get(value, i));
        }
    } else if (json_is_object(value)) {
        const char *name = NULL;
        json_t *inner = NULL;
        const char *separator = "{";
        json_object_foreach ((json_t *)value, name, inner) {
            g_string_append_printf(out, "%s%s%s", separator, name, *name ? "=" : "");
            append_value(out, inner);
            separator = " ";
        }
        g_string_append(out, json_object_size(value) ? "}" : "{}");
    } else if (value) {
        json_append_text(out, value);
    }
}

bool report_buffer_is(const json_t *result, const json_t *arg, const char *use)
{
    size_t i = 0;
    json_t *other = NULL;
    json_array_foreach (json_object_get(result, "args"), i, other)
        if (json_get_bool(other, use) &&
            json_equal(json_find(other, "alias.of"), json_object_get(arg, "name")))
            return true;
    return json_get_bool(arg, use);
}

static void add_argument(Table *table, const json_t *result, const json_t *arg)
{
    const json_t *value = json_object_get(arg, "value");
    g_autoptr(GString) size = g_string_new(NULL);
    g_autoptr(GString) contents = g_string_new(NULL);
    append_value(contents, value ? value : json_object_get(arg, "contents"));
    if (g_utf8_strlen(contents->str, -1) > SHOWN_VALUE_CHARS)
        g_string_append(
            g_string_truncate(contents, g_utf8_offset_to_pointer(contents->str, SHOWN_VALUE_CHARS) -
                                            contents->str),
            "...");
    if (json_object_get(arg, "size")) {
        report_join(size, json_object_get(arg, "size"), "x", false);
        g_string_append_printf(contents, " as %s", json_get_text(arg, "format"));
    } else if (!value) {
        g_string_append(size, grouped(count_at(arg, "elements")).text);
    }

    const char *name = json_get_text(arg, "name");
    const char *type = json_get_text(arg, "type");
    const char *space = say_in(result, json_get_text(arg, "space"));
    bool read = report_buffer_is(result, arg, "read");
    bool written = report_buffer_is(result, arg, "written");
    if (value)
        table_add(table, "%s\t%s\t= %s", name, type, contents->str);
    else if (g_str_equal(contents->str, "NULL"))
        table_add(table, "%s\t%s %s\t= NULL", name, space, type);
    else
        table_add(table, "%s\t%s %s\t[%s]\t%s\t%s\t%s", name, space, type, size->str,
                  in_bytes((double)count_at(arg, "bytes")).text,
                  read && written ? "in, out"
                  : read          ? "in"
                  : written       ? "out"
                                  : "unused",
                  contents->str);
}

void report_arguments(GString *out, const json_t *result, Style style)
{
    Table *table = table_new("lllrll");
    size_t i = 0;
    json_t *arg = NULL;
    json_array_foreach (json_object_get(result, "args"), i, arg)
        add_argument(table, result, arg);
    table_finish(table, out, style);
}

static void print_calls(GString *out, const json_t *result, Style style)
{
    const json_t *counts = json_object_get(result, "counts");
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    json_t *calls = json_object_get(counts, "calls");
    const char *name = NULL;
    json_t *count = NULL;
    json_object_foreach (calls, name, count)
        g_ptr_array_add(words,
                        g_strdup_printf("%s %s%s", say_built_in(result_language(result), name),
                                        grouped(json_count_value(count)).text,
                                        words->len + 1 < json_object_size(calls) ? ";" : ""));
    if (words->len) {
        print_title(out, style, "calls");
        print_wrapped(out, style, words, "");
    }
}

static void print_work(GString *out, const json_t *result, Style style)
{
    const json_t *counts = json_object_get(result, "counts");
    static const char *const spaces[] = {"global", "local", "constant", "private"};
    print_title(out, style, "flops");
    g_string_append(out, grouped(count_at(counts, "flops")).text);
    long double bytes =
        count_at(counts, "bytes.global_read") + count_at(counts, "bytes.global_written");
    if (bytes > 0 && count_at(counts, "flops") > 0)
        g_string_append_printf(out, ", or %s per byte of global memory",
                               rounded((double)(count_at(counts, "flops") / bytes)).text);
    g_string_append_c(out, '\n');
    for (size_t i = 0; i < G_N_ELEMENTS(spaces); i++) {
        g_autofree char *read_path = g_strdup_printf("bytes.%s_read", spaces[i]);
        g_autofree char *written_path = g_strdup_printf("bytes.%s_written", spaces[i]);
        if (!json_find(counts, read_path) && !json_find(counts, written_path))
            continue;
        print_entry(out, style, i == 0 ? "bytes moved" : "", "%s: %s read, %s written",
                    say_in(result, spaces[i]), in_bytes((double)count_at(counts, read_path)).text,
                    in_bytes((double)count_at(counts, written_path)).text);
    }
}

static void print_coverage(GString *out, const json_t *result, Style style)
{
    const json_t *counts = json_object_get(result, "counts");
    print_entry(
        out, style, "coverage",
        say_in(result, "%.0Lf of %.0Lf blocks ran; %.3Lg%% of the work-items wrote something"),
        count_at(counts, "blocks.executed"), count_at(counts, "blocks.total"),
        100 * count_at(counts, "work_items.wrote") / count_at(counts, "work_items.total"));
    if (json_object_size(json_object_get(counts, "lines_never_run"))) {
        print_title(out, style, "never ran");
        print_lines(out, json_object_get(counts, "lines_never_run"));
        g_string_append_c(out, '\n');
    }
}

static void print_counts(GString *out, const json_t *result, Style style)
{
    const json_t *counts = json_object_get(result, "counts");
    long double total = count_at(counts, "total");
    g_string_append_c(out, '\n');
    print_title(out, style, "instructions");
    g_string_append_printf(out, say_in(result, "%s counted, %s per work-item"), grouped(total).text,
                           grouped(total / count_at(counts, "work_items.total")).text);
    if (json_get_int(result, "samples") > 1)
        g_string_append_printf(out, " (mean of %d samples)", (int)json_get_int(result, "samples"));
    g_string_append_c(out, '\n');
    print_histogram(out, style, json_object_get(counts, "instructions"), total);
    print_calls(out, result, style);
    print_work(out, result, style);
    print_coverage(out, result, style);
}

static void append_rates(GString *note, const json_t *achieved)
{
    if (achieved)
        g_string_append_printf(note, ": %s GB/s", rounded(json_get_number(achieved, "gb_s")).text);
    if (json_get_number(achieved, "gflop_s") > 0)
        g_string_append_printf(note, ", %s GFLOP/s",
                               rounded(json_get_number(achieved, "gflop_s")).text);
}

static void print_times(GString *out, const json_t *result, Style style)
{
    static const char *const clocks[][2] = {
        {"device", "the kernel"},
        {"transfer", "writing inputs and reading outputs"},
        {"host", "wall time of both"},
    };
    size_t samples = json_array_size(json_find(result, "time_ms.device.samples"));
    g_string_append_c(out, '\n');
    print_title(out, style, "time");
    g_string_append_printf(
        out, samples > 1 ? "measured, median of %zu launches" : "measured, %zu launch", samples);
    if (json_get_bool(result, "flush_cache"))
        g_string_append(out, ", from cold caches");
    if (count_at(result, "time_ms.device.outliers") > 0)
        g_string_append_printf(out, "; outliers: %.0Lf",
                               count_at(result, "time_ms.device.outliers"));
    if (report_timed_as(result))
        g_string_append_printf(out, "; of %s", report_timed_as(result));
    g_string_append_c(out, '\n');
    Table *table = table_new("lrrl");
    for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++) {
        const json_t *time = json_object_get(json_object_get(result, "time_ms"), clocks[i][0]);
        double median = json_get_number(time, "median");
        g_autoptr(GString) spread = g_string_new(NULL);
        g_autoptr(GString) note = g_string_new(clocks[i][1]);
        if (json_object_get(time, "spread") && median > 0)
            g_string_printf(spread, "%s%.1f%%", style.unicode ? "±" : "+-",
                            100 * json_get_number(time, "spread") / median);
        if (i == 0)
            append_rates(note, json_object_get(result, "achieved"));
        table_add(table, "%s\t%s ms\t%s\t%s", clocks[i][0], rounded(median).text, spread->str,
                  note->str);
    }
    table_finish(table, out, style);
}

void report_repeat(GString *out, const json_t *result, Style style)
{
    const json_t *repeat = json_object_get(result, "repeat");
    g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < json_array_size(repeat); i += 2) {
        g_autoptr(json_t) pair =
            json_pack("[OO*]", json_array_get(repeat, i), json_array_get(repeat, i + 1));
        GString *option = g_string_new(NULL);
        report_join(option, pair, " ", true);
        g_ptr_array_add(options, g_string_free(option, false));
    }
    g_string_append_c(out, '\n');
    print_title(out, style, "repeat with");
    print_wrapped(out, style, options, " \\");
}

void report_text(GString *out, const json_t *result, Style style)
{
    report_heading(out, result, style);
    report_arguments(out, result, style);
    if (json_object_get(result, "counts"))
        print_counts(out, result, style);
    if (json_object_get(result, "time_ms"))
        print_times(out, result, style);
    report_problems(out, result, style);
    report_repeat(out, result, style);
}
