/* A batch's rows in a file, as JSON lines or CSV, one to a line. */
#pragma once

#include "base/journal.h"
#include "batch/row_index.h"
#include "report/csv.h"

typedef enum { DATASET_NONE, DATASET_JSON, DATASET_CSV } DatasetFormat;

/* By the file's name. */
DatasetFormat dataset_format(const char *path);

typedef struct Dataset Dataset;

/* Enters the rows that the file has into the index, which must have a worklist. NULL as the path
 * is the standard output. */
Dataset *dataset_open(const char *path, DatasetFormat format, RowIndex *index, GError **error);
void dataset_close(Dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_close)

/* A CSV file keeps the columns that it has, so that none of its rows changes. */
bool dataset_lacks_checks(const Dataset *dataset);
bool dataset_lacks_meta(const Dataset *dataset);

/* A row is its place and the result of profiling. */
bool dataset_append(Dataset *dataset, const RowPlace *place, json_t *result, GError **error);
/* Borrows from both. */
DatasetRow dataset_row(const RowPlace *place, const json_t *result);

/* The columns that follow oclude's own in a CSV file. */
typedef struct {
    const char *header; /* with the comma before it, and interned; NULL for none */
    size_t count;
} MetaColumns;

/* Where a row lies in its file. */
typedef struct {
    uint32_t input;
    uint32_t part;
    const char *path;
    int64_t offset;
    size_t size;
    CsvKind columns; /* of a CSV file */
    MetaColumns meta;
} RowLocation;

/* Only reads. `found` gets a RowLocation per row, unless it is NULL; they borrow the path. */
bool dataset_read(const char *path, RowIndex *index, GArray *found, GError **error);
