/* A file that grows by whole lines, so that work can go on where it was cut off. A last line
 * without its end is one that was being written, and does not count. */
#pragma once

#include "base/status.h"

#define MAX_LINE_BYTES (256 << 20)

typedef struct {
    const char *text; /* without its end, or a byte order mark */
    size_t size;
    int64_t offset;
    int number;
} JournalLine;

typedef bool (*LineVisitor)(const JournalLine *line, void *state, GError **error);

/* Visits the lines that are not empty. An error gets the file's name and the line's number. */
bool journal_read(const char *path, LineVisitor visit, void *state, GError **error);

typedef struct Journal Journal;

/* Reads it, or creates it, and keeps other commands from it. With no whole line, the file is only
 * taken for ours if it starts as `start` does. NULL as the path is the standard output. */
Journal *journal_open(const char *path, const char *start, LineVisitor visit, void *state,
                      GError **error);
void journal_close(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_close)

const char *journal_path(const Journal *journal);
bool journal_is_empty(const Journal *journal);
/* Adds the line's end. On failure the file is as it was. */
bool journal_append(Journal *journal, const char *line, GError **error);
