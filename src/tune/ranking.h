/* What a search on a device and a replayed one share: the budget, and the ranked result. */
#pragma once

#include "tune/problem.h"

/* Runs the strategy that the wishes call for, and names it in the result. */
void ranking_search(const Wishes *wishes, const SearchSpace *space, size_t first, uint64_t seed,
                    Measure measure, void *state, json_t *result);
/* The records that are not NULL, borrowed: fastest first, and failures last. */
GPtrArray *ranking_sort(const GPtrArray *records);
/* Adds "results" and "best"; fails when no configuration is correct. */
bool ranking_describe(const GPtrArray *records, json_t *result, GError **error);
