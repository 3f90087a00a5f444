#include "tune/record_json.h"

#include "profile/describe.h"
#include "profile/result.h"
#include "session/timing.h"

/* It keeps sums finite. */
#define MAX_TIME 1e18

static const char *const guarded_names[] = {
    [GUARDED_NONE] = "none", [GUARDED_SAMPLED] = "sampled", [GUARDED_ALL] = "all"};

bool json_is_time(const json_t *value)
{
    return json_is_number(value) && json_number_value(value) >= 0 &&
           json_number_value(value) <= MAX_TIME;
}

bool names_a_failure(const char *status)
{
    return status && status_exit_code(status_named(status)) != 0;
}

json_t *record_to_json(const Record *record)
{
    if (record->stored)
        return json_incref(record->stored);
    json_t *json = json_pack("{sIsOss}", "index", (json_int_t)record->index, "configuration",
                             record->configuration, "status", status_name(record->status));
    if (record->geometry.dims)
        json_object_set_new(json, "launch", describe_geometry(&record->geometry));
    json_put_text(json, "guarded", guarded_names[record->guarded]);
    json_put_real(json, "compile_ms", record->compile_ms);
    json_put_real(json, "check_ms", record->check_ms);
    if (record->samples_ms->len)
        json_object_set_new(json, "time_ms", timing_summary(record->samples_ms));
    if (record->is_modelled)
        json_object_set_new(json, "modelled", json_true());
    if (record->is_dropped)
        json_object_set_new(json, "dropped", json_true());
    if (record->checks) {
        check_report_describe(record->checks, record->geometry.dims, json);
        json_put_text(json, "not_checked", record->checks->shortfall);
    }
    for (char **macro = record->macros; macro && *macro; macro++)
        json_array_append_new(json_put_array(json, "macros"), json_text(*macro));
    json_put_text(json, "basis", record->basis);
    json_put_text(json, "kept", record->kept_folder);
    if (record->warning)
        result_warn(json, "%s", record->warning);
    if (record->error)
        json_object_set_new(json, "error", error_to_json(record->error));
    if (record->is_final)
        json_object_set_new(json, "final", json_true());
    return json;
}

Record *record_from_json(json_t *json)
{
    Record *record = record_new(json_get_int(json, "index"),
                                json_incref(json_object_get(json, "configuration")));
    record->stored = json_incref(json);
    record->status = result_status(json);
    if (json_is_string(json_find(json, "error.message")))
        error_from_json(&record->error, record->status, json_object_get(json, "error"));
    record->compile_ms = json_get_number(json, "compile_ms");
    record->check_ms = json_get_number(json, "check_ms");
    record->is_final = json_get_bool(json, "final");
    record->is_checked = json_is_object(json_object_get(json, "checks"));
    record->basis = g_strdup(json_get_text(json, "basis"));

    const json_t *times = json_object_get(json, "time_ms");
    if (json_is_time(json_object_get(times, "median")))
        record->time_ms.median = json_get_number(times, "median");
    record->time_ms.mean = json_get_number(times, "mean");
    size_t i = 0;
    json_t *sample = NULL;
    json_array_foreach (json_object_get(times, "samples"), i, sample)
        g_array_append_val(record->samples_ms, (double){json_number_value(sample)});
    return record;
}
