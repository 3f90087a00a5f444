/* A tape with values, read as steps: one for each visit to a source line, with what happened. */
#pragma once
#include "trace/capture.h"

typedef struct {
    uint64_t first_line; /* only steps on these lines are kept; 0 for all */
    uint64_t last_line;
    uint64_t limit; /* of steps; 0 for none */
} StepFilter;

/* All but the kind may be NULL or zero. */
typedef struct {
    const char *kind; /* "load", "store", "atomic", "set", "barrier" or "branch" */
    char *name;
    char *value;
    const char *space;
    const char *call; /* the built-in that makes the access */
    bool has_bytes;
    uint64_t bytes;
    bool is_out_of_bounds;
} StepEvent;

typedef struct {
    uint64_t number; /* from 1, among all steps */
    SourceLine place;
    StepEvent *events;
    size_t n_events;
} Step;

typedef struct {
    Step *steps;
    size_t n_steps;
    uint64_t total;    /* before the filter */
    uint64_t left_out; /* by its limit */
} Steps;

/* Of a tape that ends in a fault, the limit keeps the last steps and not the first. */
Steps steps_read(const Capture *capture, Tape tape, StepFilter filter, bool ends_in_fault);
void steps_clear(Steps *steps);
