/* Plays tapes back in warps. A warp's lanes run in step; where they part, each side runs in turn,
 * and they meet again at the branch's post-dominator. */
#pragma once
#include "trace/buffers.h"
#include "trace/capture.h"
#include "warp/costs.h"
#include "warp/estimate.h"
#include "warp/locality.h"

typedef struct {
    double runs;    /* by warps */
    double lanes;   /* active in those runs */
    double batches; /* of those runs, the ones that wait for their loads */
    double splits;
    double lost_slots; /* instructions times the lanes that waited because of a split here */
    double hits;       /* as in a Path */
    double misses;
    Lanes example; /* the emptiest run */
} Flow;

typedef struct {
    const Gpu *gpu;
    const Script *script;
    Costs costs;
    Buffers *buffers;
    Traffic *traffic;      /* per event */
    Flow *flows;           /* per block */
    Footprint *footprints; /* per object; a shared buffer's is at its home */
    Locality *locality;
    uint64_t groups;
    uint64_t items;
    double scale;
    bool is_cut;
    double untraced_share; /* of the instructions: those in blocks that no traced work-item ran */
    bool misses_loops; /* some run far more often than the traces suggest, perhaps in few work-items
                        */
    double item_slots_mean;
    double item_slots_most;
    Path path_sum; /* over the work-groups, of each one's slowest warp; all loads count as misses */
    Path path_longest;
} Replay;

/* That of its example's first lane. It must have had a request. */
static inline size_t traffic_object(const Traffic *traffic)
{
    const Request *request = &traffic->example.request;
    return address_object(request->addresses[__builtin_ctzll(request->lanes)]);
}

Replay *replay_new(const Gpu *gpu, const Capture *capture, Company company);
void replay_free(Replay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replay, replay_free)

/* The first `n_items` of one traced work-group. Fails on a tape that no work-item could write. */
bool replay_group(Replay *replay, const Capture *capture, size_t stratum, size_t n_items,
                  GError **error);
/* Sets the scale, and corrects each block's sums by how often it really ran: `runs`, per block. */
void replay_calibrate(Replay *replay, double items, const double *runs);
