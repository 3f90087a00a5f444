/* CSV with fixed columns, so that rows of different kernels can share a table. Neither a header nor
 * a row gets a line end. */
#pragma once

#include "base/json.h"

typedef enum {
    CSV_RESULT,
    CSV_DATASET, /* more columns, and line breaks in a cell become spaces */
} CsvKind;

void csv_append_header(GString *out, CsvKind kind);
void csv_append_row(GString *out, CsvKind kind, const json_t *result);
/* What says which row of which batch it is, in the shape of a result; NULL for too few or too many
 * cells. */
json_t *csv_recover(CsvKind kind, char **cells);
