/* Which configurations to measure, and in which order. The same seed and times give the same ones.
 */
#pragma once

#include "tune/space.h"

typedef enum {
    STRATEGY_DEFAULT,
    STRATEGY_EXHAUSTIVE,
    STRATEGY_RANDOM,
    STRATEGY_ILS,
    STRATEGY_ESTIMATE
} Strategy;

/* From STRATEGY_EXHAUSTIVE on, up to a NULL. */
extern const char *const strategy_names[];

/* Measures several at once, and sets their times: INFINITY for one that failed. False ends the
 * search. */
typedef bool (*Measure)(const size_t *indices, size_t count, double *times_ms, void *state);

/* `first` is measured first, unless it is SIZE_MAX. STRATEGY_ESTIMATE is in shortlist.h. */
void strategy_run(Strategy strategy, const SearchSpace *space, size_t first, size_t budget,
                  uint64_t seed, Measure measure, void *state);
