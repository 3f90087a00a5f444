#include "batch/row_index.h"

#include "batch/digest.h"
#include "check/problem.h"

#include <inttypes.h>

static void input_rows_clear(void *rows)
{
    g_free(((InputRows *)rows)->has);
    g_free(((InputRows *)rows)->source);
}

static void adopt(RowIndex *index, const char *id, const char *options, size_t inputs)
{
    index->id = g_strdup(id);
    index->options = g_strdup(options);
    g_array_set_size(index->inputs, inputs);
}

RowIndex *row_index_new(const Worklist *worklist)
{
    RowIndex *index = g_new0(RowIndex, 1);
    *index = (RowIndex){.inputs = g_array_new(false, true, sizeof(InputRows)),
                        .devices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                        .shards = 1,
                        .worklist = worklist};
    g_array_set_clear_func(index->inputs, input_rows_clear);
    if (worklist)
        adopt(index, worklist->id, worklist->options, worklist_inputs(worklist));
    return index;
}

void row_index_free(RowIndex *index)
{
    if (!index)
        return;
    g_array_unref(index->inputs);
    g_hash_table_unref(index->devices);
    FOR_EACH (count, index, statuses)
        g_free(count->name);
    g_free(index->statuses);
    g_free(index->options);
    g_free(index->id);
    g_free(index);
}

static bool check_batch(RowIndex *index, const RowPlace *place, GError **error)
{
    if (!index->id)
        adopt(index, place->id, place->options, place->inputs);
    if (g_str_equal(index->id, place->id) && index->inputs->len == place->inputs)
        return true;
    if (g_str_equal(index->options, place->options))
        return fail(error, STATUS_INPUT_ERROR, "the row was made from another list of kernels");
    return fail(error, STATUS_INPUT_ERROR, "the row was made with other options: %s, and not %s",
                place->options, index->options);
}

bool row_index_add_device(RowIndex *index, const char *wanted, const char *name, GError **error)
{
    const char *key = wanted ? wanted : "";
    const char *earlier = g_hash_table_lookup(index->devices, key);
    if (name && earlier && !g_str_equal(name, earlier))
        return fail(error, STATUS_INPUT_ERROR, "rows from %s would stand in for rows from %s", name,
                    earlier);
    if (name && !earlier)
        g_hash_table_insert(index->devices, g_strdup(key), g_strdup(name));
    return true;
}

static bool check_shard(const Worklist *worklist, const RowPlace *place, GError **error)
{
    return !worklist ||
           shard_of(place->input, place->part / place->sizes, worklist_inputs(worklist),
                    worklist->shards) == worklist->shard ||
           fail(error, STATUS_INPUT_ERROR, "the row is not of --shard %" PRIu64 "/%" PRIu64,
                worklist->shard, worklist->shards);
}

static StatusCount *count_of(RowIndex *index, const char *status)
{
    FOR_EACH (count, index, statuses)
        if (g_str_equal(count->name, status))
            return count;
    *list_add(index, statuses) = (StatusCount){g_strdup(status)};
    return list_last(index, statuses);
}

bool row_index_add(RowIndex *index, const DatasetRow *row, GError **error)
{
    const RowPlace *place = &row->place;
    if (!check_batch(index, place, error) || !check_shard(index->worklist, place, error) ||
        !row_index_add_device(index, place->device, row->device_name, error))
        return false;
    InputRows *rows = row_index_input(index, place->input);
    if (!rows->parts)
        *rows = (InputRows){place->parts, place->sizes, g_malloc0(place->parts),
                            g_strdup(place->source)};
    if (rows->parts != place->parts || rows->sizes != place->sizes ||
        !digests_agree(rows->source, place->source))
        return fail(error, STATUS_INPUT_ERROR, "an earlier row is of another version of %s",
                    row->file);
    if (rows->has[place->part]++)
        return fail(error, STATUS_INPUT_ERROR, "this row of %s is there twice", row->file);
    /* The longer digest knows of more headers. */
    if (place->source && strlen(place->source) > strlen(rows->source)) {
        g_free(rows->source);
        rows->source = g_strdup(place->source);
    }
    index->rows++;
    const char *found = verdict_name(VERDICT_FOUND);
    index->racing_rows += g_strcmp0(row->races, found) == 0;
    index->uninitialised_rows += g_strcmp0(row->uninitialised, found) == 0;
    index->unchecked_rows += !row->races && status_exit_code(status_named(row->status)) == 0;
    index->shards = MAX(index->shards, place->shards);
    count_of(index, row->status)->rows++;
    return true;
}

bool row_index_check_sources(const RowIndex *index, GError **error)
{
    for (size_t input = 0; input < index->inputs->len; input++) {
        const InputRows *rows = row_index_input(index, input);
        const Entry *entry = worklist_entry(index->worklist, input);
        if (rows->parts && !digest_is_current(rows->source, entry))
            return fail_source_changed(entry, error);
    }
    return true;
}

GArray *row_index_unfinished(const RowIndex *index, uint64_t shards)
{
    size_t inputs = index->inputs->len;
    g_autofree bool *lacks = g_new0(bool, shards);
    bool all_may_lack = false;
    for (size_t input = 0; input < inputs; input++) {
        const InputRows *rows = row_index_input(index, input);
        /* Without a row, nothing says how many kernels it has. */
        lacks[shard_of(input, 0, inputs, shards)] |= !rows->parts;
        all_may_lack |= !rows->parts && shards_split_files(inputs, shards);
        for (size_t part = 0; part < rows->parts; part++)
            lacks[shard_of(input, part / rows->sizes, inputs, shards)] |= !rows->has[part];
    }
    GArray *numbers = g_array_new(false, false, sizeof(uint64_t));
    for (uint64_t shard = 0; shard < shards; shard++)
        if (all_may_lack || lacks[shard])
            g_array_append_val(numbers, shard);
    return numbers;
}
