/* Turns a recorded launch into a job. */
#pragma once

#include "model/job.h"
#include "recording/recording.h"

/* Which launch, beside the job's kernel. */
typedef struct {
    bool has_number;
    uint64_t number;
    const char *source; /* an edited kernel; NULL for the program's own */
} ReplayChoice;
