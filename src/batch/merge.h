/* `oclude merge`: the shards of a batch as one dataset, in the order of its worklist. */
#pragma once

#include "batch/dataset.h"

/* A folder stands for the datasets in it. Fails unless the rows are of one batch, each there once
 * and, without `partial`, all there. It replaces no file. NULL as `output` is the standard output.
 */
bool merge_shards(const GPtrArray *paths, const char *output, bool partial, RowIndex *index,
                  GError **error);

/* "1,3,4" */
char *merge_list_shards(const GArray *numbers);
