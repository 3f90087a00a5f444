/* The sums that a replay leaves for each access in the kernel's code. */
#pragma once
#include "warp/request.h"

/* Sectors, and the cache lines that they lie in. */
typedef struct {
    double sectors;
    double lines;
} Volume;

/* Sums are over what was replayed; `Replay.scale` brings them to the whole launch. */
typedef struct {
    double requests;
    double lanes;
    double sectors;
    double ideal;
    double passes; /* through the banks, or for constant memory and atomics in turns */
    double conflicts;
    double displaced;
    double repeats; /* requests for the same addresses as the warp's one before */

    double unit_passes; /* that it takes of local memory, or of the unit's own cache */
    double reloads;     /* requests that a compiler drops, since it has the value */
    double turns;       /* of a write, at the shared cache */
    double waiting;     /* requests that the unit's cache cannot answer at once */
    Volume fresh;       /* that the work-group had not touched in this way */
    Volume cached;      /* that goes through the shared cache */
    Volume compulsory;  /* its part of the launch's footprint */
    Volume evicted;     /* that the shared cache has lost before it is used again */

    size_t home;             /* of the buffer or image that it goes to; else NO_OBJECT */
    uint64_t last_addresses; /* a digest of the request before */
    CostedRequest example;   /* the first of the costliest */
    double example_cost;
} Traffic;

static inline Volume volume_scaled(Volume volume, double factor)
{
    return (Volume){volume.sectors * factor, volume.lines * factor};
}

static inline void volume_add(Volume *sum, Volume more, double factor)
{
    sum->sectors += more.sectors * factor;
    sum->lines += more.lines * factor;
}

/* As if there were `factor` times the requests. */
static inline void traffic_scale(Traffic *traffic, double factor)
{
    double *amounts[] = {&traffic->requests,  &traffic->lanes,   &traffic->sectors,
                         &traffic->ideal,     &traffic->passes,  &traffic->conflicts,
                         &traffic->displaced, &traffic->repeats, &traffic->unit_passes,
                         &traffic->reloads,   &traffic->turns,   &traffic->waiting};
    for (size_t i = 0; i < G_N_ELEMENTS(amounts); i++)
        *amounts[i] *= factor;
    traffic->fresh = volume_scaled(traffic->fresh, factor);
    traffic->cached = volume_scaled(traffic->cached, factor);
    traffic->evicted = volume_scaled(traffic->evicted, factor);
}
