#include "compare/verdict.h"

#include "base/units.h"
#include "session/agreement.h"

#include <math.h>

/* A stored result has lost its figures' last digits. */
#define ROUNDING 1e-12
#define TIME_KEY "time_ms.device.median"

static const char *const usual_keys[] = {
    "counts.total",
    "counts.flops",
    "counts.bytes.global_read",
    "counts.bytes.global_written",
    "warp.global_load.sectors",
    "warp.global_store.sectors",
    "warp.global_atomic.sectors",
    "warp.local_load.conflicts",
    "warp.local_store.conflicts",
    "warp.divergent_branches",
    "estimate.device_ms",
};

static double percent_of(const char *limit)
{
    const char *equals = strrchr(limit, '=');
    if (!equals || equals == limit)
        return NAN;
    char *end = NULL;
    double percent = g_ascii_strtod(equals + 1, &end);
    return end > equals + 1 && (!*end || g_str_equal(end, "%")) ? percent : NAN;
}

bool verdict_limit_is_valid(const char *limit)
{
    return isfinite(percent_of(limit)) && percent_of(limit) > -100;
}

static bool is_figure(const json_t *json)
{
    return json_is_number(json) || (json_is_string(json) && json_count_value(json) >= 0x1p63L);
}

/* Among the counts and the warps' figures, what does not occur is left out. */
static bool find_figure(const json_t *side, const char *key, double *figure)
{
    const json_t *json = json_find(side, key);
    g_autofree char *group = g_strndup(key, strcspn(key, "."));
    *figure = (double)json_count_value(json);
    return json ? is_figure(json)
                : json_object_get(side, group) &&
                      (g_str_equal(group, "counts") || g_str_equal(group, "warp"));
}

/* A key that neither side has may be misspelt, so it has no ratio. */
static bool find_ratio(const Compared *compared, const char *key, double *ratio)
{
    if (g_str_has_prefix(key, "time_ms.")) {
        *ratio = compared->times.ratio;
        return compared->times.pairs && g_str_equal(key, TIME_KEY);
    }
    double first = 0;
    double second = 0;
    if (!find_figure(compared->first, key, &first) ||
        !find_figure(compared->second, key, &second) ||
        !(json_find(compared->first, key) || json_find(compared->second, key)))
        return false;
    *ratio = fabs(second - first) <= ROUNDING * fabs(first) ? 1 : second / first;
    return true;
}

static bool put_ratio(const Compared *compared, const char *key, json_t *result, double *ratio)
{
    if (!find_ratio(compared, key, ratio))
        return false;
    json_object_set_new(json_put_object(result, "ratios"), key, json_measure(*ratio));
    return true;
}

static bool fail_without_figure(const Compared *compared, const char *key, GError **error)
{
    const char *reason = "one of the results has no such number";
    if (g_str_equal(key, TIME_KEY))
        reason = compared->not_timed ? compared->not_timed : "-i measures no times";
    else if (g_str_has_prefix(key, "time_ms."))
        reason = "of the times, only " TIME_KEY " is compared";
    else if (json_find(compared->second, key) && !json_object_get(compared->first, "estimate"))
        reason = "the first result has no figures of the model; oclude explain stores those";
    return fail(error, STATUS_INPUT_ERROR, "--limit %s cannot be held: %s", key, reason);
}

static bool check_limits(const Compared *compared, const GPtrArray *limits, json_t *result,
                         GError **error)
{
    g_autoptr(GString) breaches = g_string_new(NULL);
    for (size_t i = 0; i < limits->len; i++) {
        const char *limit = limits->pdata[i];
        g_autofree char *key = g_strndup(limit, strrchr(limit, '=') - limit);
        double ratio = 0;
        if (!put_ratio(compared, key, result, &ratio))
            return fail_without_figure(compared, key, error);
        double percent = percent_of(limit);
        /* Noise neither breaks a limit, nor shows a gain that a negative one asks for. */
        bool is_noise = g_str_equal(key, TIME_KEY) && !compared->times.is_significant;
        bool is_exceeded = (is_noise ? 1 : ratio) > (1 + percent / 100) * (1 + ROUNDING);
        json_array_append_new(json_put_array(result, "limits"),
                              json_pack("{sosfsb}", "key", json_text(key), "percent", percent,
                                        "exceeded", is_exceeded));
        if (!is_exceeded)
            continue;
        g_string_append_printf(breaches, "%s%s ", breaches->len ? "; " : "", key);
        if (isinf(ratio))
            g_string_append(breaches, "has risen from zero");
        else
            g_string_append_printf(breaches, "has changed by %+.4g%%, and its limit is %+g%%",
                                   100 * (ratio - 1), percent);
    }
    return breaches->len == 0 || fail(error, STATUS_REGRESSION, "%s", breaches->str);
}

void verdict_describe_outputs(const Compared *compared, json_t *result)
{
    if (compared->has_agreement)
        agreement_describe(&compared->agreement, result);
    json_put_text(result, "not_compared", compared->not_compared);
}

static void describe_times(const Compared *compared, json_t *result)
{
    const PairedTimes *times = &compared->times;
    json_put_text(result, "not_timed", compared->not_timed);
    if (put_ratio(compared, TIME_KEY, result, &(double){0}))
        json_object_set_new(result, "timing",
                            json_pack("{sIsfsfsfsb}", "pairs", (json_int_t)times->pairs, "a_ms",
                                      times->first_ms, "b_ms", times->second_ms, "p", times->p,
                                      "significant", times->is_significant));
}

static bool take_side(json_t *result, const char *key, json_t *side, GError **error)
{
    json_object_set(result, key, side);
    char letter = g_ascii_toupper(*key);
    size_t i = 0;
    json_t *warning = NULL;
    json_array_foreach (json_object_get(side, "warnings"), i, warning)
        if (json_is_string(warning))
            result_warn(result, "in %c: %s", letter, json_string_value(warning));
    result_error(side, error);
    g_prefix_error(error, "in %c: ", letter);
    return !*error;
}

static void warn_of_differences(const Compared *compared, json_t *result)
{
    static const char *const settings[][2] = {
        {"compiler", "compilers"}, {"options.0", "-O levels"}, {"warp.model", "modelled GPUs"}};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        const char *first = json_string_value(json_find(compared->first, settings[i][0]));
        const char *second = json_string_value(json_find(compared->second, settings[i][0]));
        if (first && second && !g_str_equal(first, second))
            result_warn(result, "the figures are of different %s: %s and %s", settings[i][1], first,
                        second);
    }
    if (compared->unpaired)
        result_warn(result, "only B takes %s, so oclude chose that; set it with --b '--arg ...'",
                    compared->unpaired);
    if (compared->is_miscompiled)
        result_warn(result,
                    "the outputs agree in oclude's builds, and not in the driver's own; it is "
                    "known to compile some barriers wrongly, so do not trust its times");
    if (compared->not_compared)
        result_warn(result, "the outputs were not compared: %s", compared->not_compared);
}

bool verdict_describe(const Compared *compared, const GPtrArray *limits, json_t *result,
                      GError **error)
{
    if (!take_side(result, "a", compared->first, error) ||
        !take_side(result, "b", compared->second, error))
        return false;
    warn_of_differences(compared, result);
    verdict_describe_outputs(compared, result);
    for (size_t i = 0; i < G_N_ELEMENTS(usual_keys); i++)
        put_ratio(compared, usual_keys[i], result, &(double){0});
    describe_times(compared, result);
    const Agreement *agreement = &compared->agreement;
    bool is_wrong = compared->has_agreement && agreement->wrong;
    bool is_within = check_limits(compared, limits, result, is_wrong ? NULL : error);
    if (is_wrong)
        return fail(error, STATUS_WRONG_OUTPUT,
                    "the outputs differ: %s; numbers that are off by more than rounding: %s",
                    agreement->example, grouped(agreement->wrong).text);
    return is_within;
}
