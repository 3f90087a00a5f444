/* A batch's rows in a file, as JSON lines or CSV, one to a line. */
#pragma once

#include "base/journal.h"
#include "batch/ledger.h"

typedef enum { DATASET_NONE, DATASET_JSON, DATASET_CSV } DatasetFormat;

/* By the file's name. */
DatasetFormat dataset_format(const char *path);

typedef struct Dataset Dataset;

/* Enters the rows that the file has into the ledger, which must have a worklist. NULL as the path
 * is the standard output. */
Dataset *dataset_open(const char *path, DatasetFormat format, Ledger *ledger, GError **error);
void dataset_close(Dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_close)

bool dataset_append(Dataset *dataset, const json_t *row, GError **error);

/* Where a row lies in its file. */
typedef struct {
    uint32_t input;
    uint32_t part;
    const char *path;
    int64_t offset;
    size_t size;
} Whereabouts;

/* Only reads. `found` gets a Whereabouts per row, unless it is NULL; they borrow the path. */
bool dataset_read(const char *path, Ledger *ledger, GArray *found, GError **error);
