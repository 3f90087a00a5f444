/* The measurements of a tuning run as they are stored: in our log, which is written as they come,
 * and in the T4 format that other tuners read. A record is what `evaluate` gives. */
#pragma once

#include "base/journal.h"
#include "base/json.h"

#define TUNING_LOG_VERSION 1
#define MAX_RESULTS_BYTES (1 << 30)

/* INFINITY for a configuration that failed. */
double record_time_ms(const json_t *record);

/* `header` has the run's "id" and "options". Puts the records that the log has into `records`, by
 * index; a later one replaces an earlier. In the cache, a damaged record counts as absent. */
Journal *records_open_log(const char *path, json_t *header, GPtrArray *records, GError **error);
bool records_append(Journal *log, const json_t *record, GError **error);

/* A list of records from a log or a T4 file. */
json_t *records_read(const char *path, GError **error);
/* Whether the path is free, or holds T4 results, which may be replaced. */
bool records_check_t4_path(const char *path, GError **error);
/* From the result of `oclude tune`. */
bool records_write_t4(const char *path, const json_t *result, GError **error);
