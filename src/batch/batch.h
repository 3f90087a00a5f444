/* `oclude batch`: runs the rows of a worklist that an index lacks, on several threads. */
#pragma once

#include "batch/dataset.h"
#include "warp/gpu.h"

typedef struct {
    const Worklist *worklist;
    RowIndex *index;
    Dataset *dataset;
    const Gpu *gpu; /* NULL unless all features are wanted */
    unsigned threads;
    GMutex *lock; /* held while the dataset or the index changes */
    /* Called with the lock held. `left` is a guess until every file is compiled. */
    void (*on_row)(const DatasetRow *row, double left, void *state);
    void *state;
} Batch;

/* Fails when a device is missing, or is not the one that the index's rows came from. */
bool batch_check_devices(const Worklist *worklist, RowIndex *index, GError **error);
/* A kernel's failure is a row; this fails only when rows cannot be written, or would not belong
 * with the earlier ones. */
bool batch_run(const Batch *batch, GError **error);
