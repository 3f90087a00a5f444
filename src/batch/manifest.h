/* A table of kernels to run, as spreadsheets save it: with commas, semicolons or tabs, any line
 * ends, and a title or empty rows around the data. docs/datasets.md lists the columns. */
#pragma once

#include "base/json.h"
#include "base/status.h"

#define MAX_MANIFEST_BYTES (64 << 20)

typedef struct {
    int number;         /* as a spreadsheet shows it */
    const char *file;   /* as it can be opened from here */
    const char *kernel; /* NULL for all of the file's */
    GStrv words;        /* its other cells, as options */
    json_t *meta;       /* heading -> cell, of the columns that oclude does not know; or NULL */
} ManifestRow;

typedef bool (*ManifestVisitor)(const ManifestRow *row, void *state, GError **error);

bool manifest_is_named(const char *path);
/* An error names the row. */
bool manifest_read(const char *path, ManifestVisitor visit, void *state, GError **error);
