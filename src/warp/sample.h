/* A sample of a launch's work-groups, traced, replayed in warps and scaled to the whole. */
#pragma once
#include "warp/replay.h"

typedef struct {
    const Gpu *gpu;
    Capture *capture;
    Replay *replay;
    /* The different bytes of global memory that the whole launch... */
    double bytes_read;
    double bytes_written;
    double bytes_touched; /* ...does either to */
} Sample;

/* `counted` is the valid whole launch, which says how often each block runs. */
Sample *sample_new(const Gpu *gpu, Session *session, const Trial *counted, GError **error);
void sample_free(Sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sample, sample_free)
