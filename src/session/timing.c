#include "session/timing.h"

#include "base/statistics.h"
#include "base/turns.h"

#include <math.h>

#define MIN_SAMPLES 10
#define MAX_SAMPLES 1000
/* Sampling may go on for a thousand times the kernel's time, within these limits... */
#define BUDGET_LAUNCHES 1000
#define LEAST_BUDGET_MS 10.0
#define MOST_BUDGET_MS 500.0
/* ...and for this long to get the least number of samples. */
#define FIRST_SAMPLES_MS 1000.0
/* Stop when the median is known this well. */
#define SETTLED_ERROR 0.005
#define STEADY_FROM_MS 0.1

static const char *const clocks[] = {"device", "host", "transfer"};

struct Timing {
    Session *session;
    bool is_warm;
    const char *stopped;
    GArray *samples[G_N_ELEMENTS(clocks)]; /* double */
};

Timing *timing_new(Session *session)
{
    Timing *timing = g_new0(Timing, 1);
    timing->session = session;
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

static bool time_once(Session *session, const Launch *launch, Times *times, GError **error)
{
    Build *timed = session_timed(session, error);
    return timed &&
           runner_time(session->runner, timed, launch,
                       (TimeOptions){.flush_cache = session->job->flush_cache}, times, error);
}

static bool warm_up(Timing *timing, const Launch *launch, GError **error)
{
    timing->is_warm = timing->is_warm || time_once(timing->session, launch, &(Times){0}, error);
    return timing->is_warm;
}

static bool take_sample(Timing *timing, const Launch *launch, GError **error)
{
    Times times = {0};
    if (!time_once(timing->session, launch, &times, error))
        return false;
    const double ms[G_N_ELEMENTS(clocks)] = {times.device_ms, times.host_ms, times.transfer_ms};
    for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++)
        g_array_append_val(timing->samples[i], ms[i]);
    return true;
}

bool timing_take_one(Timing *timing, const Launch *launch, GError **error)
{
    if (!warm_up(timing, launch, error))
        return false;
    runner_begin_timing(timing->session->runner);
    bool timed = take_sample(timing, launch, error);
    turns_end_timing();
    return timed;
}

/* Why no more samples are taken; NULL to go on. */
static const char *reason_to_stop(const Timing *timing, double spent_ms)
{
    const GArray *samples = timing->samples[0];
    Summary summary = summary_of(samples);
    bool has_enough = samples->len >= MIN_SAMPLES;
    if (has_enough && summary.spread / sqrt(samples->len) <= SETTLED_ERROR * summary.median)
        return "settled";
    double budget_ms =
        has_enough ? CLAMP(BUDGET_LAUNCHES * summary.median, LEAST_BUDGET_MS, MOST_BUDGET_MS)
                   : FIRST_SAMPLES_MS;
    if (spent_ms > budget_ms || samples->len >= MAX_SAMPLES)
        return "budget";
    return 1000 * deadline_left_s(&timing->session->deadline) < 3 * spent_ms / samples->len
               ? "time limit"
               : NULL;
}

bool timing_take_until_settled(Timing *timing, const Launch *launch, GError **error)
{
    if (!warm_up(timing, launch, error))
        return false;
    runner_begin_timing(timing->session->runner);
    for (double start_ms = now_ms(); !timing->stopped && take_sample(timing, launch, error);)
        timing->stopped = reason_to_stop(timing, now_ms() - start_ms);
    turns_end_timing();
    return timing->stopped;
}

double timing_device_ms(const Timing *timing)
{
    return summary_of(timing->samples[0]).median;
}

/* A stray sample does not move a median, and a launch of microseconds always has some. */
char *timing_warning(const Timing *timing)
{
    const GArray *samples = timing->samples[0];
    Summary summary = summary_of(samples);
    if (summary.median < STEADY_FROM_MS || summary.outliers <= 1 ||
        10 * summary.outliers < samples->len)
        return NULL;
    return g_strdup_printf(
        "%zu of the %u device times are outliers, so something else may be using "
        "the device; try again when it is quiet",
        summary.outliers, samples->len);
}

json_t *timing_summary(const GArray *samples)
{
    Summary summary = summary_of(samples);
    json_t *json = json_pack("{sfsfsfsf}", "median", summary.median, "mean", summary.mean, "min",
                             summary.min, "max", summary.max);
    if (samples->len > 1)
        json_object_update_new(
            json, json_pack("{sfsi}", "spread", summary.spread, "outliers", (int)summary.outliers));
    for (size_t k = 0; k < samples->len; k++)
        json_array_append_new(json_put_array(json, "samples"),
                              json_real(g_array_index(samples, double, k)));
    return json;
}

void timing_describe(const Timing *timing, json_t *result)
{
    json_put_text(result, "timing_stopped", timing->stopped);
    json_t *times = json_put_object(result, "time_ms");
    for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++)
        json_object_set_new(times, clocks[i], timing_summary(timing->samples[i]));
}
