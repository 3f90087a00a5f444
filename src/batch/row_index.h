/* Which rows of a batch there are, from their places; a few bytes per input. */
#pragma once

#include "batch/row.h"
#include "batch/worklist.h"

typedef struct {
    uint32_t parts; /* 0 while it has no row */
    uint32_t sizes;
    uint8_t *has; /* per part */
    char *source; /* see digest.h */
} InputRows;

typedef struct {
    char *name;
    size_t rows;
} StatusCount;

typedef struct {
    char *id; /* NULL while there is no row */
    char *options;
    GArray *inputs;        /* InputRows */
    GHashTable *devices;   /* what -d said -> the device's name */
    StatusCount *statuses; /* in the order of their first rows */
    size_t n_statuses;
    uint64_t shards;
    size_t rows;
    size_t racing_rows;
    size_t uninitialised_rows;
    size_t unchecked_rows;    /* that ran, and have no verdict on races */
    const Worklist *worklist; /* that the rows must be of; may be NULL */
} RowIndex;

RowIndex *row_index_new(const Worklist *worklist);
void row_index_free(RowIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowIndex, row_index_free)

/* Fails for a row that is there already, or does not belong with the others. */
bool row_index_add(RowIndex *index, const DatasetRow *row, GError **error);
bool row_index_add_device(RowIndex *index, const char *wanted, const char *name, GError **error);
/* Whether the files that have rows are as they were then. */
bool row_index_check_sources(const RowIndex *index, GError **error);

static inline InputRows *row_index_input(const RowIndex *index, size_t input)
{
    return &g_array_index(index->inputs, InputRows, input);
}

static inline bool input_has(const InputRows *rows, size_t part)
{
    return part < rows->parts && rows->has[part];
}

/* The numbers of the shards that may lack rows, as uint64_t. */
GArray *row_index_unfinished(const RowIndex *index, uint64_t shards);
