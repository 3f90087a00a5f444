#include "profile/counts.h"

#include <inttypes.h>

__extension__ typedef unsigned __int128 Sum;

/* A key is a path under "counts", such as "instructions.fadd". */
typedef struct {
    char *key;
    Sum sum;
} Total;

typedef GHashTable Totals; /* key -> Total */

struct Counts {
    const Program *program;
    Totals *all;
    json_t *samples;
    bool *ran; /* per row, in any sample */
    double device_ms;
    size_t lean_samples;
};

static void total_free(void *total)
{
    g_free(((Total *)total)->key);
    g_free(total);
}

static Totals *totals_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, total_free);
}

static void totals_add(Totals *totals, const char *key, Sum amount)
{
    Total *total = g_hash_table_lookup(totals, key);
    if (!total) {
        total = g_new0(Total, 1);
        total->key = g_strdup(key);
        g_hash_table_insert(totals, total->key, total);
    }
    total->sum += amount;
}

static int larger_first(const void *first, const void *second)
{
    const Total *a = first;
    const Total *b = second;
    return a->sum != b->sum ? (a->sum < b->sum ? 1 : -1) : strcmp(a->key, b->key);
}

static json_t *sum_to_json(Sum sum)
{
    const uint64_t low_digits = 1000000000000000000;
    if (sum <= UINT64_MAX)
        return json_count((uint64_t)sum);
    return json_sprintf("%" PRIu64 "%018" PRIu64, (uint64_t)(sum / low_digits),
                        (uint64_t)(sum % low_digits));
}

static json_t *totals_to_json(Totals *totals, size_t samples)
{
    json_t *json =
        json_pack("{sis{}s{}sis{}}", "total", 0, "instructions", "calls", "flops", 0, "bytes");
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_values(totals), larger_first);
    for (const GList *item = sorted; item; item = item->next) {
        const Total *total = item->data;
        g_auto(GStrv) path = g_strsplit(total->key, ".", 2);
        json_t *mean = total->sum % samples ? json_real((double)total->sum / (double)samples)
                                            : sum_to_json(total->sum / samples);
        json_object_set_new(path[1] ? json_put_object(json, path[0]) : json,
                            path[1] ? path[1] : path[0], mean);
    }
    return json;
}

Counts *counts_new(const Program *program)
{
    Counts *counts = g_new0(Counts, 1);
    *counts = (Counts){program, totals_new(), json_array(),
                       g_new0(bool, json_array_size(program->rows)), 0};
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

static void add_amount(Totals *totals, const Launch *launch, const char *key, Sum amount)
{
    if (g_str_has_prefix(key, "pixels_")) {
        size_t arg = g_ascii_strtoull(strchr(key, '.') + 1, NULL, 10);
        totals_add(totals,
                   g_str_has_prefix(key, "pixels_read") ? "bytes.global_read"
                                                        : "bytes.global_written",
                   amount * launch_element_size(launch, arg));
    } else if (!g_str_has_prefix(key, "unresolved.")) {
        totals_add(totals, key, amount);
    }
    if (g_str_has_prefix(key, "instructions."))
        totals_add(totals, "total", amount);
}

static void add_trial(Totals *totals, const Program *program, const Trial *trial)
{
    for (size_t row = 0; row < json_array_size(program->rows); row++) {
        const char *key = NULL;
        json_t *amount = NULL;
        Sum executions = trial->outcome->rows[row];
        if (executions)
            json_object_foreach (json_object_get(json_array_get(program->rows, row), "amounts"),
                                 key, amount)
                add_amount(totals, trial->launch, key,
                           executions * (uint64_t)json_integer_value(amount));
    }
    totals_add(totals, "bytes.global_read", 0);
    totals_add(totals, "bytes.global_written", 0);
    totals_add(totals, "work_items.total", trial->outcome->items);
    totals_add(totals, "work_items.wrote", trial->outcome->busy_items);
}

void counts_add(Counts *counts, const Trial *trial)
{
    g_autoptr(GHashTable) own = totals_new();
    add_trial(own, counts->program, trial);
    add_trial(counts->all, counts->program, trial);
    json_t *sample = totals_to_json(own, 1);
    json_object_set_new(sample, "device_ms", json_real(trial->device_ms));
    json_array_append_new(counts->samples, sample);
    counts->lean_samples += trial->is_lean;
    counts->device_ms += trial->device_ms;
    for (size_t row = 0; row < json_array_size(counts->program->rows); row++)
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
    for (size_t row = 0; row < json_array_size(counts->program->rows); row++) {
        const char *file = NULL;
        json_t *lines = NULL;
        json_object_foreach (json_object_get(json_array_get(counts->program->rows, row), "lines"),
                             file, lines)
            for (size_t i = 0; i < json_array_size(lines); i++)
                g_array_append_val(all, ((Line){file, json_at_int(lines, i), counts->ran[row]}));
    }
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
    for (size_t row = 0; row < json_array_size(counts->program->rows); row++) {
        bool is_block = row_is_block(json_array_get(counts->program->rows, row));
        total += is_block;
        executed += is_block && counts->ran[row];
    }
    json_object_update_new(json, json_pack("{s{sisi}sosf}", "blocks", "executed", executed, "total",
                                           total, "lines_never_run", lines_never_run(counts),
                                           "device_ms", counts->device_ms / (double)n_samples));
    if (counts->lean_samples == n_samples)
        json_object_set_new(json, "lean", json_true());
    if (list_samples)
        json_object_set(json, "samples", counts->samples);
    return json;
}

long double counts_global_bytes(const json_t *counts)
{
    return json_count_value(json_find(counts, "bytes.global_read")) +
           json_count_value(json_find(counts, "bytes.global_written"));
}

json_t *counts_static(const Program *program, const json_t *row)
{
    g_autoptr(GHashTable) totals = totals_new();
    size_t i = 0;
    json_t *block = NULL;
    json_array_foreach (program->rows, i, block) {
        const char *key = NULL;
        json_t *amount = NULL;
        if (!row_is_block(block) || (row && row != block))
            continue;
        json_object_foreach (json_object_get(block, "amounts"), key, amount) {
            g_autofree char *renamed = g_strconcat("instructions", strchr(key, '.'), NULL);
            if (g_str_has_prefix(key, "instructions.") || g_str_has_prefix(key, "unresolved."))
                totals_add(totals, renamed, json_integer_value(amount));
        }
    }
    g_autoptr(json_t) json = totals_to_json(totals, 1);
    return json_incref(json_object_get(json, "instructions"));
}
