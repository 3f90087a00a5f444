/* A branch's history depends on the order of the work-items. This one is AIWC's: within a group,
 * each in turn runs up to its next barrier. */
#include "features/traced.h"

#include "base/statistics.h"
#include "features/addresses.h"
#include "trace/sampling.h"

#include <math.h>

#define HISTORY 16

typedef struct {
    uint32_t group;
    uint16_t pattern;
    uint64_t length; /* in that group */
    uint8_t seen[(1 << HISTORY) / 8];
} History;

typedef struct {
    Tape tape;
    size_t event; /* the next, in the current block */
    size_t end_event;
    double instructions;
    bool is_done;
} Item;

typedef struct {
    const Script *script;
    Addresses *addresses;
    GHashTable *histories; /* branch -> History */
    GArray *to_barrier;    /* double, like the next */
    GArray *per_item;
    uint32_t group;
    double yokota;
    double linear;
    double patterns;
    bool is_broken;
} Reader;

static void note_branch(Reader *reader, size_t branch, bool condition)
{
    History *history = g_hash_table_lookup(reader->histories, GSIZE_TO_POINTER(branch));
    if (!history) {
        history = g_new0(History, 1);
        g_hash_table_insert(reader->histories, GSIZE_TO_POINTER(branch), history);
    }
    history->length = history->group == reader->group ? history->length + 1 : 1;
    history->group = reader->group;
    /* AIWC calls a branch taken when its condition is false. */
    history->pattern = (uint16_t)(history->pattern << 1 | !condition);
    if (history->length < HISTORY)
        return;
    double taken = __builtin_popcount(history->pattern) / (double)HISTORY;
    reader->linear += 2 * fmin(taken, 1 - taken);
    reader->patterns++;
    uint8_t *seen = &history->seen[history->pattern / 8];
    if (!(*seen >> history->pattern % 8 & 1) && taken > 0)
        reader->yokota -= taken * log2(taken);
    *seen |= 1 << history->pattern % 8;
}

/* NULL at the end of the tape. */
static const Event *next_event(Reader *reader, Item *item)
{
    const Script *script = reader->script;
    while (item->event == item->end_event) {
        if (item->tape.at == item->tape.end)
            return NULL;
        uint64_t node = *item->tape.at++;
        if (node >= script->n_blocks ||
            script->blocks[node].words > (size_t)(item->tape.end - item->tape.at)) {
            reader->is_broken = true;
            return NULL;
        }
        item->event = script->blocks[node].first_event;
        item->end_event = script->blocks[node].end_event;
    }
    return &script->events[item->event++];
}

static void run_to_barrier(Reader *reader, Item *item, bool is_first)
{
    double instructions = 0;
    const Event *event = NULL;
    while ((event = next_event(reader, item)) && event->kind != EVENT_BARRIER) {
        if (event->kind == EVENT_WORK)
            instructions += (double)event->size;
        else if (event->kind == EVENT_BRANCH)
            note_branch(reader, event->size, *item->tape.at);
        else
            addresses_add(reader->addresses, event, item->tape.at, reader->group, is_first);
        item->tape.at += event->words;
    }
    item->is_done = !event;
    item->instructions += instructions;

    double without_barrier = instructions - !item->is_done;
    g_array_append_val(reader->to_barrier, without_barrier);
    if (item->is_done)
        g_array_append_val(reader->per_item, item->instructions);
    reader->is_broken |= item->is_done && item->instructions == 0;
}

static bool read_group(Reader *reader, const Capture *capture, size_t stratum, size_t n_items,
                       GError **error)
{
    g_autofree Item *items = g_new0(Item, n_items);
    for (size_t i = 0; i < n_items; i++) {
        items[i].tape = capture_tape(capture, stratum * capture_group_size(capture) + i);
        if (items[i].tape.is_cut)
            return fail(
                error, STATUS_DEVICE_LIMIT,
                say_for(capture->program->signature, "a work-item runs too long to be traced"));
    }
    reader->group++;
    for (size_t left = n_items; left > 0;) {
        for (size_t i = 0; i < n_items; i++) {
            if (items[i].is_done)
                continue;
            run_to_barrier(reader, &items[i], i == 0);
            left -= items[i].is_done;
        }
    }
    return !reader->is_broken ||
           fail(error, STATUS_UNSUPPORTED, "the driver compiled the traced kernel wrongly");
}

static Spread spread_of(GArray *values)
{
    double *sorted = (double *)values->data;
    double median = median_of(sorted, values->len);
    return (Spread){sorted[0], sorted[values->len - 1], median};
}

bool traced_aiwc(Session *session, const Trial *whole, const AiwcCounted *counted,
                 AiwcTraced *traced, GError **error)
{
    g_autoptr(Capture) capture =
        capture_new(session, INSTRUMENT_FEATURE_TRACE, whole->launch, whole->fuel, error);
    size_t n_items = capture ? sampling_run(capture, whole, 1, error) : 0;
    if (n_items == 0)
        return false;
    g_autoptr(Addresses) addresses = addresses_new(capture);
    g_autoptr(GHashTable) histories = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) to_barrier = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) per_item = g_array_new(false, false, sizeof(double));
    Reader reader = {capture->script, addresses, histories, to_barrier, per_item};
    for (size_t stratum = 0; stratum < capture->n_strata; stratum++)
        if (capture->groups[stratum] != NO_GROUP &&
            !read_group(&reader, capture, stratum, n_items, error))
            return false;
    *traced = (AiwcTraced){
        .instructions_to_barrier = spread_of(to_barrier),
        .instructions_per_item = spread_of(per_item),
        .memory =
            addresses_measure(addresses, (double)counted->work_items / per_item->len, counted),
        .yokota_branch_entropy = reader.yokota,
        .linear_branch_entropy = reader.linear / fmax(reader.patterns, 1),
        .traced_items = per_item->len,
    };
    return true;
}
