/* What `oclude device` shows, in our form and in the original's. */
#include "base/units.h"
#include "report/table.h"

static const struct {
    const char *key;
    const char *title;
    const char *classic;
} directions[] = {
    {"host_to_device", "host-to-device", "host-device"},
    {"device_to_host", "device-to-host", "device-host"},
    {"device_to_device", "device-to-device", "device-device"},
};

static double latency_ms(const json_t *result, const char *key)
{
    return json_get_number(json_object_get(result, "latency_ms"), key);
}

static const json_t *rates_of(const json_t *result, size_t direction)
{
    return json_object_get(json_object_get(result, "transfer_gb_s"), directions[direction].key);
}

static double rate_at(const json_t *result, size_t direction, size_t row)
{
    return json_get_number(json_array_get(rates_of(result, direction), row), "gb_s");
}

static void print_traits(GString *out, const json_t *device, Style style)
{
    print_entry(out, style, "device", "%s (%s, driver %s)", json_get_text(device, "name"),
                json_get_text(device, "platform"), json_get_text(device, "driver"));
    print_entry(out, style, "compute", "%.0f units at %.0f MHz; work-groups of up to %.0f",
                json_get_number(device, "compute_units"), json_get_number(device, "clock_mhz"),
                json_get_number(device, "max_group_size"));
    print_title(out, style, "memory");
    g_string_append_printf(out, "%s global, in buffers of up to %s; %s local\n\n",
                           in_bytes(json_get_number(device, "global_bytes")).text,
                           in_bytes(json_get_number(device, "max_buffer_bytes")).text,
                           in_bytes(json_get_number(device, "local_bytes")).text);
}

static void print_peaks(GString *out, const json_t *peak, Style style)
{
    static const char *const rows[][3] = {
        {"global_gb_s", "global memory", "GB/s"},
        {"local_gb_s", "local memory", "GB/s"},
        {"float_gflops", "float", "GFLOP/s"},
        {"double_gflops", "double", "GFLOP/s"},
    };
    print_entry(out, style, "peak rates", "measured, best launch");
    Table *table = table_new("lrl");
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (json_object_get(peak, rows[i][0]))
            table_add(table, "%s\t%s\t%s", rows[i][1],
                      rounded(json_get_number(peak, rows[i][0])).text, rows[i][2]);
    table_finish(table, out, style);
}

void report_device(GString *out, const json_t *result, Style style)
{
    print_traits(out, json_object_get(result, "device"), style);
    print_peaks(out, json_object_get(result, "peak"), style);
    print_entry(out, style, "launch", "%.4f ms for an empty kernel; profiling adds %.4f ms",
                latency_ms(result, "launch"), latency_ms(result, "profiling_overhead"));
    print_entry(out, style, "transfers", "measured, median; GB/s by size");
    Table *table = table_new("rrrr");
    table_add(table, "\t%s\t%s\t%s", directions[0].title, directions[1].title, directions[2].title);
    table_add(table, "latency\t%.4f ms\t%.4f ms\t%.4f ms", latency_ms(result, directions[0].key),
              latency_ms(result, directions[1].key), latency_ms(result, directions[2].key));
    for (size_t row = 0; row < json_array_size(rates_of(result, 0)); row++)
        table_add(table, "%s\t%s\t%s\t%s",
                  in_bytes(json_get_number(json_array_get(rates_of(result, 0), row), "bytes")).text,
                  rounded(rate_at(result, 0, row)).text, rounded(rate_at(result, 1, row)).text,
                  rounded(rate_at(result, 2, row)).text);
    table_finish(table, out, style);
}

/* The original aligns on its longest plain label, and does say "bandwidth" twice. */
void report_device_classic(GString *out, const json_t *result)
{
    const int width = strlen("device-to-device transfer latency");
    double launch = latency_ms(result, "launch");
    double overhead = latency_ms(result, "profiling_overhead");
    g_string_append_printf(
        out, "Profiling info for selected OpenCL device:\n%*s - %.6f\n%*s - %.2f%%\n%*s - %.6f\n",
        width, "profiling overhead (time)", overhead, width, "profiling overhead (percentage)",
        100 * overhead / launch, width, "command latency", launch);
    for (size_t i = 0; i < G_N_ELEMENTS(directions); i++)
        g_string_append_printf(out, "%*s transfer latency - %.6f\n",
                               (int)strlen("device-to-device"), directions[i].title,
                               latency_ms(result, directions[i].key));
    for (size_t i = 0; i < G_N_ELEMENTS(directions); i++)
        for (size_t row = 0; row < json_array_size(rates_of(result, i)); row++)
            g_string_append_printf(
                out, "%s bandwidth bandwidth @ %.0f bytes - %.6f GB/s\n", directions[i].classic,
                json_get_number(json_array_get(rates_of(result, i), row), "bytes"),
                rate_at(result, i, row));
}
