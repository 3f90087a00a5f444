/* The few things that are worth changing in a kernel, in words. */
#pragma once
#include "warp/flaws.h"

typedef struct {
    FlawKind kind;
    SourceLine place; /* zeros for one about the whole launch */
    char *message;
    const char *remedy;
    GArray *flaws;  /* Flaw: all that it stands for */
    size_t subject; /* an array that those share, in place of a line; else NO_OBJECT */
    double size;    /* of the largest of them, whose words it has */
    bool
        is_stubborn; /* no small edit may mend it: the data decide its addresses, or it is a copy */
    double saving_ms;
    double promise_ms; /* the most that it saves, also with the others mended or in a larger launch
                        */
} Finding;

/* An array of Finding, for all that looks like a flaw. */
GArray *findings_look(const Sample *sample, const WarpFigures *warp);
