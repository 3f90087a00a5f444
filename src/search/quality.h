/* How much a launch is worth as a picture of the kernel. `n = 0` is valid and worthless. */
#pragma once

#include "run/outcome.h"

/* All from 0 to 1. */
typedef struct {
    double coverage; /* of the blocks that do more than jump */
    double spread;   /* how many work-items the blocks see */
    double busy;     /* work-items that write something */
    double loops;    /* whether they go round more than once or twice */
    bool wrote;
    bool read_unwritten_local;
    bool nonfinite;
} Quality;

Quality quality_of(const Program *program, const Outcome *outcome);

/* The part that a local size is judged by: the rest would favour groups of one. */
double quality_structure(const Quality *quality);
double quality_score(const Quality *quality);
bool quality_is_perfect(const Quality *quality);
/* Not perfect, but no reason to start over from other guesses. */
bool quality_is_good(const Quality *quality);
/* Whether nothing that could race has stopped running, or runs for far fewer of the work-items. */
bool quality_is_kept(const Program *program, const Outcome *before, const Outcome *after);
