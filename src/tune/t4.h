/* The T4 format of results, which other tuners read and write. */
#pragma once

#include "base/json.h"
#include "tune/record.h"

#define MAX_RESULTS_BYTES (1 << 30)

/* The records in `text`, which the file at `path` holds. */
GPtrArray *t4_parse(const char *text, const char *path, GError **error);
/* Whether the path is free, or holds T4 results, which may be replaced. */
bool t4_check_path(const char *path, GError **error);
/* From the result of `oclude tune`. */
bool t4_write(const char *path, const json_t *result, GError **error);
