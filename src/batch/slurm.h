/* A batch as a Slurm job array, one shard per task, in the folder OUTPUT.shards. The same command
 * again submits what is neither finished nor queued, and merges once nothing is left. */
#pragma once

#include "batch/row_index.h"

typedef struct {
    const char *output;
    uint64_t shards;
    const GPtrArray *sbatch_options; /* each as a shell would split it */
    const GPtrArray *words;          /* for `oclude batch` in each task */
} Submission;

/* Adds "shards" to the result, and "submitted" and "job", "queued", or "merged". */
bool slurm_advance(const Submission *submission, RowIndex *index, json_t *result, GError **error);
