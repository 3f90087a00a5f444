/* The few things that are worth changing in a kernel, in words. */
#pragma once
#include "warp/figures.h"
#include "warp/sample.h"

typedef struct {
    const char *kind;
    SourceLine place; /* zeros for one about the whole launch */
    char *message;
    const char *remedy;
    double saving_ms;
    double largest_saving_ms; /* among the accesses or branches that it stands for */
} Finding;

/* An array of Finding, the largest saving first. */
GArray *findings_make(const Sample *sample, const WarpFigures *warp);
