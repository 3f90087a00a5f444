#include "timeline/overview.h"

#define MOST_STRIPS 32
#define MOST_BLOCKS 30000
#define FINEST_GRAIN_NS 1000

/* Where the block that starts with this slice ends. A long slice stays alone, and so stays exact.
 */
static size_t end_of_block(const Track *track, size_t first, int64_t grain_ns)
{
    size_t end = first + 1;
    while (end < track->n_slices &&
           track->slices[end].time.end_ns - track->slices[first].time.begin_ns < grain_ns)
        end++;
    return end;
}

static bool fits(const Overview *overview)
{
    size_t count = 0;
    FOR_EACH (strip, overview, strips)
        for (size_t i = 0; i < strip->track->n_slices && count <= MOST_BLOCKS; count++)
            i = end_of_block(strip->track, i, overview->grain_ns);
    return count <= MOST_BLOCKS;
}

/* `times` is scratch space, for the time of each name. */
static SliceBlock join(const Recording *recording, const Slice *slices, size_t count,
                       GHashTable *times)
{
    SliceBlock block = {{slices[0].time.begin_ns, slices[count - 1].time.end_ns}, count, 0, slices};
    int64_t most_ns = 0;
    g_hash_table_remove_all(times);
    for (const Slice *slice = slices; slice < slices + count; slice++) {
        char *noun = (char *)slice_name(recording, slice).noun;
        int64_t ns = slice->time.end_ns - slice->time.begin_ns;
        int64_t sum_ns = ns + (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(times, noun));
        g_hash_table_insert(times, noun, GSIZE_TO_POINTER(sum_ns));
        block.covered_ns += ns;
        block.typical = sum_ns > most_ns ? slice : block.typical;
        most_ns = MAX(most_ns, sum_ns);
    }
    return block;
}

static void fill_strip(const Recording *recording, Strip *strip, int64_t grain_ns)
{
    g_autoptr(GHashTable) times = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t first = 0, end = 0; first < strip->track->n_slices; first = end) {
        end = end_of_block(strip->track, first, grain_ns);
        *list_add(strip, blocks) =
            join(recording, &strip->track->slices[first], end - first, times);
    }
}

Overview overview_of(const Recording *recording)
{
    Overview overview = {tracks_of(recording, false)};
    if (overview.tracks.n_tracks > MOST_STRIPS) {
        tracks_clear(&overview.tracks);
        overview.tracks = tracks_of(recording, true);
    }
    for (size_t i = 0; i < MIN(overview.tracks.n_tracks, MOST_STRIPS); i++)
        list_add(&overview, strips)->track = &overview.tracks.tracks[i];
    while (!fits(&overview))
        overview.grain_ns = MAX(2 * overview.grain_ns, FINEST_GRAIN_NS);
    FOR_EACH (strip, &overview, strips)
        fill_strip(recording, strip, overview.grain_ns);
    return overview;
}

void overview_clear(Overview *overview)
{
    FOR_EACH (strip, overview, strips)
        g_free(strip->blocks);
    g_free(overview->strips);
    tracks_clear(&overview->tracks);
    *overview = (Overview){0};
}
