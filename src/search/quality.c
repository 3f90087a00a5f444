#include "search/quality.h"

#include <math.h>

/* Past these, more is no better: a stencil's border is rightly idle. */
#define ENOUGH_BUSY 0.75
#define ENOUGH_SPREAD 0.25
#define ENOUGH_TRIPS 4.0
/* What another launch must keep. A race between the rounds of a loop needs two of them. */
#define KEPT_COVERAGE 0.9
#define KEPT_BUSY 0.5
#define KEPT_WRITERS 0.25
#define KEPT_TRIPS 2.0

static double loop_richness(const Program *program, const Outcome *outcome)
{
    const Facts *facts = program->facts;
    double sum = 0;
    FOR_EACH (loop, facts, loops) {
        double starts = (double)outcome->values[loop->starts];
        double trips = (double)outcome->values[loop->trips];
        sum += starts > 0 ? fmin(1, log(1 + trips / starts) / log(1 + ENOUGH_TRIPS)) : 0;
    }
    return facts->n_loops ? sum / (double)facts->n_loops : 1;
}

Quality quality_of(const Program *program, const Outcome *outcome)
{
    Quality quality = {0};
    if (outcome->out_of_fuel)
        return quality;
    double items = (double)outcome->items;
    double blocks = 0;
    for (size_t i = 0; i < program->facts->n_rows; i++) {
        /* Or `if (i >= n) return;` would call for an n that leaves some work-items out. */
        if (program->facts->rows[i].size <= 1)
            continue;
        blocks++;
        quality.coverage += outcome->rows[i] > 0;
        quality.spread += sqrt(fmin(1, (double)outcome->rows[i] / (ENOUGH_SPREAD * items)));
    }
    quality.coverage = blocks ? quality.coverage / blocks : 1;
    quality.spread = blocks ? quality.spread / blocks : 1;
    quality.busy = fmin(1, (double)outcome->busy_items / (ENOUGH_BUSY * items));
    quality.loops = loop_richness(program, outcome);
    quality.wrote = outcome->busy_items > 0;
    quality.read_unwritten_local = outcome->read_unwritten_local;
    quality.nonfinite = outcome->reply.n_nonfinite > 0;
    return quality;
}

double quality_structure(const Quality *quality)
{
    return 4 * quality->coverage + 3 * quality->wrote - 1.5 * quality->read_unwritten_local;
}

double quality_score(const Quality *quality)
{
    return quality_structure(quality) + quality->spread + 1.5 * quality->busy + quality->loops -
           0.5 * quality->nonfinite;
}

bool quality_is_perfect(const Quality *quality)
{
    return quality->coverage == 1 && quality->busy == 1 && quality->loops > 0.95 &&
           quality->spread > 0.8 && !quality->read_unwritten_local && !quality->nonfinite;
}

bool quality_is_good(const Quality *quality)
{
    return quality->wrote && quality->coverage >= 0.9 && !quality->read_unwritten_local;
}

static double share_of_items(const Outcome *outcome, size_t row)
{
    return fmin(1, (double)outcome->rows[row] / (double)outcome->items);
}

static bool keeps_accesses(const Facts *facts, const Outcome *before, const Outcome *after)
{
    for (size_t i = 0; i < facts->n_rows; i++) {
        const Row *row = &facts->rows[i];
        bool writes = row_amount(row, METRIC_GLOBAL_BYTES_WRITTEN) ||
                      row_amount(row, METRIC_LOCAL_BYTES_WRITTEN) ||
                      row_amount(row, METRIC_PIXELS_WRITTEN);
        bool reads =
            row_amount(row, METRIC_GLOBAL_BYTES_READ) || row_amount(row, METRIC_LOCAL_BYTES_READ);
        if (writes ? share_of_items(after, i) < KEPT_WRITERS * share_of_items(before, i)
                   : reads && before->rows[i] && !after->rows[i])
            return false;
    }
    return true;
}

static double trips_of(const LoopCounts *loop, const Outcome *outcome)
{
    return (double)outcome->values[loop->trips] / fmax((double)outcome->values[loop->starts], 1);
}

bool quality_is_kept(const Program *program, const Outcome *before, const Outcome *after)
{
    FOR_EACH (loop, program->facts, loops)
        if (trips_of(loop, before) >= KEPT_TRIPS && trips_of(loop, after) < KEPT_TRIPS)
            return false;
    Quality old = quality_of(program, before);
    Quality new = quality_of(program, after);
    return new.coverage >= KEPT_COVERAGE *old.coverage &&new.busy >=
           KEPT_BUSY *old.busy &&new.read_unwritten_local <=
           old.read_unwritten_local &&keeps_accesses(program->facts, before, after);
}
