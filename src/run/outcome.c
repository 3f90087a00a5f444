#include "run/outcome.h"

#include "model/hidden.h"

static uint64_t sum_terms(const json_t *terms, const uint64_t *values)
{
    uint64_t sum = 0;
    size_t i = 0;
    json_t *term = NULL;
    json_array_foreach (terms, i, term)
        sum += (uint64_t)json_at_int(term, 0) * values[json_at_int(term, 1)];
    return sum;
}

static void work_out_counts(Outcome *outcome, const Program *program, uint64_t groups,
                            const uint64_t *counters)
{
    const json_t *sums = json_object_get(program->facts, "sums");
    size_t first_sum = VALUE_COUNTERS + program->n_counters;
    outcome->values = g_new(uint64_t, first_sum + json_array_size(sums));
    outcome->values[VALUE_ITEMS] = outcome->items;
    outcome->values[VALUE_GROUPS] = groups;
    memcpy(outcome->values + VALUE_COUNTERS, counters, program->n_counters * sizeof *counters);
    for (size_t i = 0; i < json_array_size(sums); i++)
        outcome->values[first_sum + i] = sum_terms(json_array_get(sums, i), outcome->values);

    for (size_t i = 0; i < first_sum + json_array_size(sums); i++)
        outcome->is_contradictory |= outcome->values[i] > INT64_MAX;

    outcome->busy_items = outcome->items - outcome->values[json_get_int(program->facts, "idle")];
    const json_t *misses = json_object_get(program->facts, "misses");
    outcome->missed = misses && outcome->values[json_integer_value(misses)] !=
                                    (json_get_bool(program->facts, "signed") ? outcome->items : 0);
    outcome->rows = g_new(uint64_t, json_array_size(program->rows));
    for (size_t i = 0; i < json_array_size(program->rows); i++)
        outcome->rows[i] =
            sum_terms(json_object_get(json_array_get(program->rows, i), "terms"), outcome->values);
}

/* Reads and writes rank the same: the earlier one is the likelier cause. */
static int likelier_first(const void *a, const void *b)
{
    SiteKind first = ((const Fault *)a)->kind;
    SiteKind second = ((const Fault *)b)->kind;
    return (int)(first == SITE_WRITE ? SITE_READ : first) -
           (int)(second == SITE_WRITE ? SITE_READ : second);
}

static void collect_faults(Outcome *outcome, const Program *program, const uint64_t *records)
{
    const unsigned object_bits = 64 - WITNESS_OFFSET_BITS;
    outcome->faults = g_array_new(false, false, sizeof(Fault));
    for (size_t site = 0; site < json_array_size(program->sites); site++) {
        uint64_t witness = records[site * SITE_WORDS + SITE_WITNESS];
        Fault fault = {site, (SiteKind)json_get_int(json_array_get(program->sites, site), "kind"),
                       witness >> WITNESS_OFFSET_BITS,
                       (int64_t)(witness << object_bits) >> object_bits};
        if (records[site * SITE_WORDS + SITE_DISTANCE])
            g_array_append_val(outcome->faults, fault);
    }
    g_array_sort(outcome->faults, likelier_first);
}

Outcome *outcome_new(const Program *program, uint64_t groups, uint64_t group_size, json_t *reply)
{
    size_t n_objects = json_array_size(program->objects);
    StateLayout layout =
        state_layout(n_objects, json_array_size(program->sites), program->n_counters);
    g_autoptr(GBytes) bytes = json_blob_value(json_object_get(reply, "state"));
    const uint64_t *state = g_bytes_get_data(bytes, NULL);

    Outcome *outcome = g_new0(Outcome, 1);
    outcome->items = groups * group_size;
    outcome->reply = json_incref(reply);
    outcome->out_of_fuel = state[STATE_OUT_OF_FUEL];
    outcome->read_unwritten_local = state[STATE_UNWRITTEN_LOCAL];
    outcome->reach = g_new(uint64_t, n_objects);
    for (size_t id = 0; id < n_objects; id++)
        outcome->reach[id] = distance_decode(state[STATE_REACH + id]);
    collect_faults(outcome, program, state + layout.sites);
    work_out_counts(outcome, program, groups, state + layout.counters);
    return outcome;
}

void outcome_free(Outcome *outcome)
{
    if (!outcome)
        return;
    g_free(outcome->values);
    g_free(outcome->rows);
    g_free(outcome->reach);
    g_array_unref(outcome->faults);
    json_decref(outcome->reply);
    g_free(outcome);
}
