#include "compare/paired.h"

#include "base/statistics.h"
#include "base/turns.h"

#include <math.h>

/* Eight pairs are the fewest that can reach the level. */
#define LEAST_PAIRS 8
#define MOST_PAIRS 60
#define BUDGET_MS 500.0
#define LEVEL 0.01
/* One kernel in two processes can differ by this much, launch after launch. */
#define LEAST_CHANGE 0.05
#define LEAST_CHANGE_MS 0.005

static bool time_once(const Profiled *side, double *ms, GError **error)
{
    Session *session = side->session;
    g_autoptr(Launch) launch = launch_without_spare_local(side->trial->launch);
    Build *timed = session_timed(session, error);
    Times times = {0};
    bool done = timed && runner_time(session->runner, timed, launch,
                                     (TimeOptions){session->job->flush_cache, .kernel_only = true},
                                     &times, error);
    *ms = times.device_ms;
    return done;
}

static bool wants_more(const Profiled *second, size_t pairs, double spent_ms)
{
    return pairs == 0 ||
           (pairs < MOST_PAIRS && (pairs < LEAST_PAIRS || spent_ms < BUDGET_MS) &&
            1000 * deadline_left_s(&second->session->deadline) > 3 * spent_ms / (double)pairs);
}

static PairedTimes summarise_pairs(double ms[2][MOST_PAIRS], size_t pairs)
{
    double ratios[MOST_PAIRS];
    size_t wins = 0;
    size_t losses = 0;
    for (size_t i = 0; i < pairs; i++) {
        ratios[i] = ms[0][i] > 0 ? ms[1][i] / ms[0][i] : 1;
        wins += ms[1][i] < ms[0][i];
        losses += ms[1][i] > ms[0][i];
    }
    PairedTimes times = {pairs, median_of(ms[0], pairs), median_of(ms[1], pairs),
                         median_of(ratios, pairs), sign_test(wins, losses)};
    times.is_significant = times.p < LEVEL && fabs(log(times.ratio)) > log1p(LEAST_CHANGE) &&
                           fabs(times.second_ms - times.first_ms) > LEAST_CHANGE_MS;
    return times;
}

bool paired_time(const Profiled *first, const Profiled *second, PairedTimes *times, GError **error)
{
    const Profiled *sides[] = {first, second};
    double ms[2][MOST_PAIRS];
    bool done = time_once(first, ms[0], error) && time_once(second, ms[1], error);
    size_t pairs = 0;
    runner_begin_timing(first->session->runner);
    for (double start_ms = now_ms(); done && wants_more(second, pairs, now_ms() - start_ms);
         pairs++) {
        size_t leader = pairs % 2;
        done = time_once(sides[leader], &ms[leader][pairs], error) &&
               time_once(sides[!leader], &ms[!leader][pairs], error);
    }
    turns_end_timing();
    if (done)
        *times = summarise_pairs(ms, pairs);
    return done;
}
