#include "run/outcome.h"

#include "model/hidden.h"

static uint64_t evaluate(const Sum *sum, const uint64_t *values)
{
    uint64_t total = 0;
    FOR_EACH (term, sum, terms)
        total += (uint64_t)term->factor * values[term->value];
    return total;
}

static void work_out_counts(Outcome *outcome, const Facts *facts, uint64_t groups,
                            const uint64_t *counters)
{
    size_t first_sum = VALUE_COUNTERS + facts->n_counters;
    uint64_t *values = outcome->values = g_new(uint64_t, first_sum + facts->n_sums);
    values[VALUE_ITEMS] = outcome->items;
    values[VALUE_GROUPS] = groups;
    memcpy(values + VALUE_COUNTERS, counters, facts->n_counters * sizeof *counters);
    for (size_t i = 0; i < facts->n_sums; i++)
        values[first_sum + i] = evaluate(&facts->sums[i], values);
    for (size_t i = 0; i < first_sum + facts->n_sums; i++)
        outcome->is_contradictory |= values[i] > INT64_MAX;

    outcome->busy_items = outcome->items - values[facts->idle];
    outcome->missed =
        facts->misses && values[facts->misses] != (facts->misses_signed ? outcome->items : 0);
    outcome->rows = g_new(uint64_t, facts->n_rows);
    for (size_t i = 0; i < facts->n_rows; i++) {
        outcome->rows[i] = evaluate(&facts->rows[i].runs, values);
        outcome->instructions += (double)outcome->rows[i] * (double)facts->rows[i].size;
    }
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
    outcome->faults = g_array_new(false, false, sizeof(Fault));
    for (size_t site = 0; site < program->facts->n_sites; site++) {
        uint64_t witness = records[site * SITE_WORDS + SITE_WITNESS];
        Fault fault = {site, program->facts->sites[site].kind, address_object(witness),
                       address_offset(witness)};
        if (records[site * SITE_WORDS + SITE_DISTANCE])
            g_array_append_val(outcome->faults, fault);
    }
    g_array_sort(outcome->faults, likelier_first);
}

Outcome *outcome_new(const Program *program, uint64_t groups, uint64_t group_size,
                     CountReply *reply)
{
    size_t n_objects = program->facts->n_objects;
    StateLayout layout =
        state_layout(n_objects, program->facts->n_sites, program->facts->n_counters);
    const uint64_t *state = g_bytes_get_data(reply->state, NULL);

    Outcome *outcome = g_rc_box_new0(Outcome);
    outcome->items = groups * group_size;
    outcome->reply = *reply;
    *reply = (CountReply){0};
    outcome->out_of_fuel = state[STATE_OUT_OF_FUEL];
    outcome->read_unwritten_local = state[STATE_UNWRITTEN_LOCAL];
    outcome->reach = g_new(uint64_t, n_objects);
    for (size_t id = 0; id < n_objects; id++)
        outcome->reach[id] = distance_decode(state[STATE_REACH + id]);
    collect_faults(outcome, program, state + layout.sites);
    work_out_counts(outcome, program->facts, groups, state + layout.counters);
    return outcome;
}

static void outcome_clear(Outcome *outcome)
{
    g_free(outcome->values);
    g_free(outcome->rows);
    g_free(outcome->reach);
    g_array_unref(outcome->faults);
    count_reply_clear(&outcome->reply);
}

void outcome_unref(Outcome *outcome)
{
    if (outcome)
        g_rc_box_release_full(outcome, (GDestroyNotify)outcome_clear);
}
