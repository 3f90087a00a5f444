#include "warp/sample.h"

#include "trace/sampling.h"

Replay *sample_launch(const Gpu *gpu, Capture *capture, const Trial *counted, GError **error)
{
    double items = (double)counted->outcome->items;
    size_t n_items = sampling_run(capture, counted, (size_t)gpu->warp_size, error);
    if (n_items == 0)
        return NULL;
    g_autoptr(Replay) replay = replay_new(gpu, capture);
    for (size_t stretch = 0; stretch < capture->n_stretches; stretch++)
        if (capture->groups[stretch] != NO_GROUP &&
            !replay_group(replay, capture, stretch, n_items, error))
            return NULL;
    const Facts *facts = counted->build->program->facts;
    g_autofree double *runs = g_new0(double, capture->script->n_blocks);
    for (size_t node = 0; node < capture->script->n_blocks; node++) {
        size_t number = capture->script->blocks[node].number;
        int64_t value = number < facts->n_block_runs ? facts->block_runs[number] : NO_VALUE;
        runs[node] = value == NO_VALUE ? 0 : (double)counted->outcome->values[value];
    }
    replay_calibrate(replay, items, runs);
    return g_steal_pointer(&replay);
}
