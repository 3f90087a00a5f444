#include "tune/ranking.h"

#include <math.h>

/* Of the space, for a strategy that has no budget. */
#define USUAL_FRACTION 0.2

static bool has_budget(const TuneOptions *options)
{
    return options->evaluations || options->fraction > 0 || options->seconds > 0;
}

Strategy ranking_strategy(const TuneOptions *options)
{
    return options->strategy     ? options->strategy
           : has_budget(options) ? STRATEGY_ILS
                                 : STRATEGY_EXHAUSTIVE;
}

size_t ranking_budget(const TuneOptions *options, const SearchSpace *space)
{
    Strategy strategy = ranking_strategy(options);
    double fraction = options->fraction > 0                                    ? options->fraction
                      : has_budget(options) || strategy == STRATEGY_EXHAUSTIVE ? 1
                                                                               : USUAL_FRACTION;
    size_t budget = (size_t)fmax(floor(fraction * (double)space->size + 1e-9), 1);
    return options->evaluations ? MIN(budget, options->evaluations) : budget;
}

void ranking_search(const TuneOptions *options, const SearchSpace *space, size_t first,
                    uint64_t seed, Measure measure, void *state)
{
    strategy_run(ranking_strategy(options), space, first, ranking_budget(options, space), seed,
                 measure, state);
}

static int faster_first(const void *first, const void *second)
{
    double a = record_time_ms(*(Record *const *)first);
    double b = record_time_ms(*(Record *const *)second);
    return (a > b) - (a < b);
}

GPtrArray *ranking_sort(const GPtrArray *records)
{
    GPtrArray *sorted = g_ptr_array_new();
    for (size_t i = 0; i < records->len; i++)
        if (records->pdata[i])
            g_ptr_array_add(sorted, records->pdata[i]);
    g_ptr_array_sort(sorted, faster_first);
    return sorted;
}

const Record *ranking_winner(const GPtrArray *sorted, GError **error)
{
    const Record *first = sorted->len ? sorted->pdata[0] : NULL;
    if (isfinite(record_time_ms(first)))
        return first;
    const char *reason = first && first->error ? first->error->message : NULL;
    error_set(error, first ? first->status : STATUS_CRASH, NULL, 0,
              "none of the %u configurations that were tried is correct%s%s", sorted->len,
              reason ? "; the first: " : "", reason ? reason : "");
    return NULL;
}
