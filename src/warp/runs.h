/* How often each line of the source ran. The optimiser copies, merges and deletes a line's code, so
 * the launch is counted once more at -O0, where a block is what the source says. */
#pragma once

#include "session/trial.h"

typedef struct {
    SourceLine place; /* borrows from the session */
    uint64_t runs;
} LineRuns;

/* Arrays of LineRuns. The first is of the code that `counted` ran. The second is of the source, and
 * is NULL if the launch is too long to repeat at -O0, or is not valid there. */
GArray *runs_of_counted(const Session *session, const Trial *counted);
GArray *runs_of_source(Session *session, const Trial *counted);
