/* What one memory instruction of one warp costs. Objects are taken as aligned to a cache line. */
#pragma once
#include "warp/gpu.h"

typedef uint64_t Lanes;

#define FOR_LANES(lane, lanes)                                                                     \
    for (Lanes lane##_left = (lanes), (lane) = 0;                                                  \
         lane##_left && ((lane) = __builtin_ctzll(lane##_left), true);                             \
         lane##_left &= lane##_left - 1)

static inline unsigned lanes_count(Lanes lanes)
{
    return __builtin_popcountll(lanes);
}

typedef struct {
    Lanes lanes;
    uint64_t size; /* per lane; at most 16 */
    uint64_t addresses[MAX_WARP];
} Request;

typedef struct {
    Request request;  /* with the addresses of the kernel's own arguments */
    unsigned sectors; /* in global memory, like the next */
    unsigned ideal_sectors;
    unsigned conflicts; /* in local memory */
} CostedRequest;

typedef struct {
    unsigned n_sectors;
    uint64_t sectors[4 * MAX_WARP]; /* the first byte of each */
    unsigned ideal;                 /* sectors, were the same bytes side by side */
    unsigned lines;
    unsigned addresses; /* different ones */
    unsigned crowd;     /* the most lanes on one address */
    unsigned turns;     /* the same for each sector, added up */
} Coalescing;

void request_coalesce(const Gpu *gpu, const Request *request, Coalescing *found);

typedef struct {
    unsigned passes;
    unsigned conflicts; /* the passes that other addresses would not need */
    unsigned displaced; /* lanes that are not served in a first pass */
} Banking;

/* Lanes share a word that they read or write, but take turns at it with atomics. */
Banking request_bank(const Gpu *gpu, const Request *request, bool is_atomic);
