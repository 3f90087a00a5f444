/* The tracks of a recording of any length, reduced to what a page can hold. Where there are too
 * many slices, short neighbours are joined into blocks. */
#pragma once

#include "timeline/tracks.h"

typedef struct {
    Span time;
    uint32_t count;       /* of slices */
    int64_t covered_ns;   /* by them */
    const Slice *typical; /* one with the name that takes the most time */
} SliceBlock;

typedef struct {
    const Track *track;
    SliceBlock *blocks;
    size_t n_blocks;
} Strip;

typedef struct {
    Tracks tracks;
    Strip *strips; /* for the tracks that there is room for */
    size_t n_strips;
    int64_t grain_ns; /* no block of several slices is longer; 0 when there is none */
} Overview;

Overview overview_of(const Recording *recording);
void overview_clear(Overview *overview);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Overview, overview_clear)
