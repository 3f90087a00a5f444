/* What the search found, kept in the cache so that the same command need not search again. */
#pragma once
#include "search/trial.h"

typedef struct {
    Launch *launch;
    uint64_t fuel;
    bool needs_machine;
    bool is_crosschecked;
    json_t *warnings;
} Memo;

/* NULL on a miss. */
Memo *memo_recall(const Bench *bench);
void memo_free(Memo *memo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memo, memo_free)

void memo_store(const Bench *bench, const Trial *found, json_t *warnings);
