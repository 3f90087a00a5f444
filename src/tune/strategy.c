/* The iterated local search goes on from one of the fastest configurations so far to a neighbour:
 * an unmeasured one that differs in the fewest parameters, or one more. Of those it takes the one
 * whose values have done best. Now and then a random one kicks it out of its valley. */
#include "tune/strategy.h"

#include <math.h>

/* Fixed, so that the search does not depend on -j. */
#define STEP 4
#define RANDOM_SHARE 0.15
#define MOST_RANDOM 64
#define KICK_CHANCE 0.05
#define NEXT_BEST_CHANCE 0.6
#define FITTING_ROUNDS 4

const char *const strategy_names[] = {"exhaustive", "random", "ils", "estimate", NULL};

typedef struct {
    const SearchSpace *space;
    GRand *random;
    size_t *order; /* a shuffle of all */
    size_t next_random;
    bool *is_taken;
    double *times_ms;
    GArray *measured;                /* size_t, fastest first */
    double *effects[MAX_PARAMETERS]; /* per value: what it adds to the logarithm of the rank */
    size_t n_values[MAX_PARAMETERS];
} Search;

static size_t take(Search *search, size_t index)
{
    search->is_taken[index] = true;
    return index;
}

static size_t take_random(Search *search)
{
    while (search->is_taken[search->order[search->next_random]])
        search->next_random++;
    return take(search, search->order[search->next_random]);
}

static double predicted(const Search *search, size_t index)
{
    double sum = 0;
    for (size_t k = 0; k < search->space->width; k++)
        sum += search->effects[k][space_choices(search->space, index)[k]];
    return sum;
}

/* By backfitting. Ranks, since failures have no time; a value that is untried counts as average. */
static void fit_effects(Search *search)
{
    size_t count = search->measured->len;
    double mean = lgamma((double)count + 1) / (double)count;
    for (size_t round = 0; round < FITTING_ROUNDS * search->space->width; round++) {
        size_t k = round % search->space->width;
        g_autofree double *sums = g_new0(double, search->n_values[k]);
        g_autofree double *uses = g_new0(double, search->n_values[k]);
        memset(search->effects[k], 0, search->n_values[k] * sizeof(double));
        for (size_t rank = 0; rank < count; rank++) {
            size_t index = g_array_index(search->measured, size_t, rank);
            uint16_t value = space_choices(search->space, index)[k];
            sums[value] += log((double)rank + 1) - mean - predicted(search, index);
            uses[value]++;
        }
        for (size_t value = 0; value < search->n_values[k]; value++)
            search->effects[k][value] = sums[value] / (uses[value] + 1);
    }
}

static size_t distance(const SearchSpace *space, size_t a, size_t b)
{
    size_t differences = 0;
    for (size_t k = 0; k < space->width; k++)
        differences += space_choices(space, a)[k] != space_choices(space, b)[k];
    return differences;
}

static size_t take_neighbour(Search *search)
{
    size_t rank = 0;
    while (rank + 1 < search->measured->len && g_rand_double(search->random) < NEXT_BEST_CHANCE)
        rank++;
    size_t parent = g_array_index(search->measured, size_t, rank);
    /* A parameter more has to promise this much. */
    double step_cost = 1;
    size_t best = 0;
    double least = INFINITY;
    for (size_t i = 0; i < search->space->size; i++) {
        size_t index = search->order[i];
        double cost = search->is_taken[index]
                          ? INFINITY
                          : step_cost * (double)distance(search->space, parent, index) +
                                predicted(search, index);
        best = cost < least ? index : best;
        least = fmin(least, cost);
    }
    return take(search, best);
}

static int faster_first(const void *first, const void *second, void *times_ms)
{
    double a = ((const double *)times_ms)[*(const size_t *)first];
    double b = ((const double *)times_ms)[*(const size_t *)second];
    return (a > b) - (a < b);
}

static void search_locally(Search *search, size_t budget, Measure measure, void *state)
{
    for (bool goes_on = true; goes_on && search->measured->len < budget;) {
        g_array_sort_with_data(search->measured, faster_first, search->times_ms);
        fit_effects(search);
        size_t step[STEP];
        size_t count = MIN(STEP, budget - search->measured->len);
        for (size_t i = 0; i < count; i++)
            step[i] = g_rand_double(search->random) < KICK_CHANCE ? take_random(search)
                                                                  : take_neighbour(search);
        goes_on = measure(step, count, search->times_ms, state);
        g_array_append_vals(search->measured, step, count);
    }
}

/* Even an exhaustive search is shuffled: it then meets a fast configuration early, and can drop
 * more. */
void strategy_run(Strategy strategy, const SearchSpace *space, size_t first, size_t budget,
                  uint64_t seed, Measure measure, void *state)
{
    g_autoptr(GRand) random =
        g_rand_new_with_seed_array((guint32[]){(guint32)seed, (guint32)(seed >> 32)}, 2);
    g_autofree size_t *order = g_new0(size_t, space->size);
    g_autofree bool *is_taken = g_new0(bool, space->size);
    g_autofree double *times_ms = g_new0(double, space->size);
    g_autoptr(GArray) measured = g_array_new(false, false, sizeof(size_t));
    Search search = {space, random, order, 0, is_taken, times_ms, measured};
    for (size_t i = 0; i < space->size; i++) {
        size_t other = g_rand_int_range(random, 0, (int)i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    budget = MIN(budget, space->size);
    size_t opening =
        strategy == STRATEGY_ILS
            ? MIN(budget, CLAMP((size_t)(RANDOM_SHARE * (double)budget), STEP, MOST_RANDOM))
            : budget;
    while (measured->len < opening) {
        size_t index =
            measured->len == 0 && first != SIZE_MAX ? take(&search, first) : take_random(&search);
        g_array_append_val(measured, index);
    }
    if (!measure((const size_t *)measured->data, measured->len, times_ms, state))
        return;
    void *at = json_object_iter(space->parameters);
    for (size_t k = 0; k < space->width; k++, at = json_object_iter_next(space->parameters, at)) {
        search.n_values[k] = json_array_size(json_object_iter_value(at));
        search.effects[k] = g_new0(double, search.n_values[k]);
    }
    search_locally(&search, budget, measure, state);
    for (size_t k = 0; k < space->width; k++)
        g_free(search.effects[k]);
}
