/* A tape with values, read as steps: one for each visit to a source line, with what happened. */
#pragma once
#include "trace/capture.h"

typedef struct {
    uint64_t first_line; /* only steps on these lines are kept; 0 for all */
    uint64_t last_line;
    uint64_t limit; /* of steps; 0 for none */
    bool keeps_last;
} Sieve;

/* {"steps", "total_steps", "left_out"} */
json_t *steps_read(const Capture *capture, Tape tape, Sieve sieve);
