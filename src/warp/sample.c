#include "warp/sample.h"

#include "trace/sampling.h"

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

/* A sample cannot tell whether other work-groups use the same memory, but no buffer has more to
 * give than its size. */
static double scaled_bytes(const Sample *sample, size_t id, Use use, double sectors)
{
    double sector = sample->gpu->sector_bytes;
    double usable = (double)buffers_usable_bytes(sample->replay->buffers, id, use);
    return sector *
           fmax(sectors, fmin(round(sectors * sample->replay->scale), ceil(usable / sector)));
}

static void add_footprint(Sample *sample, size_t id)
{
    const Launch *launch = sample->capture->launch;
    const Footprint *footprint = &sample->replay->footprints[id];
    int arg = sample->capture->program->facts->objects[id].arg;
    if (arg < 0 || !launch->signature->args[arg].image) {
        sample->bytes_read += scaled_bytes(sample, id, USE_READ, footprint->read);
        sample->bytes_written += scaled_bytes(sample, id, USE_WRITE, footprint->written);
        sample->bytes_touched += scaled_bytes(sample, id, USE_ANY, footprint->touched);
        return;
    }
    /* Coordinates are not traced, so all pixels are taken to differ until none is left. */
    double pixel = sample->replay->scale * (double)launch_element_size(launch, arg);
    double all = (double)launch_bytes(launch, arg);
    sample->bytes_read += fmin(footprint->read * pixel, all);
    sample->bytes_written += fmin(footprint->written * pixel, all);
    sample->bytes_touched += fmin((footprint->read + footprint->written) * pixel, all);
}

Sample *sample_new(const Gpu *gpu, Session *session, const Trial *counted, GError **error)
{
    g_autoptr(Sample) sample = g_new0(Sample, 1);
    Capture *capture =
        capture_new(session, INSTRUMENT_WARP_TRACE, counted->launch, counted->fuel, error);
    *sample = (Sample){gpu, capture};
    size_t n_items = capture ? sampling_run(capture, counted, (size_t)gpu->warp_size, error) : 0;
    if (n_items == 0)
        return NULL;
    sample->replay = replay_new(gpu, capture);
    for (size_t stratum = 0; stratum < capture->n_strata; stratum++)
        if (capture->groups[stratum] != NO_GROUP &&
            !replay_group(sample->replay, capture, stratum, n_items, error))
            return NULL;
    calibrate(sample->replay, counted);
    for (size_t id = 0; id < capture->program->facts->n_objects; id++)
        add_footprint(sample, id);
    return g_steal_pointer(&sample);
}

void sample_free(Sample *sample)
{
    if (!sample)
        return;
    replay_free(sample->replay);
    capture_free(sample->capture);
    g_free(sample);
}
