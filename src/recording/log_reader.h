/* Adds the logs of a recording to its lists, one by one. Times stay those of the host's clock, and
 * the lists are in the order of the logs. */
#pragma once

#include "recording/recording.h"

/* The ids of all logs so far: a child of fork goes on with its parent's. */
typedef struct LogIds LogIds;

LogIds *log_ids_new(void);
void log_ids_free(LogIds *ids);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogIds, log_ids_free)

bool recording_read_log(Recording *recording, LogIds *ids, const char *path, GError **error);
