#include "warp/locality.h"

#include <math.h>

#define MAX_SECTORS 16 /* of a line; a longer one is taken in pieces */
#define OCTAVES 33
/* A cache does not drop its lines in strict order: it starts to lose them at this share of its
 * size, and has lost all at the inverse. */
#define FIRST_LOSS 0.7

typedef struct {
    uint64_t line; /* its first byte */
    uint32_t time;
    uint32_t request;
    uint16_t sectors; /* a bit for each */
} Touch;

typedef struct {
    uint32_t event;
    float weight;
    float waiting; /* the chance */
} Asked;

/* What all traced groups have done to a line. It is kept in a hash table's pointer. */
typedef union {
    struct {
        uint64_t read : MAX_SECTORS;
        uint64_t written : MAX_SECTORS;
        uint64_t is_shared : 1;
        uint64_t first_group : 31;
    };
    void *pointer;
} History;

struct Locality {
    const Gpu *gpu;
    const Script *script;
    Company company;
    Traffic *traffic;
    Footprint *footprints;
    GHashTable *histories; /* line -> History */
    GArray *touches;       /* of the current group, like what follows */
    GArray *requests;      /* Asked */
    uint32_t duration;
    /* By the octave of the time since a line's last use: the chance that each cache has lost it. */
    double unit_loss[OCTAVES];
    double shared_loss[OCTAVES];
};

Locality *locality_new(const Gpu *gpu, const Script *script, Company company, Traffic *traffic,
                       Footprint *footprints)
{
    Locality locality = {gpu,
                         script,
                         company,
                         traffic,
                         footprints,
                         g_hash_table_new(NULL, NULL),
                         g_array_new(false, false, sizeof(Touch)),
                         g_array_new(false, false, sizeof(Asked))};
    return g_memdup2(&locality, sizeof locality);
}

void locality_free(Locality *locality)
{
    g_hash_table_unref(locality->histories);
    g_array_unref(locality->touches);
    g_array_unref(locality->requests);
    g_free(locality);
}

void locality_add(Locality *locality, size_t event, uint32_t time, const Coalescing *found,
                  double weight)
{
    uint64_t sector_bytes = (uint64_t)locality->gpu->sector_bytes;
    uint64_t per_line = CLAMP((uint64_t)locality->gpu->line_bytes / sector_bytes, 1, MAX_SECTORS);
    Touch touches[G_N_ELEMENTS(found->sectors)];
    unsigned count = 0;
    for (unsigned i = 0; i < found->n_sectors; i++) {
        uint64_t place = (uint64_t)address_offset(found->sectors[i]) / sector_bytes % per_line;
        uint64_t line = found->sectors[i] - place * sector_bytes;
        if (count == 0 || touches[count - 1].line != line)
            touches[count++] = (Touch){line, time, locality->requests->len};
        touches[count - 1].sectors |= 1U << place;
    }
    g_array_append_vals(locality->touches, touches, count);
    g_array_append_vals(locality->requests, &(Asked){event, (float)weight}, 1);
    locality->duration = MAX(locality->duration, time + 1);
}

static int by_line_and_time(const void *first, const void *second)
{
    const Touch *a = first;
    const Touch *b = second;
    return a->line != b->line ? (a->line > b->line) - (a->line < b->line)
                              : (a->time > b->time) - (a->time < b->time);
}

static unsigned octave_of(uint32_t gap)
{
    return gap ? g_bit_storage(gap) : 0;
}

static double loss_at(double bytes, double capacity)
{
    return CLAMP((bytes / fmax(capacity, 1) - FIRST_LOSS) / (1 / FIRST_LOSS - FIRST_LOSS), 0, 1);
}

/* In a stretch of time, a group touches as many different lines as its touches' gaps cover of it.
 */
static void find_losses(Locality *locality, double share)
{
    const Touch *touches = (const Touch *)locality->touches->data;
    double counts[OCTAVES] = {0};
    double gaps[OCTAVES] = {0};
    double longer = locality->touches->len;
    for (size_t i = 1; i < locality->touches->len; i++) {
        uint32_t gap = touches[i].time - touches[i - 1].time;
        counts[octave_of(gap)] += touches[i].line == touches[i - 1].line;
        gaps[octave_of(gap)] += touches[i].line == touches[i - 1].line ? gap : 0;
    }
    /* The shared cache makes use of what sparse lines leave free, down to half a line. */
    double sectors = 0;
    for (size_t i = 0; i < locality->touches->len; i++)
        sectors += __builtin_popcount(touches[i].sectors);
    double filled =
        fmax(sectors * locality->gpu->sector_bytes / locality->gpu->line_bytes / longer, 0.5);
    double covered = 0;
    for (unsigned octave = 0; octave < OCTAVES; octave++) {
        covered += gaps[octave];
        longer -= counts[octave];
        double lines =
            (covered + longer * gaps[octave] / fmax(counts[octave], 1)) / locality->duration;
        double bytes = lines * locality->gpu->line_bytes / share;
        const Company *company = &locality->company;
        locality->unit_loss[octave] = loss_at(bytes * company->on_unit, company->unit_cache_bytes);
        locality->shared_loss[octave] =
            loss_at(bytes * filled * company->in_all, locality->gpu->cache_bytes);
    }
}

/* One line, as one group goes through its touches. */
typedef struct {
    unsigned read;
    unsigned written;
    unsigned arriving;           /* sectors that are on their way to the unit's cache */
    double in_unit[MAX_SECTORS]; /* the chance that each is there */
    double in_shared[MAX_SECTORS];
} LineState;

static void let_time_pass(const Locality *locality, LineState *state, uint32_t gap)
{
    state->arriving = 0;
    for (unsigned left = state->read | state->written; left; left &= left - 1) {
        state->in_unit[__builtin_ctz(left)] *= 1 - locality->unit_loss[octave_of(gap)];
        state->in_shared[__builtin_ctz(left)] *= 1 - locality->shared_loss[octave_of(gap)];
    }
}

static void follow_touch(Locality *locality, LineState *state, const Touch *touch)
{
    Asked *asked = &g_array_index(locality->requests, Asked, touch->request);
    const Event *event = &locality->script->events[asked->event];
    Volume missed = {0};
    Volume evicted = {0};
    for (unsigned left = touch->sectors; left; left &= left - 1) {
        unsigned sector = __builtin_ctz(left);
        double miss = 1 - state->in_unit[sector];
        double loss = (state->read | state->written) >> sector & 1
                          ? miss * (1 - state->in_shared[sector])
                          : 0;
        missed = (Volume){missed.sectors + (event->writes ? 1 : miss),
                          event->writes ? 1 : fmax(missed.lines, miss)};
        evicted = (Volume){evicted.sectors + loss, fmax(evicted.lines, loss)};
        state->in_unit[sector] = state->in_shared[sector] = 1;
    }
    unsigned *known = event->writes ? &state->written : &state->read;
    unsigned fresh = touch->sectors & ~(*known | state->written);
    Traffic *traffic = &locality->traffic[asked->event];
    volume_add(&traffic->fresh, (Volume){__builtin_popcount(fresh), fresh && !*known},
               asked->weight);
    volume_add(&traffic->cached, missed, asked->weight);
    volume_add(&traffic->evicted, evicted, asked->weight);
    state->read |= event->reads ? touch->sectors : 0;
    state->written |= event->writes ? touch->sectors : 0;
    state->arriving |= missed.lines > 0.5 && !event->writes ? touch->sectors : 0;
    if (event->reads)
        asked->waiting =
            touch->sectors & state->arriving ? 1 : fmaxf(asked->waiting, (float)missed.lines);
}

static void remember_line(Locality *locality, uint64_t line, const LineState *state, uint64_t group)
{
    History before = {.pointer = g_hash_table_lookup(locality->histories, GSIZE_TO_POINTER(line))};
    unsigned known = before.read | before.written;
    Footprint *footprint = &locality->footprints[address_object(line)];
    footprint->read += __builtin_popcount(state->read & ~before.read);
    footprint->written += __builtin_popcount(state->written & ~before.written);
    footprint->touched += __builtin_popcount((state->read | state->written) & ~known);
    footprint->lines += !known;
    footprint->lone_lines += !known - (known && !before.is_shared);
    footprint->visits++;
    footprint->far_visits +=
        known && (double)((group - before.first_group) % (1U << 31)) > locality->company.in_all;
    History after = {{before.read | state->read, before.written | state->written, known != 0,
                      known ? before.first_group : group}};
    g_hash_table_insert(locality->histories, GSIZE_TO_POINTER(line), after.pointer);
}

void locality_end_group(Locality *locality, uint64_t group, double share)
{
    g_array_sort(locality->touches, by_line_and_time);
    find_losses(locality, share);
    const Touch *end = (const Touch *)locality->touches->data + locality->touches->len;
    for (const Touch *first = (const Touch *)locality->touches->data, *touch = first; first < end;
         first = touch) {
        LineState state = {0};
        for (; touch < end && touch->line == first->line; touch++) {
            if (touch > first && touch->time > touch[-1].time)
                let_time_pass(locality, &state, touch->time - touch[-1].time);
            follow_touch(locality, &state, touch);
        }
        remember_line(locality, first->line, &state, group);
    }
    for (size_t i = 0; i < locality->requests->len; i++) {
        const Asked *asked = &g_array_index(locality->requests, Asked, i);
        locality->traffic[asked->event].waiting += asked->weight * asked->waiting;
    }
    g_array_set_size(locality->touches, 0);
    g_array_set_size(locality->requests, 0);
    locality->duration = 0;
}
