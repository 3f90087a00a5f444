#include "warp/request.h"

#include <string.h>

#define MAX_BANKS 64

/* By insertion, since neighbouring lanes mostly ascend already. */
static unsigned sort_addresses(const Request *request, Lanes lanes, uint64_t *sorted)
{
    unsigned count = 0;
    FOR_LANES (lane, lanes) {
        unsigned at = count++;
        for (; at > 0 && sorted[at - 1] > request->addresses[lane]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = request->addresses[lane];
    }
    return count;
}

void request_coalesce(const Gpu *gpu, const Request *request, Coalescing *found)
{
    uint64_t sector_bytes = (uint64_t)gpu->sector_bytes;
    uint64_t line_bytes = (uint64_t)gpu->line_bytes;
    uint64_t sorted[MAX_WARP];
    unsigned count = sort_addresses(request, request->lanes, sorted);
    found->n_sectors = found->lines = found->addresses = found->crowd = found->turns = 0;
    uint64_t covered = 0;
    uint64_t line_end = 0;
    for (unsigned i = 0, run = 0, most = 0; i < count; i++) {
        run = i > 0 && sorted[i] == sorted[i - 1] ? run + 1 : 1;
        found->addresses += run == 1;
        found->crowd = MAX(found->crowd, run);
        most = sorted[i] < covered ? most : 0;
        found->turns += run > most;
        most = MAX(most, run);
        while (covered < sorted[i] + request->size &&
               found->n_sectors < G_N_ELEMENTS(found->sectors)) {
            uint64_t sector = MAX(covered, sorted[i] / sector_bytes * sector_bytes);
            found->sectors[found->n_sectors++] = sector;
            covered = sector + sector_bytes;
            found->lines += sector >= line_end;
            line_end = (sector / line_bytes + 1) * line_bytes;
        }
    }
    uint64_t ideal = (found->addresses * request->size + sector_bytes - 1) / sector_bytes;
    found->ideal = MIN(ideal, found->n_sectors);
}

static void serve(const Gpu *gpu, const Request *request, Lanes lanes, bool is_atomic,
                  Banking *banking)
{
    uint64_t sorted[MAX_WARP];
    unsigned count = sort_addresses(request, lanes, sorted);
    uint64_t bank_bytes = (uint64_t)gpu->bank_bytes;
    uint64_t banks = (uint64_t)gpu->banks;
    unsigned queues[MAX_BANKS] = {0};
    unsigned longest = 0;
    uint64_t next_word = 0;
    bool waits = false;
    for (unsigned i = 0; i < count; i++) {
        uint64_t first = sorted[i] / bank_bytes;
        uint64_t end = (sorted[i] + request->size + bank_bytes - 1) / bank_bytes;
        for (uint64_t word = is_atomic ? first : MAX(first, next_word); word < end; word++) {
            waits = ++queues[word % banks] > 1;
            longest = MAX(longest, queues[word % banks]);
        }
        next_word = MAX(next_word, end);
        banking->displaced += waits;
    }
    banking->passes += longest;
    banking->conflicts += longest - (longest > 0);
}

/* Whether each lane has the address of the one `distance` from it, if that is active. */
static bool goes_in_pairs(const Request *request, unsigned distance)
{
    FOR_LANES (lane, request->lanes)
        if ((request->lanes >> (lane ^ distance) & 1) &&
            request->addresses[lane] != request->addresses[lane ^ distance])
            return false;
    return true;
}

Banking request_bank(const Gpu *gpu, const Request *request, bool is_atomic)
{
    /* Wide elements are served a part of the warp at a time: as many lanes as the banks can feed,
     * or twice as many where they go in pairs. */
    unsigned part = (unsigned)MAX(
        gpu->banks * gpu->bank_bytes / MAX((double)request->size, gpu->bank_bytes), 1);
    if ((double)request->size > gpu->bank_bytes &&
        (goes_in_pairs(request, 1) || goes_in_pairs(request, 2)))
        part *= 2;
    Banking banking = {0};
    Lanes first_part = part >= MAX_WARP ? UINT64_MAX : (UINT64_C(1) << part) - 1;
    for (unsigned lane = 0; lane < gpu->warp_size; lane += part)
        // NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): no profile's warp exceeds MAX_WARP
        serve(gpu, request, request->lanes & first_part << lane, is_atomic, &banking);
    return banking;
}
