/* Sums over commands, which keep those without a time apart. */
#pragma once

#include "recording/recording.h"

typedef struct {
    uint64_t count;
    uint64_t timed;
    uint64_t untimed; /* they ran, and the driver gave no times */
    uint64_t failed;
    uint64_t unfinished;
    int64_t ns; /* of those that were timed */
} Tally;

/* A creation takes no queue, so its time is that of the host's call. */
bool command_has_time(const RecordedCommand *command);
/* Only of a command that has a time. */
int64_t command_ns(const RecordedCommand *command);
void tally_add(Tally *tally, const RecordedCommand *command);

/* "launch", "write" and so on. */
const char *work_name(WorkKind work);
