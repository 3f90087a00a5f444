#include "session/counts.h"

#include <inttypes.h>

__extension__ typedef unsigned __int128 Wide;

typedef struct {
    Metric metric;
    const char *name; /* borrowed from the facts; NULL unless the metric is by name */
    Wide sum;
} Total;

typedef GHashTable Totals; /* a set of Total */

struct Counts {
    const Facts *facts;
    Totals *all;
    json_t *samples;
    bool *ran; /* per row, in any sample */
    double device_ms;
    size_t specialised_samples;
};

static unsigned hash_total(const void *data)
{
    const Total *total = data;
    return total->metric + (total->name ? g_str_hash(total->name) : 0);
}

static int is_same_total(const void *first, const void *second)
{
    const Total *a = first;
    const Total *b = second;
    return a->metric == b->metric && g_strcmp0(a->name, b->name) == 0;
}

static Totals *totals_new(void)
{
    return g_hash_table_new_full(hash_total, is_same_total, g_free, NULL);
}

static void totals_add(Totals *totals, Metric metric, const char *name, Wide amount)
{
    Total none = {metric, name};
    Total *total = g_hash_table_lookup(totals, &none);
    if (!total)
        g_hash_table_add(totals, total = g_memdup2(&none, sizeof none));
    total->sum += amount;
}

static int larger_first(const void *first, const void *second)
{
    const Total *a = first;
    const Total *b = second;
    if (a->sum != b->sum)
        return a->sum < b->sum ? 1 : -1;
    g_autofree char *a_path = metric_path(a->metric, a->name);
    g_autofree char *b_path = metric_path(b->metric, b->name);
    return g_strcmp0(a_path, b_path);
}

static GList *totals_sorted(Totals *totals)
{
    return g_list_sort(g_hash_table_get_values(totals), larger_first);
}

static json_t *sum_to_json(Wide sum)
{
    const uint64_t low_digits = 1000000000000000000;
    if (sum <= UINT64_MAX)
        return json_count((uint64_t)sum);
    return json_sprintf("%" PRIu64 "%018" PRIu64, (uint64_t)(sum / low_digits),
                        (uint64_t)(sum % low_digits));
}

static json_t *mean_to_json(Wide sum, size_t samples)
{
    return sum % samples ? json_real((double)sum / (double)samples) : sum_to_json(sum / samples);
}

static json_t *totals_to_json(Totals *totals, size_t samples)
{
    json_t *json =
        json_pack("{sis{}s{}sis{}}", "total", 0, "instructions", "calls", "flops", 0, "bytes");
    g_autoptr(GList) sorted = totals_sorted(totals);
    for (const GList *item = sorted; item; item = item->next) {
        const Total *total = item->data;
        g_autofree char *dotted = metric_path(total->metric, total->name);
        if (!dotted)
            continue;
        g_auto(GStrv) path = g_strsplit(dotted, ".", 2);
        json_object_set_new(path[1] ? json_put_object(json, path[0]) : json,
                            path[1] ? path[1] : path[0], mean_to_json(total->sum, samples));
    }
    return json;
}

Counts *counts_new(const Facts *facts)
{
    Counts *counts = g_new0(Counts, 1);
    *counts = (Counts){facts, totals_new(), json_array(), g_new0(bool, facts->n_rows), 0};
    return counts;
}

void counts_free(Counts *counts)
{
    if (!counts)
        return;
    g_hash_table_unref(counts->all);
    json_decref(counts->samples);
    g_free(counts->ran);
    g_free(counts);
}

static void add_amount(Totals *totals, const Launch *launch, const Amount *amount, Wide runs)
{
    Wide count = runs * amount->count;
    totals_add(totals, amount->metric, amount->name, count);
    if (amount->metric == METRIC_INSTRUCTIONS)
        totals_add(totals, METRIC_TOTAL, NULL, count);
    if (amount->metric == METRIC_PIXELS_READ || amount->metric == METRIC_PIXELS_WRITTEN)
        totals_add(totals,
                   amount->metric == METRIC_PIXELS_READ ? METRIC_GLOBAL_BYTES_READ
                                                        : METRIC_GLOBAL_BYTES_WRITTEN,
                   NULL, count * launch_element_size(launch, amount->arg));
}

static void add_trial(Totals *totals, const Facts *facts, const Trial *trial)
{
    for (Metric metric = 0; metric < N_METRICS; metric++)
        if (metric_has(metric, METRIC_SHOWS_ZERO))
            totals_add(totals, metric, NULL, 0);
    for (size_t row = 0; row < facts->n_rows; row++)
        if (trial->outcome->rows[row])
            FOR_EACH (amount, &facts->rows[row], amounts)
                add_amount(totals, trial->launch, amount, trial->outcome->rows[row]);
    totals_add(totals, METRIC_WORK_ITEMS, NULL, trial->outcome->items);
    totals_add(totals, METRIC_WRITING_WORK_ITEMS, NULL, trial->outcome->busy_items);
}

void counts_add(Counts *counts, const Trial *trial)
{
    g_autoptr(GHashTable) own = totals_new();
    add_trial(own, counts->facts, trial);
    add_trial(counts->all, counts->facts, trial);
    json_t *sample = totals_to_json(own, 1);
    json_object_set_new(sample, "device_ms", json_real(trial->device_ms));
    json_array_append_new(counts->samples, sample);
    counts->specialised_samples += trial->is_specialised;
    counts->device_ms += trial->device_ms;
    for (size_t row = 0; row < counts->facts->n_rows; row++)
        counts->ran[row] |= trial->outcome->rows[row] > 0;
}

typedef struct {
    const char *file;
    int64_t line;
    bool ran;
} Line;

static int by_place_then_ran(const void *first, const void *second)
{
    const Line *a = first;
    const Line *b = second;
    int order = strcmp(a->file, b->file);
    return order                ? order
           : a->line != b->line ? (a->line > b->line) - (a->line < b->line)
                                : b->ran - a->ran;
}

/* File -> the lines that have code, none of which ran. */
static json_t *lines_never_run(const Counts *counts)
{
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Line));
    for (size_t row = 0; row < counts->facts->n_rows; row++)
        FOR_EACH (file, &counts->facts->rows[row], files)
            FOR_EACH (line, file, lines)
                g_array_append_val(all, ((Line){file->file, *line, counts->ran[row]}));
    g_array_sort(all, by_place_then_ran);

    json_t *never = json_object();
    for (size_t i = 0; i < all->len; i++) {
        const Line *line = &g_array_index(all, Line, i);
        bool is_first =
            i == 0 || line[-1].line != line->line || !g_str_equal(line[-1].file, line->file);
        if (is_first && !line->ran)
            json_array_append_new(json_put_array(never, line->file), json_integer(line->line));
    }
    return never;
}

json_t *counts_to_json(const Counts *counts, bool list_samples)
{
    size_t n_samples = json_array_size(counts->samples);
    json_t *json = totals_to_json(counts->all, n_samples);
    int executed = 0;
    int total = 0;
    for (size_t row = 0; row < counts->facts->n_rows; row++) {
        bool is_block = counts->facts->rows[row].function;
        total += is_block;
        executed += is_block && counts->ran[row];
    }
    json_object_update_new(json, json_pack("{s{sisi}sosf}", "blocks", "executed", executed, "total",
                                           total, "lines_never_run", lines_never_run(counts),
                                           "device_ms", counts->device_ms / (double)n_samples));
    if (counts->specialised_samples == n_samples)
        json_object_set_new(json, "lean", json_true());
    if (list_samples)
        json_object_set(json, "samples", counts->samples);
    return json;
}

json_t *counts_total_to_json(const Counts *counts)
{
    const Total *total = g_hash_table_lookup(counts->all, &(Total){METRIC_TOTAL});
    return mean_to_json(total->sum, json_array_size(counts->samples));
}

static double mean_of(const Counts *counts, Wide sum)
{
    return (double)sum / (double)json_array_size(counts->samples);
}

double counts_mean(const Counts *counts, Metric metric, const char *name)
{
    Wide sum = 0;
    g_autoptr(GList) all = g_hash_table_get_values(counts->all);
    for (const GList *item = all; item; item = item->next) {
        const Total *total = item->data;
        if (total->metric == metric && (!name || g_strcmp0(total->name, name) == 0))
            sum += total->sum;
    }
    return mean_of(counts, sum);
}

double counts_global_bytes(const Counts *counts)
{
    return counts_mean(counts, METRIC_GLOBAL_BYTES_READ, NULL) +
           counts_mean(counts, METRIC_GLOBAL_BYTES_WRITTEN, NULL);
}

GArray *counts_by_name(const Counts *counts, Metric metric)
{
    GArray *named = g_array_new(false, false, sizeof(NamedCount));
    g_autoptr(GList) all = g_hash_table_get_values(counts->all);
    for (const GList *item = all; item; item = item->next) {
        const Total *total = item->data;
        if (total->metric == metric)
            g_array_append_val(named, ((NamedCount){total->name, mean_of(counts, total->sum)}));
    }
    return named;
}

json_t *counts_static(const Facts *facts, const Row *only)
{
    g_autoptr(GHashTable) totals = totals_new();
    FOR_EACH (row, facts, rows) {
        if (!row->function || (only && only != row))
            continue;
        FOR_EACH (amount, row, amounts)
            if (amount->metric == METRIC_INSTRUCTIONS || amount->metric == METRIC_GENERIC_ACCESSES)
                totals_add(totals, METRIC_INSTRUCTIONS, amount->name, amount->count);
    }
    json_t *json = json_object();
    g_autoptr(GList) sorted = totals_sorted(totals);
    for (const GList *item = sorted; item; item = item->next)
        json_object_set_new(json, ((Total *)item->data)->name,
                            sum_to_json(((Total *)item->data)->sum));
    return json;
}
