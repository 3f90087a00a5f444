#include "tune/shortlist.h"

#include <math.h>

typedef struct {
    TuningProblem problem;
    const Reference *reference;
    double *estimates_ms;
} Estimating;

static void estimate_one(Helpers *helpers, size_t index, void *state)
{
    Estimating *estimating = state;
    estimating->estimates_ms[index] = -INFINITY;
    if (index == estimating->reference->index)
        return;
    g_autoptr(Record) record = evaluate(&estimating->problem, estimating->reference, helpers, index,
                                        (EvaluationOptions){false, INFINITY, 1});
    helpers_outwait_signal(record->status);
    estimating->estimates_ms[index] = record_time_ms(record);
}

static int faster_first(const void *first, const void *second, void *estimates_ms)
{
    double a = ((const double *)estimates_ms)[*(const size_t *)first];
    double b = ((const double *)estimates_ms)[*(const size_t *)second];
    return (a > b) - (a < b);
}

size_t *shortlist_by_estimate(const TuningProblem *problem, const Reference *reference,
                              const Gpu *gpu, Pool *pool)
{
    size_t count = problem->space->size;
    g_autofree double *estimates_ms = g_new(double, count);
    Estimating estimating = {*problem, reference, estimates_ms};
    estimating.problem.estimated = gpu;
    pool_run(pool, count, estimate_one, &estimating);
    size_t *order = g_new(size_t, count);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    g_qsort_with_data(order, (int)count, sizeof *order, faster_first, estimates_ms);
    return order;
}
