#include "warp/sample.h"

#include "trace/sampling.h"
#include "warp/footprint.h"

#include <math.h>

static void calibrate(Replay *replay, const Trial *counted)
{
    const Facts *facts = counted->build->program->facts;
    g_autofree double *runs = g_new0(double, replay->script->n_blocks);
    for (size_t node = 0; node < replay->script->n_blocks; node++) {
        size_t number = replay->script->blocks[node].number;
        int64_t value = number < facts->n_block_runs ? facts->block_runs[number] : NO_VALUE;
        runs[node] = value == NO_VALUE ? 0 : (double)counted->outcome->values[value];
    }
    replay_calibrate(replay, (double)counted->outcome->items, runs);
}

/* Local memory is carved out of a unit's cache, which keeps an eighth at least. */
static Company company_of(const Sample *sample)
{
    const Gpu *gpu = sample->gpu;
    double groups = (double)capture_group_count(sample->capture);
    double on_unit =
        CLAMP(ceil(groups / gpu->units), 1, fmax(sample->occupancy.groups_per_unit, 1));
    return (Company){on_unit, fmin(on_unit * gpu->units, groups),
                     fmax(gpu->unit_cache_bytes - on_unit * sample->occupancy.local_bytes,
                          gpu->unit_cache_bytes / 8)};
}

Sample *sample_new(const Gpu *gpu, Session *session, const Trial *counted,
                   const Resources *measured, GError **error)
{
    g_autoptr(Sample) sample = g_new0(Sample, 1);
    Capture *capture =
        capture_new(session, INSTRUMENT_WARP_TRACE, counted->launch, counted->fuel, error);
    *sample = (Sample){gpu, capture};
    size_t n_items = capture ? sampling_run(capture, counted, (size_t)gpu->warp_size, error) : 0;
    if (n_items == 0)
        return NULL;
    sample->resources = measured ? *measured : resources_model(gpu, capture);
    sample->occupancy = occupancy_of(gpu, capture, &sample->resources);
    sample->company = company_of(sample);
    sample->replay = replay_new(gpu, capture, sample->company);
    for (size_t stratum = 0; stratum < capture->n_strata; stratum++)
        if (capture->groups[stratum] != NO_GROUP &&
            !replay_group(sample->replay, capture, stratum, n_items, error))
            return NULL;
    calibrate(sample->replay, counted);
    footprint_extrapolate(sample);
    return g_steal_pointer(&sample);
}

void sample_free(Sample *sample)
{
    if (!sample)
        return;
    replay_free(sample->replay);
    capture_free(sample->capture);
    g_free(sample->busy_bytes);
    g_free(sample);
}
