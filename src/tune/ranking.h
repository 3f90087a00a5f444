/* What a search on a device and a replayed one share: the budget, and the order of the results. */
#pragma once

#include "tune/problem.h"
#include "tune/record.h"

/* The one that the options call for. */
Strategy ranking_strategy(const TuneOptions *options);
/* How many configurations it may measure. */
size_t ranking_budget(const TuneOptions *options, const SearchSpace *space);
/* Runs it within their budget. */
void ranking_search(const TuneOptions *options, const SearchSpace *space, size_t first,
                    uint64_t seed, Measure measure, void *state);
/* The records that are not NULL, borrowed: fastest first, and failures last. */
GPtrArray *ranking_sort(const GPtrArray *records);
/* The first of those; NULL, with an error, when no configuration is correct. */
const Record *ranking_winner(const GPtrArray *sorted, GError **error);
