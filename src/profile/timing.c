#include "profile/timing.h"

#include "base/statistics.h"

#include <math.h>

#define MIN_SAMPLES 10
#define MAX_SAMPLES 1000
#define BUDGET_US (G_USEC_PER_SEC / 4)
/* Stop when the median is known this well. */
#define SETTLED_ERROR 0.005

static const char *const clocks[] = {"device", "host", "transfer"};

struct Timing {
    Runner *runner;
    const Deadline *deadline;
    bool flush_cache;
    bool is_warm;
    GArray *samples[G_N_ELEMENTS(clocks)]; /* double */
};

Timing *timing_new(Runner *runner, const Deadline *deadline, bool flush_cache)
{
    Timing *timing = g_new0(Timing, 1);
    timing->runner = runner;
    timing->deadline = deadline;
    timing->flush_cache = flush_cache;
    for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++)
        timing->samples[i] = g_array_new(false, false, sizeof(double));
    return timing;
}

void timing_free(Timing *timing)
{
    for (size_t i = 0; timing && i < G_N_ELEMENTS(clocks); i++)
        g_array_unref(timing->samples[i]);
    g_free(timing);
}

static Summary summary_of(const GArray *samples)
{
    return summarise((const double *)samples->data, samples->len);
}

static bool warm_up(Timing *timing, const Launch *launch, GError **error)
{
    g_autoptr(json_t) times =
        timing->is_warm ? NULL : runner_time(timing->runner, launch, timing->flush_cache, error);
    timing->is_warm = timing->is_warm || times;
    return timing->is_warm;
}

bool timing_take_one(Timing *timing, const Launch *launch, GError **error)
{
    g_autoptr(json_t) times = warm_up(timing, launch, error)
                                  ? runner_time(timing->runner, launch, timing->flush_cache, error)
                                  : NULL;
    for (size_t i = 0; times && i < G_N_ELEMENTS(clocks); i++) {
        double ms = json_get_number(times, clocks[i]);
        g_array_append_val(timing->samples[i], ms);
    }
    return times;
}

static bool has_settled(const GArray *samples)
{
    Summary summary = summary_of(samples);
    return samples->len >= MIN_SAMPLES &&
           summary.spread / sqrt(samples->len) <= SETTLED_ERROR * summary.median;
}

bool timing_take_until_settled(Timing *timing, const Launch *launch, GError **error)
{
    if (!warm_up(timing, launch, error))
        return false;
    const GArray *samples = timing->samples[0];
    int64_t start = g_get_monotonic_time();
    for (;;) {
        if (!timing_take_one(timing, launch, error))
            return false;
        int64_t now = g_get_monotonic_time();
        int64_t budget = samples->len < MIN_SAMPLES ? 4 * BUDGET_US : BUDGET_US;
        bool may_overrun = timing->deadline->at - now < 3 * (now - start) / samples->len;
        if (has_settled(samples) || now - start > budget || samples->len >= MAX_SAMPLES ||
            may_overrun)
            return true;
    }
}

void timing_describe(const Timing *timing, json_t *result)
{
    json_t *times = json_put_object(result, "time_ms");
    for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++) {
        const GArray *samples = timing->samples[i];
        Summary summary = summary_of(samples);
        json_t *json = json_pack("{sfsfsfsf}", "median", summary.median, "mean", summary.mean,
                                 "min", summary.min, "max", summary.max);
        if (samples->len > 1)
            json_object_update_new(json, json_pack("{sfsi}", "spread", summary.spread, "outliers",
                                                   (int)summary.outliers));
        for (size_t k = 0; k < samples->len; k++)
            json_array_append_new(json_put_array(json, "samples"),
                                  json_real(g_array_index(samples, double, k)));
        json_object_set_new(times, clocks[i], json);
    }
}
