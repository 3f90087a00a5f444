#include "trace/sampling.h"

#include "session/faults.h"

#include <math.h>

/* Words of tape. A launch that fits the first is traced whole. Else the second is aimed at, and
 * the third may be used to get a few work-groups, or at least one warp, to their end. */
#define WHOLE_WORDS 0x1p22
#define SAMPLE_WORDS 0x1p19
#define MOST_WORDS 0x1p24
#define FEW_GROUPS 8
/* A tape is about this long, for the instructions counted. */
#define WORDS_PER_INSTRUCTION 0.4

/* One at random from each stratum, so that no row or column of a grid is favoured; but the very
 * first, which often has work that no other has. */
static void choose_groups(Capture *capture, double words_per_item)
{
    double groups = (double)capture_group_count(capture);
    double words = (double)capture_group_size(capture) * (words_per_item + ITEM_WORDS);
    double wanted = groups * words <= WHOLE_WORDS
                        ? groups
                        : fmax(SAMPLE_WORDS / words, fmin(FEW_GROUPS, MOST_WORDS / words));
    capture_plan(capture, (uint64_t)ceil(groups / fmax(floor(wanted), 1)));
    for (size_t i = 0; i < capture->n_strata; i++) {
        uint64_t group = i * capture->period + fill_mix(i) % capture->period;
        capture->groups[i] = group < capture_group_count(capture) ? group : NO_GROUP;
    }
}

/* With some to spare, since a race can send a work-item another way the second time. */
static uint64_t capacity_for(const Capture *capture, size_t slot)
{
    uint64_t length = capture_item(capture, slot)[ITEM_LENGTH];
    return length + (capture->program->facts->polls ? length / 4 + 64 : 0);
}

static double words_of(const Capture *capture, size_t stratum, size_t n_items)
{
    double words = 0;
    for (size_t item = 0; capture->groups[stratum] != NO_GROUP && item < n_items; item++)
        words += (double)capacity_for(capture, stratum * capture_group_size(capture) + item);
    return words;
}

static double words_of_every(const Capture *capture, size_t step, size_t n_items)
{
    double words = 0;
    for (size_t stratum = 0; stratum < capture->n_strata; stratum += step)
        words += words_of(capture, stratum, n_items);
    return words;
}

/* Gives up work-groups, then units of work-items, and last the ends of the tapes. Returns how many
 * work-items of each group are left. */
static size_t allot_capacities(Capture *capture, size_t unit)
{
    size_t size = capture_group_size(capture);
    size_t n_items = size;
    size_t step = 1;
    while (step < capture->n_strata && words_of_every(capture, step, n_items) > MOST_WORDS)
        step *= 2;
    while (n_items > unit && words_of_every(capture, step, n_items) > MOST_WORDS)
        n_items = n_items - 1 - (n_items - 1) % MAX(unit, 1);
    bool is_too_long = words_of_every(capture, step, n_items) > MOST_WORDS;
    uint64_t most = is_too_long ? (uint64_t)(MOST_WORDS / (double)n_items) : UINT64_MAX;
    for (size_t stratum = 0; stratum < capture->n_strata; stratum++) {
        capture->groups[stratum] = stratum % step ? NO_GROUP : capture->groups[stratum];
        for (size_t item = 0; capture->groups[stratum] != NO_GROUP && item < n_items; item++)
            capture->capacities[stratum * size + item] =
                MIN(capacity_for(capture, stratum * size + item), most);
    }
    return n_items;
}

static bool run_validly(Capture *capture, GError **error)
{
    return capture_run(capture, error) &&
           (trial_is_valid(capture->trial) || fail_trial(capture->session, capture->trial, error));
}

size_t sampling_run(Capture *capture, const Trial *counted, size_t unit, GError **error)
{
    choose_groups(capture, WORDS_PER_INSTRUCTION * counted->outcome->instructions /
                               (double)counted->outcome->items);
    /* The first launch only measures the tapes. */
    if (!run_validly(capture, error))
        return 0;
    size_t n_items = allot_capacities(capture, unit);
    return run_validly(capture, error) ? n_items : 0;
}
