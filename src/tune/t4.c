#include "tune/t4.h"

#include "base/files.h"
#include "session/timing.h"
#include "tune/record_json.h"

#include <math.h>

/* Our statuses and T4's invalidities; any other failure is "runtime". */
static const char *const invalidities[][2] = {
    {"ok", "correct"},
    {"wrong-output", "correctness"},
    {"compile-error", "compile"},
    {"unsupported", "compile"},
    {"timeout", "timeout"},
    {"crash", "runtime"},
    {"data-race", "correctness"},
    {"uninitialised", "correctness"},
};

static double unit_ms(const char *unit, double otherwise)
{
    static const struct {
        const char *start;
        double ms;
    } units[] = {{"s", 1e3}, {"mic", 1e-3}, {"m", 1}, {"u", 1e-3}, {"n", 1e-6}};
    for (size_t i = 0; unit && i < G_N_ELEMENTS(units); i++)
        if (g_ascii_strncasecmp(unit, units[i].start, strlen(units[i].start)) == 0)
            return units[i].ms;
    return otherwise;
}

static void add_sample(GArray *samples, const json_t *value, double scale)
{
    double ms = scale * json_number_value(value);
    if (json_is_time(value))
        g_array_append_val(samples, ms);
}

/* As our logs have it. */
static json_t *entry_to_ours(const json_t *entry, double scale)
{
    const char *status = "crash";
    for (size_t i = G_N_ELEMENTS(invalidities); i-- > 0;)
        status = g_strcmp0(invalidities[i][1], json_get_text(entry, "invalidity")) == 0
                     ? invalidities[i][0]
                     : status;
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(double));
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (json_find(entry, "times.runtimes"), i, item)
        add_sample(samples, item, scale);
    json_array_foreach (json_object_get(entry, "measurements"), i, item)
        if (samples->len == 0 && g_strcmp0(json_get_text(item, "name"), "time") == 0)
            add_sample(samples, json_object_get(item, "value"),
                       unit_ms(json_get_text(item, "unit"), scale));
    bool is_ok = g_str_equal(status, "ok");
    if (names_a_failure(json_get_text(entry, "status")) && !is_ok)
        status = json_get_text(entry, "status");
    return json_pack("{sO*ssso*sO*sO*}", "configuration", json_object_get(entry, "configuration"),
                     "status", is_ok && samples->len == 0 ? "crash" : status, "time_ms",
                     is_ok && samples->len ? timing_summary(samples) : NULL, "error",
                     json_object_get(entry, "error"), "checks", json_object_get(entry, "checks"));
}

GPtrArray *t4_parse(const char *text, const char *path, GError **error)
{
    g_autoptr(json_t) t4 = json_loads(text, 0, NULL);
    if (!json_is_array(json_object_get(t4, "results")) || !json_get_text(t4, "schema_version")) {
        error_set(error, STATUS_INPUT_ERROR, path, 0,
                  "%s holds neither T4 results nor a log of oclude tune", path);
        return NULL;
    }
    double scale = unit_ms(json_string_value(json_find(t4, "metadata.timeunit")), 1);
    GPtrArray *records = records_new(0);
    size_t i = 0;
    json_t *entry = NULL;
    json_array_foreach (json_object_get(t4, "results"), i, entry)
        if (g_strcmp0(json_get_text(entry, "invalidity"), "constraints") != 0) {
            g_autoptr(json_t) ours = entry_to_ours(entry, scale);
            g_ptr_array_add(records, record_from_json(ours));
        }
    return records;
}

bool t4_check_path(const char *path, GError **error)
{
    g_autoptr(GString) text = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                  ? file_read_text(path, MAX_RESULTS_BYTES, NULL)
                                  : g_string_new(NULL);
    g_autoptr(json_t) t4 = text ? json_loads(text->str, 0, NULL) : NULL;
    return (text && text->len == 0) ||
           (json_get_text(t4, "schema_version") && json_object_get(t4, "results")) ||
           fail_at(error, STATUS_INPUT_ERROR, path, 0,
                   "%s exists, and holds no T4 results; name another file with -o", path);
}

static json_t *entry_from_ours(json_t *record)
{
    g_autoptr(Record) parsed = record_from_json(record);
    const char *invalidity = "runtime";
    for (size_t i = 0; i < G_N_ELEMENTS(invalidities); i++)
        invalidity = g_str_equal(invalidities[i][0], json_get_text(record, "status"))
                         ? invalidities[i][1]
                         : invalidity;
    bool is_ok = isfinite(record_time_ms(parsed));
    json_t *entry = json_pack(
        "{sO s{sO*sO*sO*} sssi s[s] sOsO*sO*}", "configuration",
        json_object_get(record, "configuration"), "times", "compilation_time",
        json_object_get(record, "compile_ms"), "validation", json_object_get(record, "check_ms"),
        "runtimes", json_find(record, "time_ms.samples"), "invalidity", invalidity, "correctness",
        is_ok, "objectives", "time", "status", json_object_get(record, "status"), "error",
        json_object_get(record, "error"), "checks", json_object_get(record, "checks"));
    if (is_ok)
        json_object_set_new(
            entry, "measurements",
            json_pack("[{sssfss}]", "name", "time", "value", record_time_ms(parsed), "unit", "ms"));
    return entry;
}

bool t4_write(const char *path, const json_t *result, GError **error)
{
    g_autoptr(json_t) t4 = json_pack(
        "{sss{sssO*sO*sO*}s[]}", "schema_version", "1.0.0", "metadata", "timeunit", "milliseconds",
        "oclude", json_object_get(result, "oclude"), "kernel", json_object_get(result, "kernel"),
        "device", json_object_get(result, "device"), "results");
    size_t i = 0;
    json_t *record = NULL;
    json_array_foreach (json_object_get(result, "results"), i, record)
        json_array_append_new(json_object_get(t4, "results"), entry_from_ours(record));
    g_autoptr(GString) text = g_string_new(NULL);
    json_append_text(text, t4);
    g_string_append_c(text, '\n');
    return file_write(path, text->str, text->len, error);
}
