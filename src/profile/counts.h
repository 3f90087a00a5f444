/* Block counts times block tables, over all samples. */
#pragma once

#include "search/trial.h"

typedef struct Counts Counts;

Counts *counts_new(const Program *program);
void counts_free(Counts *counts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counts, counts_free)
void counts_add(Counts *counts, const Trial *trial);
/* The mean of the samples; with `list_samples`, each of them too. */
json_t *counts_to_json(const Counts *counts, bool list_samples);

/* Read and written, from what counts_to_json gives. */
long double counts_global_bytes(const json_t *counts);

/* Each instruction of the kernel and its helpers once: opcode -> count, largest first. `row` limits
 * it to one block, unless NULL. */
json_t *counts_static(const Program *program, const json_t *row);
