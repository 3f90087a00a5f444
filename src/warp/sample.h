/* A sample of a launch's work-groups, traced, replayed in warps and scaled to the whole. */
#pragma once
#include "warp/replay.h"
#include "warp/resources.h"

typedef struct {
    const Gpu *gpu;
    Capture *capture;
    Resources resources;
    Occupancy occupancy;
    Company company;
    Replay *replay;
    /* The different bytes of global memory that the whole launch... */
    double bytes_read;
    double bytes_written;
    double bytes_touched; /* ...does either to */
    double buffer_bytes;  /* the whole size of what it touches part of */
    double *busy_bytes;   /* per object: what the work-groups that run at once touch of it */
} Sample;

/* `counted` is the valid whole launch, which says how often each block runs. `measured` may be
 * NULL. */
Sample *sample_new(const Gpu *gpu, Session *session, const Trial *counted,
                   const Resources *measured, GError **error);
void sample_free(Sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sample, sample_free)
