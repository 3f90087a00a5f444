/* Block counts times block tables, over all samples. */
#pragma once

#include "session/trial.h"

typedef struct Counts Counts;

Counts *counts_new(const Facts *facts);
void counts_free(Counts *counts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counts, counts_free)
void counts_add(Counts *counts, const Trial *trial);
/* The mean of the samples; with `list_samples`, each of them too. */
json_t *counts_to_json(const Counts *counts, bool list_samples);
/* Its "total" alone, which can be too large for a double. */
json_t *counts_total_to_json(const Counts *counts);

/* Means of the samples. For a metric by name, a NULL name sums them all. */
double counts_mean(const Counts *counts, Metric metric, const char *name);
/* Read and written. */
double counts_global_bytes(const Counts *counts);

typedef struct {
    const char *name; /* borrowed */
    double mean;
} NamedCount;

/* Of a metric by name: an array of NamedCount, in no order. */
GArray *counts_by_name(const Counts *counts, Metric metric);

/* Each instruction of the kernel and its helpers once: opcode -> count, largest first. `only`
 * limits it to one block, unless NULL. */
json_t *counts_static(const Facts *facts, const Row *only);
