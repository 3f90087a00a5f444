#include "tune/ranking.h"

#include "tune/records.h"

#include <math.h>

/* Of the space, for a strategy that is given no budget. */
#define USUAL_FRACTION 0.2

void ranking_search(const Wishes *wishes, const SearchSpace *space, size_t first, uint64_t seed,
                    Measure measure, void *state, json_t *result)
{
    bool has_budget = wishes->evaluations || wishes->fraction > 0 || wishes->seconds > 0;
    Strategy strategy = wishes->strategy ? wishes->strategy
                        : has_budget     ? STRATEGY_ILS
                                         : STRATEGY_EXHAUSTIVE;
    double fraction = wishes->fraction > 0                            ? wishes->fraction
                      : has_budget || strategy == STRATEGY_EXHAUSTIVE ? 1
                                                                      : USUAL_FRACTION;
    size_t budget = (size_t)fmax(floor(fraction * (double)space->size + 1e-9), 1);
    budget = wishes->evaluations ? MIN(budget, wishes->evaluations) : budget;
    json_object_set(result, "parameters", space->parameters);
    json_put_text(result, "strategy", strategy_names[strategy - STRATEGY_EXHAUSTIVE]);
    json_put_int(result, "configurations", (int64_t)space->size);
    strategy_run(strategy, space, first, budget, seed, measure, state);
}

static int faster_first(const void *first, const void *second)
{
    double a = record_time_ms(*(json_t *const *)first);
    double b = record_time_ms(*(json_t *const *)second);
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

bool ranking_describe(const GPtrArray *records, json_t *result, GError **error)
{
    g_autoptr(GPtrArray) sorted = ranking_sort(records);
    json_t *results = json_array();
    for (size_t i = 0; i < sorted->len; i++)
        json_array_append(results, sorted->pdata[i]);
    json_object_set_new(result, "results", results);
    const json_t *leader = json_array_get(results, 0);
    if (isinf(record_time_ms(leader))) {
        const char *reason = json_string_value(json_find(leader, "error.message"));
        return fail(error, status_named(json_get_text(leader, "status")),
                    "none of the %u configurations that were tried is correct%s%s", sorted->len,
                    reason ? "; the first: " : "", reason ? reason : "");
    }
    json_t *best = json_deep_copy(leader);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(leader, "configuration"), name, value) {
        g_autofree char *text = space_value_text(value);
        json_array_append_new(json_put_array(best, "options"), json_sprintf("-D%s=%s", name, text));
    }
    json_object_set_new(result, "best", best);
    return true;
}
