/* A result as text for people, or in a machine format. Everything shown comes from the result. */
#pragma once

#include "base/json.h"

typedef struct {
    bool colour;
    bool unicode;
} Style;

void report_text(GString *out, const json_t *result, Style style);
void report_inspection(GString *out, const json_t *result, Style style);
void report_device(GString *out, const json_t *result, Style style);
void report_device_classic(GString *out, const json_t *result);
void report_json(GString *out, const json_t *result);
void report_csv_header(GString *out);
void report_csv_row(GString *out, const json_t *result);
/* As the original oclude prints; `transfers` is its -m. */
void report_classic(GString *out, const json_t *result, bool transfers);

/* Joins an array's items with `separator`. With `quote`, strings are quoted for a shell. */
void report_join(GString *out, const json_t *array, const char *separator, bool quote);
