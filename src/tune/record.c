#include "tune/record.h"

#include <math.h>

Record *record_new(size_t index, json_t *configuration)
{
    Record record = {index, configuration, .samples_ms = g_array_new(false, false, sizeof(double)),
                     .time_ms.median = INFINITY};
    return g_memdup2(&record, sizeof record);
}

void record_free(Record *record)
{
    if (!record)
        return;
    json_decref(record->configuration);
    g_clear_error(&record->error);
    g_array_unref(record->samples_ms);
    g_free(record->basis);
    g_strfreev(record->macros);
    check_report_free(record->checks);
    g_free(record->kept_folder);
    g_free(record->warning);
    json_decref(record->stored);
    g_free(record);
}

GPtrArray *records_new(size_t length)
{
    GPtrArray *records = g_ptr_array_new_with_free_func((GDestroyNotify)record_free);
    g_ptr_array_set_size(records, (int)length);
    return records;
}

void records_put(GPtrArray *records, Record *record)
{
    g_ptr_array_set_size(records, (int)MAX(records->len, record->index + 1));
    record_free(records->pdata[record->index]);
    records->pdata[record->index] = record;
}

void record_add_samples(Record *record, const GArray *samples_ms)
{
    g_array_append_vals(record->samples_ms, samples_ms->data, samples_ms->len);
    record->time_ms = summarise((double *)record->samples_ms->data, record->samples_ms->len);
}

double record_time_ms(const Record *record)
{
    return record && record->status == STATUS_OK ? record->time_ms.median : INFINITY;
}

double record_cost_ms(const Record *record)
{
    return record->compile_ms + record->check_ms + record->samples_ms->len * record->time_ms.mean;
}
