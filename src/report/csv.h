/* CSV with fixed columns, so that rows of different kernels can share a table. Neither a header nor
 * a row gets a line end. */
#pragma once

#include "base/json.h"

typedef enum {
    CSV_RESULT,
    /* More columns, and line breaks in a cell become spaces. Each version of a dataset adds its
     * columns after those of the one before. */
    CSV_DATASET_1,
    CSV_DATASET_2,
    CSV_DATASET,
    CSV_KERNEL, /* of a recording */
} CsvKind;

size_t csv_count_columns(CsvKind kind);
void csv_append_header(GString *out, CsvKind kind);
void csv_append_row(GString *out, CsvKind kind, const json_t *result);
/* One more cell of a dataset, with the comma before it. NULL gives an empty one. */
void csv_append_text(GString *out, const char *text);
/* What says which row of which batch it is, in the shape of a result; NULL for too few or too many
 * cells. `n_more` follow those of the kind. */
json_t *csv_recover(CsvKind kind, size_t n_more, char **cells);
