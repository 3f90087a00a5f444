#include "tune/why.h"

#include "base/units.h"
#include "warp/explain.h"

#define NOTABLE_RATIO 1.1
#define MOST_REASONS 4

/* From what matters on any device to what matters on some. */
static const struct {
    const char *label;
    const char *origin;
    size_t member; /* offset in WhyFigures */
    bool is_share; /* of which more is better */
} figures[] = {
    {"instructions", "counted", offsetof(WhyFigures, instructions)},
    {"bytes of global memory moved", "counted", offsetof(WhyFigures, global_bytes)},
    {"bytes of local memory moved", "counted", offsetof(WhyFigures, local_bytes)},
    {"sectors of global memory requested", "modelled", offsetof(WhyFigures, sectors)},
    {"bank conflicts", "modelled", offsetof(WhyFigures, bank_conflicts)},
    {"waits of warps at barriers", "modelled", offsetof(WhyFigures, barrier_waits)},
    {"divergent branches", "modelled", offsetof(WhyFigures, divergent_branches)},
    {"work-groups", "counted", offsetof(WhyFigures, groups)},
    {"share of active lanes", "modelled", offsetof(WhyFigures, active_lanes), true},
    {"occupancy", "modelled", offsetof(WhyFigures, occupancy), true},
};

bool why_measure(WhyFigures *measured, const Gpu *gpu, const Profiled *profiled, GError **error)
{
    g_autoptr(Explanation) explanation = explanation_new(gpu, profiled, error);
    if (!explanation)
        return false;
    const Counts *counts = profiled->counts;
    const WarpFigures *warp = &explanation->warp;
    const AccessSums *accesses = warp->sums.accesses;
    *measured = (WhyFigures){
        .level = measured->level,
        .instructions = counts_mean(counts, METRIC_TOTAL, NULL),
        .global_bytes = counts_global_bytes(counts),
        .local_bytes = counts_mean(counts, METRIC_LOCAL_BYTES_READ, NULL) +
                       counts_mean(counts, METRIC_LOCAL_BYTES_WRITTEN, NULL),
        .sectors = accesses[FIGURE_GLOBAL_LOAD].sectors + accesses[FIGURE_GLOBAL_STORE].sectors +
                   accesses[FIGURE_GLOBAL_ATOMIC].sectors,
        .bank_conflicts = accesses[FIGURE_LOCAL_LOAD].conflicts +
                          accesses[FIGURE_LOCAL_STORE].conflicts +
                          accesses[FIGURE_LOCAL_ATOMIC].conflicts,
        .barrier_waits = warp->sums.barriers,
        .divergent_branches = warp->sums.divergent_branches,
        .groups = (double)warp->groups,
        .active_lanes = warp->sums.efficiency,
        .occupancy = warp->occupancy.ratio,
        .estimate_ms = explanation->estimate.device_ms,
    };
    return true;
}

static double figure_of(const WhyFigures *measured, size_t figure)
{
    return *(const double *)((const char *)measured + figures[figure].member);
}

/* NULL unless the winner is notably better in it. */
static char *reason_from(const ComparedFigure *figure, bool is_share)
{
    double best = figure->best;
    double first = figure->first;
    if (is_share ? best < NOTABLE_RATIO * first : first < NOTABLE_RATIO * best)
        return NULL;
    if (is_share)
        return g_strdup_printf("%s of %.0f%%, up from %.0f%%", figure->label, 100 * best,
                               100 * first);
    return best == 0
               ? g_strdup_printf("no %s", figure->label)
               : g_strdup_printf("%s times fewer %s", rounded(first / best).text, figure->label);
}

Comparison why_compare(const Gpu *gpu, const Language *language, const WhyFigures *best,
                       const WhyFigures *first)
{
    Comparison comparison = {gpu->name, best->level};
    size_t reasons = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        ComparedFigure figure = {say(language, figures[i].label), figures[i].origin,
                                 figure_of(best, i), figure_of(first, i)};
        if (figure.best == 0 && figure.first == 0)
            continue;
        figure.reason = reasons < MOST_REASONS ? reason_from(&figure, figures[i].is_share) : NULL;
        reasons += figure.reason != NULL;
        *list_add(&comparison, figures) = figure;
    }
    return comparison;
}

void comparison_clear(Comparison *comparison)
{
    FOR_EACH (figure, comparison, figures)
        g_free(figure->reason);
    g_free(comparison->figures);
}
