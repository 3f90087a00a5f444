/* The entries of one log, checked before anyone reads them. */
#pragma once

#include "recording/recording.h"

typedef struct {
    const uint8_t *data;
    size_t size;
    size_t at;
    bool has_ended;
    const char *damage; /* completes "the file ..."; NULL while there is none */
} EntryReader;

typedef struct {
    EntryKind kind;
    const void *body;
    const char *rest; /* what follows the struct of its kind */
    size_t rest_size;
} LogEntry;

/* False at the end of the log, and at damage. */
bool entries_next(EntryReader *reader, LogEntry *entry);
/* Takes the next text from the entry's rest; NULL if there is none. */
const char *entry_take_text(LogEntry *entry);
/* Whether a setup's sizes make sense, and its arguments lie within the entry. */
bool entry_is_whole_setup(const LogEntry *entry);
