#include "warp/savings.h"

#include <math.h>

#define MAX_FINDINGS 5
/* More take long to weigh, and only these largest are. */
#define MOST_WEIGHED 32
/* Of the estimate. */
#define LEAST_SAVING 0.05
/* Nearly every small kernel would gain a little from a new shape of its launch. */
#define LEAST_SAVING_BY_SHAPE 0.25
#define COARSENING_URGENCY 0.3

typedef struct {
    GArray *findings;
    const Sample *sample;
} Scales;

static Finding *finding_at(const Scales *scales, size_t index)
{
    return &g_array_index(scales->findings, Finding, index);
}

static bool is_about_shape(const Finding *finding)
{
    return finding->kind == FLAW_GRID || finding->kind == FLAW_COARSENING ||
           finding->kind == FLAW_SHARED_LOADS;
}

static void mend(const Finding *finding, Scenario *scenario)
{
    for (size_t i = 0; i < finding->flaws->len; i++)
        flaw_mend(&g_array_index(finding->flaws, Flaw, i), scenario);
}

typedef enum { MEND_NONE = 0, MEND_ITSELF = 1, MEND_OTHERS = 2 } Mending;

static Estimate estimate_with(const Scales *scales, const Finding *finding, unsigned mending)
{
    g_auto(Scenario) scenario = scenario_of(scales->sample);
    for (size_t i = 0; i < scales->findings->len; i++) {
        const Finding *other = finding_at(scales, i);
        if (other == finding ? mending & MEND_ITSELF
                             : (mending & MEND_OTHERS) && !is_about_shape(other))
            mend(other, &scenario);
    }
    Workload workload = workload_of(&scenario);
    return estimate_launch(scales->sample->gpu, &workload);
}

/* A launch that is too small to fill the GPU takes as long as one warp, whatever its flaws. They
 * are then judged by how busy they keep the resources, as in a larger launch. */
static double throughput_ms(const Estimate *estimate)
{
    return estimate->busy_ms[RESOURCE_COMPUTE] + estimate->busy_ms[RESOURCE_GLOBAL] +
           estimate->busy_ms[RESOURCE_LOCAL];
}

static bool is_too_small_to_tell(const Scales *scales, const Estimate *now)
{
    return 2 * now->workload.groups <
               scales->sample->gpu->units * scales->sample->occupancy.groups_per_unit ||
           now->busy_ms[now->longest] < now->launch_ms;
}

/* Sets its savings, and says whether they are notable. */
static bool weigh(const Scales *scales, const Estimate *now, Finding *finding)
{
    Estimate alone = estimate_with(scales, finding, MEND_ITSELF);
    finding->promise_ms = finding->saving_ms = fmax(now->device_ms - alone.device_ms, 0);
    if (is_about_shape(finding))
        return finding->saving_ms >= LEAST_SAVING_BY_SHAPE * now->device_ms;
    /* One flaw can hide another. */
    Estimate last = estimate_with(scales, finding, MEND_OTHERS);
    Estimate all = estimate_with(scales, finding, MEND_ITSELF | MEND_OTHERS);
    double hidden_ms = last.device_ms - all.device_ms;
    double relief_ms =
        is_too_small_to_tell(scales, now) ? throughput_ms(now) - throughput_ms(&alone) : 0;
    finding->promise_ms = fmax(finding->saving_ms, fmax(hidden_ms, relief_ms));
    double busy_ms = now->busy_ms[now->longest];
    double least = finding->is_stubborn ? LEAST_SAVING_BY_SHAPE : LEAST_SAVING;
    return fmax(finding->saving_ms, hidden_ms) >= least * busy_ms ||
           relief_ms >= least * throughput_ms(now);
}

static int descending(double a, double b)
{
    return (a < b) - (a > b);
}

static int larger_size_first(const void *a, const void *b)
{
    return descending(((const Finding *)a)->size, ((const Finding *)b)->size);
}

/* Coarsening rewrites the whole kernel, and would hide a flaw that a small edit mends. */
static double urgency_of(const Finding *finding)
{
    bool coarsens = finding->kind == FLAW_COARSENING || finding->kind == FLAW_SHARED_LOADS;
    return finding->saving_ms * (coarsens ? COARSENING_URGENCY : 1);
}

static int larger_saving_first(const void *first, const void *second)
{
    const Finding *a = first;
    const Finding *b = second;
    int order = descending(urgency_of(a), urgency_of(b));
    return order ? order : descending(a->promise_ms, b->promise_ms);
}

GArray *savings_rank(GArray *findings, const Sample *sample)
{
    g_array_sort(findings, larger_size_first);
    g_array_set_size(findings, MIN(findings->len, MOST_WEIGHED));
    Scales scales = {findings, sample};
    Estimate now = estimate_with(&scales, NULL, MEND_NONE);
    bool is_notable[MOST_WEIGHED] = {0};
    for (size_t i = 0; i < findings->len; i++)
        is_notable[i] = weigh(&scales, &now, finding_at(&scales, i));
    for (size_t i = findings->len; i-- > 0;)
        if (!is_notable[i])
            g_array_remove_index(findings, i);
    g_array_sort(findings, larger_saving_first);
    return g_array_set_size(findings, MIN(findings->len, MAX_FINDINGS));
}
