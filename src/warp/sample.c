#include "warp/sample.h"

#include "trace/sampling.h"

Replay *sample_launch(const Gpu *gpu, Capture *capture, const Program *program,
                      const Trial *counted, GError **error)
{
    double items = (double)counted->outcome->items;
    size_t n_items = sampling_run(capture, program, counted, (size_t)gpu->warp_size, error);
    if (n_items == 0)
        return NULL;
    g_autoptr(Replay) replay = replay_new(gpu, capture);
    for (size_t stretch = 0; stretch < capture->n_stretches; stretch++)
        if (capture->groups[stretch] != NO_GROUP &&
            !replay_group(replay, capture, stretch, n_items, error))
            return NULL;
    const json_t *keys = json_object_get(program->facts, "block_runs");
    g_autofree double *runs = g_new0(double, capture->script->n_blocks);
    for (size_t node = 0; node < capture->script->n_blocks; node++) {
        const json_t *value = json_object_get(keys, capture->script->blocks[node].number);
        runs[node] = value ? (double)counted->outcome->values[json_integer_value(value)] : 0;
    }
    replay_calibrate(replay, items, runs);
    return g_steal_pointer(&replay);
}
