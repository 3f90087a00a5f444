/* A branch's history depends on the order of the work-items. This one is AIWC's: within a group,
 * each in turn runs up to its next barrier. */
#include "features/survey.h"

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
} Survey;

static void note_branch(Survey *survey, size_t branch, bool condition)
{
    History *history = g_hash_table_lookup(survey->histories, GSIZE_TO_POINTER(branch));
    if (!history) {
        history = g_new0(History, 1);
        g_hash_table_insert(survey->histories, GSIZE_TO_POINTER(branch), history);
    }
    history->length = history->group == survey->group ? history->length + 1 : 1;
    history->group = survey->group;
    /* AIWC calls a branch taken when its condition is false. */
    history->pattern = (uint16_t)(history->pattern << 1 | !condition);
    if (history->length < HISTORY)
        return;
    double taken = __builtin_popcount(history->pattern) / (double)HISTORY;
    survey->linear += 2 * fmin(taken, 1 - taken);
    survey->patterns++;
    uint8_t *seen = &history->seen[history->pattern / 8];
    if (!(*seen >> history->pattern % 8 & 1) && taken > 0)
        survey->yokota -= taken * log2(taken);
    *seen |= 1 << history->pattern % 8;
}

/* NULL at the end of the tape. */
static const Event *next_event(Survey *survey, Item *item)
{
    const Script *script = survey->script;
    while (item->event == item->end_event) {
        if (item->tape.at == item->tape.end)
            return NULL;
        uint64_t node = *item->tape.at++;
        if (node >= script->n_blocks ||
            script->blocks[node].words > (size_t)(item->tape.end - item->tape.at)) {
            survey->is_broken = true;
            return NULL;
        }
        item->event = script->blocks[node].first_event;
        item->end_event = script->blocks[node].end_event;
    }
    return &script->events[item->event++];
}

static void run_to_barrier(Survey *survey, Item *item, bool is_first)
{
    double instructions = 0;
    const Event *event = NULL;
    while ((event = next_event(survey, item)) && event->kind != EVENT_BARRIER) {
        if (event->kind == EVENT_WORK)
            instructions += (double)event->size;
        else if (event->kind == EVENT_BRANCH)
            note_branch(survey, event->size, *item->tape.at);
        else
            addresses_add(survey->addresses, event, item->tape.at, survey->group, is_first);
        item->tape.at += event->words;
    }
    item->is_done = !event;
    item->instructions += instructions;

    double without_barrier = instructions - !item->is_done;
    g_array_append_val(survey->to_barrier, without_barrier);
    if (item->is_done)
        g_array_append_val(survey->per_item, item->instructions);
    survey->is_broken |= item->is_done && item->instructions == 0;
}

static bool survey_group(Survey *survey, const Capture *capture, size_t stratum, size_t n_items,
                         GError **error)
{
    g_autofree Item *items = g_new0(Item, n_items);
    for (size_t i = 0; i < n_items; i++) {
        items[i].tape = capture_tape(capture, stratum * capture_group_size(capture) + i);
        if (items[i].tape.is_cut)
            return fail(error, STATUS_DEVICE_LIMIT, "a work-item runs too long to be traced");
    }
    survey->group++;
    for (size_t left = n_items; left > 0;) {
        for (size_t i = 0; i < n_items; i++) {
            if (items[i].is_done)
                continue;
            run_to_barrier(survey, &items[i], i == 0);
            left -= items[i].is_done;
        }
    }
    return !survey->is_broken ||
           fail(error, STATUS_UNSUPPORTED, "the driver compiled the traced kernel wrongly");
}

static void describe_range(json_t *aiwc, const char *name, GArray *values)
{
    double *sorted = (double *)values->data;
    double median = median_of(sorted, values->len);
    g_autofree char *least = g_strconcat("min_", name, NULL);
    g_autofree char *most = g_strconcat("max_", name, NULL);
    g_autofree char *middle = g_strconcat("median_", name, NULL);
    json_put_int(aiwc, least, (int64_t)sorted[0]);
    json_put_int(aiwc, most, (int64_t)sorted[values->len - 1]);
    json_put_real(aiwc, middle, median);
}

static void describe(const Survey *survey, double items, json_t *aiwc)
{
    g_autoptr(json_t) exact = json_copy(aiwc);
    describe_range(aiwc, "itb", survey->to_barrier);
    describe_range(aiwc, "ipt", survey->per_item);
    addresses_describe(survey->addresses, items / survey->per_item->len, aiwc);
    json_put_real(aiwc, "yokota_branch_entropy", survey->yokota);
    json_put_real(aiwc, "average_linear_branch_entropy",
                  survey->linear / fmax(survey->patterns, 1));

    json_t *sampled = json_array();
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach (aiwc, name, unused)
        if (survey->per_item->len < items && !json_object_get(exact, name))
            json_array_append_new(sampled, json_string(name));
    json_object_set_new(aiwc, "sampled", sampled);
    json_put_int(aiwc, "traced_work_items", survey->per_item->len);
}

bool survey_describe(Session *session, const Trial *counted, json_t *aiwc, GError **error)
{
    g_autoptr(Capture) capture =
        capture_new(session, INSTRUMENT_FEATURE_TRACE, counted->launch, counted->fuel, error);
    size_t n_items = capture ? sampling_run(capture, counted, 1, error) : 0;
    if (n_items == 0)
        return false;
    g_autoptr(Addresses) addresses = addresses_new(capture);
    g_autoptr(GHashTable) histories = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) to_barrier = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) per_item = g_array_new(false, false, sizeof(double));
    Survey survey = {capture->script, addresses, histories, to_barrier, per_item};
    for (size_t stratum = 0; stratum < capture->n_strata; stratum++)
        if (capture->groups[stratum] != NO_GROUP &&
            !survey_group(&survey, capture, stratum, n_items, error))
            return false;
    describe(&survey, (double)counted->outcome->items, aiwc);
    return true;
}
