/* The output of the original oclude, for its users' scripts. */
#include "report/report.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    const char *name;
    long double count;
} Line;

static int larger_first(const void *a, const void *b)
{
    return (((const Line *)a)->count < ((const Line *)b)->count) -
           (((const Line *)a)->count > ((const Line *)b)->count);
}

static void print_counts(GString *out, const json_t *counts)
{
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(Line));
    Line loads = {"load callee", 0};
    Line stores = {"store callee", 0};
    const char *name = NULL;
    json_t *count = NULL;
    json_object_foreach (json_object_get(counts, "instructions"), name, count) {
        long double in_helpers =
            json_count_value(json_object_get(json_object_get(counts, "in_helpers"), name));
        (*name == 'l' ? &loads : &stores)->count += in_helpers;
        g_array_append_val(lines, ((Line){name, json_count_value(count) - in_helpers}));
    }
    g_array_append_val(lines, loads);
    g_array_append_val(lines, stores);
    g_array_sort(lines, larger_first);
    for (size_t i = 0; i < lines->len; i++) {
        const Line *line = &g_array_index(lines, Line, i);
        if (line->count >= 1)
            g_string_append_printf(out, "%16.0Lf - %s\n", floorl(line->count), line->name);
    }
}

static void print_transfers(GString *out, const json_t *result)
{
    int64_t sent = 0;
    int64_t read_back = 0;
    size_t i = 0;
    json_t *arg = NULL;
    json_array_foreach (json_object_get(result, "args"), i, arg) {
        if (g_str_equal(json_get_text(arg, "space"), "local") || json_object_get(arg, "alias"))
            continue;
        sent += report_buffer_is(result, arg, "read") || json_object_get(arg, "value")
                    ? json_get_int(arg, "bytes")
                    : 0;
        read_back += report_buffer_is(result, arg, "written") ? json_get_int(arg, "bytes") : 0;
    }
    g_string_append_printf(out,
                           "Data transfer info regarding the execution for kernel '%s':\n"
                           "  Bytes sent to device - %" PRId64 "\nBytes read from device - %" PRId64
                           "\n",
                           json_get_text(result, "kernel"), sent, read_back);
}

void report_classic(GString *out, const json_t *result, bool transfers)
{
    const char *kernel = json_get_text(result, "kernel");
    bool averaged = json_get_int(result, "samples") > 1;
    if (json_object_get(result, "counts")) {
        g_string_append_printf(out, "Instructions executed for kernel '%s'%s:\n", kernel,
                               averaged ? " (average)" : "");
        print_counts(out, json_object_get(result, "counts"));
    }
    if (json_object_get(result, "time_ms")) {
        double host = json_number_value(json_find(result, "time_ms.host.mean"));
        double device = json_number_value(json_find(result, "time_ms.device.mean"));
        g_string_append_printf(
            out,
            "Time measurement info regarding the execution for kernel '%s' (%sin milliseconds):\n"
            "hostcode - %.6f\n  device - %.6f\ntransfer - %.6f\n",
            kernel, averaged ? "average, " : "", host, device, host - device);
    }
    if (transfers)
        print_transfers(out, result);
}
