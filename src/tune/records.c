#include "tune/records.h"

#include "base/files.h"
#include "compile/cache.h"
#include "session/timing.h"
#include "tune/space.h"

#include <math.h>

/* In any unit; it keeps sums finite. */
#define MAX_TIME 1e18

static const char log_start[] = "{\"tuning_log\": ";

/* Our statuses and T4's invalidities; any other failure is "runtime". */
static const char *const invalidities[][2] = {
    {"ok", "correct"},          {"wrong-output", "correctness"}, {"compile-error", "compile"},
    {"unsupported", "compile"}, {"timeout", "timeout"},          {"crash", "runtime"},
};

typedef struct {
    const json_t *header; /* that the log must have; NULL for any */
    GPtrArray *records;
    const char *path;
    bool has_header;
} Reading;

static bool is_time(const json_t *value)
{
    return json_is_number(value) && json_number_value(value) >= 0 &&
           json_number_value(value) <= MAX_TIME;
}

double record_time_ms(const json_t *record)
{
    const json_t *median = json_find(record, "time_ms.median");
    return is_time(median) && g_strcmp0(json_get_text(record, "status"), "ok") == 0
               ? json_number_value(median)
               : INFINITY;
}

static bool is_failure(const char *status)
{
    return status && status_exit_code(status_named(status)) != 0;
}

static bool check_header(const Reading *reading, const json_t *line, GError **error)
{
    if (json_get_int(line, "tuning_log") < 1 || !json_get_text(line, "options"))
        return fail(error, STATUS_INPUT_ERROR, "this is no log of oclude tune");
    if (json_get_int(line, "tuning_log") > TUNING_LOG_VERSION)
        return fail(error, STATUS_INPUT_ERROR, "the log is from a newer oclude");
    return !reading->header ||
           json_equal(json_object_get(line, "id"), json_object_get(reading->header, "id")) ||
           fail(error, STATUS_INPUT_ERROR,
                "the log is of another source, device or set of options; it was made with: %s",
                json_get_text(line, "options"));
}

/* A log in the cache has a checksum in each record, which binds it to the log's name. */
static char *seal_of(const char *path, const json_t *record)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GString) text = g_string_new(name);
    json_append_text(text, record);
    return text_digest(text->str, text->len);
}

static bool is_intact(const char *path, const json_t *record, const json_t *seal)
{
    g_autofree char *expected = seal ? seal_of(path, record) : NULL;
    return expected && g_strcmp0(expected, json_string_value(seal)) == 0;
}

static bool read_line(const JournalLine *line, void *state, GError **error)
{
    Reading *reading = state;
    g_autoptr(json_t) json = json_loadb(line->text, line->size, 0, NULL);
    if (!reading->has_header)
        return reading->has_header = check_header(reading, json, error);
    g_autoptr(json_t) seal = json_incref(json_object_get(json, "seal"));
    json_object_del(json, "seal");
    if (cache_holds(reading->path) && !is_intact(reading->path, json, seal))
        return true;
    uint64_t index = json_get_int(json, "index");
    const char *status = json_get_text(json, "status");
    if (!status || !json_is_object(json_object_get(json, "configuration")) ||
        !json_is_integer(json_object_get(json, "index")) ||
        index >= (reading->header ? reading->records->len : MAX_CONFIGURATIONS) ||
        (!is_failure(status) && isinf(record_time_ms(json))))
        return fail(error, STATUS_INPUT_ERROR, "this is no measurement");
    g_ptr_array_set_size(reading->records, (int)MAX(reading->records->len, index + 1));
    json_decref(reading->records->pdata[index]);
    reading->records->pdata[index] = g_steal_pointer(&json);
    return true;
}

Journal *records_open_log(const char *path, json_t *header, GPtrArray *records, GError **error)
{
    g_autoptr(Journal) log =
        journal_open(path, log_start, read_line, &(Reading){header, records, path}, error);
    g_autoptr(json_t) first = json_pack("{si}", "tuning_log", TUNING_LOG_VERSION);
    json_object_update(first, header);
    return log && (!journal_is_empty(log) || records_append(log, first, error))
               ? g_steal_pointer(&log)
               : NULL;
}

bool records_append(Journal *log, const json_t *record, GError **error)
{
    const char *path = journal_path(log);
    g_autoptr(json_t) sealed = json_copy((json_t *)record);
    g_autofree char *seal = cache_holds(path) ? seal_of(path, record) : NULL;
    json_put_text(sealed, "seal", seal);
    g_autoptr(GString) line = g_string_new(NULL);
    json_append_text(line, sealed);
    return journal_append(log, line->str, error);
}

static json_t *read_log(const char *path, GError **error)
{
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
    if (!journal_read(path, read_line, &(Reading){NULL, records, path}, error))
        return NULL;
    json_t *list = json_array();
    for (size_t i = 0; i < records->len; i++)
        json_array_append(list, records->pdata[i]);
    return list;
}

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
    if (is_time(value))
        g_array_append_val(samples, ms);
}

static json_t *record_of_t4(const json_t *entry, double scale)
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
    if (is_failure(json_get_text(entry, "status")) && !is_ok)
        status = json_get_text(entry, "status");
    return json_pack("{sO*ssso*sO*}", "configuration", json_object_get(entry, "configuration"),
                     "status", is_ok && samples->len == 0 ? "crash" : status, "time_ms",
                     is_ok && samples->len ? timing_summary(samples) : NULL, "error",
                     json_object_get(entry, "error"));
}

json_t *records_read(const char *path, GError **error)
{
    g_autoptr(GString) text = file_read_text(path, MAX_RESULTS_BYTES, error);
    if (!text || g_str_has_prefix(text->str, log_start))
        return text ? read_log(path, error) : NULL;
    g_autoptr(json_t) t4 = json_loads(text->str, 0, NULL);
    if (!json_is_array(json_object_get(t4, "results")) || !json_get_text(t4, "schema_version")) {
        error_set(error, STATUS_INPUT_ERROR, path, 0,
                  "%s holds neither T4 results nor a log of oclude tune", path);
        return NULL;
    }
    double scale = unit_ms(json_string_value(json_find(t4, "metadata.timeunit")), 1);
    json_t *records = json_array();
    size_t i = 0;
    json_t *entry = NULL;
    json_array_foreach (json_object_get(t4, "results"), i, entry)
        if (g_strcmp0(json_get_text(entry, "invalidity"), "constraints") != 0)
            json_array_append_new(records, record_of_t4(entry, scale));
    return records;
}

bool records_check_t4_path(const char *path, GError **error)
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

static json_t *record_to_t4(const json_t *record)
{
    const char *invalidity = "runtime";
    for (size_t i = 0; i < G_N_ELEMENTS(invalidities); i++)
        invalidity = g_str_equal(invalidities[i][0], json_get_text(record, "status"))
                         ? invalidities[i][1]
                         : invalidity;
    bool is_ok = isfinite(record_time_ms(record));
    json_t *entry = json_pack(
        "{sO s{sO*sO*sO*} sssi s[s] sOsO*}", "configuration",
        json_object_get(record, "configuration"), "times", "compilation_time",
        json_object_get(record, "compile_ms"), "validation", json_object_get(record, "check_ms"),
        "runtimes", json_find(record, "time_ms.samples"), "invalidity", invalidity, "correctness",
        is_ok, "objectives", "time", "status", json_object_get(record, "status"), "error",
        json_object_get(record, "error"));
    if (is_ok)
        json_object_set_new(
            entry, "measurements",
            json_pack("[{sssfss}]", "name", "time", "value", record_time_ms(record), "unit", "ms"));
    return entry;
}

bool records_write_t4(const char *path, const json_t *result, GError **error)
{
    g_autoptr(json_t) t4 = json_pack(
        "{sss{sssO*sO*sO*}s[]}", "schema_version", "1.0.0", "metadata", "timeunit", "milliseconds",
        "oclude", json_object_get(result, "oclude"), "kernel", json_object_get(result, "kernel"),
        "device", json_object_get(result, "device"), "results");
    size_t i = 0;
    json_t *record = NULL;
    json_array_foreach (json_object_get(result, "results"), i, record)
        json_array_append_new(json_object_get(t4, "results"), record_to_t4(record));
    g_autoptr(GString) text = g_string_new(NULL);
    json_append_text(text, t4);
    g_string_append_c(text, '\n');
    return file_write(path, text->str, text->len, error);
}
