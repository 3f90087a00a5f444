/* The log of a tuning run: a header, and then a line per record, written as they come. */
#pragma once

#include "base/journal.h"
#include "tune/record.h"
#include "tune/reference.h"

#define TUNING_LOG_VERSION 1

/* All that a measurement depends on; the strategy and the budget are not of that. */
typedef struct {
    char *id;      /* a hash, in which files count by their contents */
    char *options; /* for people */
} LogHeader;

LogHeader log_header_of(const TuningProblem *problem, const Reference *reference);
void log_header_clear(LogHeader *header);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LogHeader, log_header_clear)

/* Whether the file is a log that was made with the header's options, but has another id. */
bool log_has_other_id(const char *path, const LogHeader *header);
/* Puts the records that the log has into `records`, which has a place for each configuration. In
 * the cache, a damaged record counts as absent. */
Journal *log_open(const char *path, const LogHeader *header, GPtrArray *records, GError **error);
bool log_append(Journal *log, const Record *record, GError **error);

/* Whether a file that holds this text is a log. */
bool log_is_text(const char *text);
/* Its records, in the order of their indices and without gaps. */
GPtrArray *log_read(const char *path, GError **error);
