/* What the search found, kept in the cache so that the same command need not search again. */
#pragma once

#include "search/context.h"
#include "search/doubts.h"
#include "session/count.h"

typedef struct {
    Launch *launch;
    ProbeCost cost;
    char *warning; /* may be NULL */
    Doubts doubts;
} Memo;
DECLARE_CODEC(Memo, memo)

/* NULL on a miss. */
Memo *memo_recall(const Search *search);
void memo_store(const Search *search, Launch *launch, ProbeCost cost, const char *warning,
                const Doubts *doubts);
