#include "batch/ledger.h"

#include "base/files.h"
#include "batch/digest.h"

#include <inttypes.h>

#define MAX_PARTS (1 << 24)

static void account_clear(void *account)
{
    g_free(((Account *)account)->has);
    g_free(((Account *)account)->source);
}

static void adopt(Ledger *ledger, const char *id, const char *options, size_t inputs)
{
    ledger->id = g_strdup(id);
    ledger->options = g_strdup(options);
    g_array_set_size(ledger->accounts, inputs);
}

Ledger *ledger_new(const Worklist *worklist)
{
    Ledger *ledger = g_new0(Ledger, 1);
    *ledger = (Ledger){.accounts = g_array_new(false, true, sizeof(Account)),
                       .devices = json_object(),
                       .statuses = json_object(),
                       .shards = 1,
                       .worklist = worklist};
    g_array_set_clear_func(ledger->accounts, account_clear);
    if (worklist)
        adopt(ledger, worklist->id, worklist->options, worklist_inputs(worklist));
    return ledger;
}

void ledger_free(Ledger *ledger)
{
    if (!ledger)
        return;
    g_array_unref(ledger->accounts);
    json_decref(ledger->devices);
    json_decref(ledger->statuses);
    g_free(ledger->options);
    g_free(ledger->id);
    g_free(ledger);
}

static bool is_below(const json_t *place, const char *key, int64_t end)
{
    return json_is_integer(json_object_get(place, key)) && json_get_int(place, key) >= 0 &&
           json_get_int(place, key) < end;
}

static bool is_well_formed(const json_t *row, const json_t *place)
{
    return json_get_text(row, "status") && json_get_text(place, "id") &&
           json_get_text(place, "options") && is_below(place, "inputs", MAX_INPUTS + 1) &&
           is_below(place, "input", json_get_int(place, "inputs")) &&
           is_below(place, "parts", MAX_PARTS) &&
           is_below(place, "part", json_get_int(place, "parts")) &&
           is_below(place, "sizes", MAX_PARTS) && json_get_int(place, "sizes") > 0 &&
           json_get_int(place, "parts") % json_get_int(place, "sizes") == 0 &&
           is_below(place, "shards", MAX_SHARDS + 1);
}

static bool check_batch(Ledger *ledger, const json_t *row, const json_t *place, GError **error)
{
    if (json_get_int(place, "version") > DATASET_VERSION)
        return fail(error, STATUS_INPUT_ERROR, "the row is from a newer oclude");
    if (!is_well_formed(row, place))
        return fail(error, STATUS_INPUT_ERROR, "this is no row of oclude batch");
    const char *options = json_get_text(place, "options");
    if (!ledger->id)
        adopt(ledger, json_get_text(place, "id"), options, json_get_int(place, "inputs"));
    if (g_str_equal(ledger->id, json_get_text(place, "id")) &&
        ledger->accounts->len == json_get_int(place, "inputs"))
        return true;
    if (g_str_equal(ledger->options, options))
        return fail(error, STATUS_INPUT_ERROR, "the row was made from another list of kernels");
    return fail(error, STATUS_INPUT_ERROR, "the row was made with other options: %s, and not %s",
                options, ledger->options);
}

bool ledger_add_device(Ledger *ledger, const char *wanted, const char *name, GError **error)
{
    const char *key = wanted ? wanted : "";
    const char *earlier = json_get_text(ledger->devices, key);
    if (name && earlier && !g_str_equal(name, earlier))
        return fail(error, STATUS_INPUT_ERROR, "rows from %s would stand in for rows from %s", name,
                    earlier);
    if (!earlier)
        json_put_text(ledger->devices, key, name);
    return true;
}

static bool check_shard(const Worklist *worklist, const json_t *place, GError **error)
{
    uint64_t kernel = json_get_int(place, "part") / json_get_int(place, "sizes");
    return !worklist ||
           shard_of(json_get_int(place, "input"), kernel, worklist_inputs(worklist),
                    worklist->shards) == worklist->shard ||
           fail(error, STATUS_INPUT_ERROR, "the row is not of --shard %" PRIu64 "/%" PRIu64,
                worklist->shard, worklist->shards);
}

bool ledger_add(Ledger *ledger, const json_t *row, GError **error)
{
    const json_t *place = json_object_get(row, "batch");
    if (!check_batch(ledger, row, place, error) || !check_shard(ledger->worklist, place, error) ||
        !ledger_add_device(ledger, json_get_text(place, "device"),
                           json_string_value(json_find(row, "device.name")), error))
        return false;
    Account *account = ledger_account(ledger, json_get_int(place, "input"));
    const char *source = json_get_text(place, "source");
    uint32_t parts = json_get_int(place, "parts");
    uint32_t sizes = json_get_int(place, "sizes");
    if (!account->parts)
        *account = (Account){parts, sizes, g_malloc0(parts), g_strdup(source)};
    if (account->parts != parts || account->sizes != sizes ||
        g_strcmp0(account->source, source) != 0)
        return fail(error, STATUS_INPUT_ERROR, "an earlier row is of another version of %s",
                    json_get_text(row, "file"));
    if (account->has[json_get_int(place, "part")]++)
        return fail(error, STATUS_INPUT_ERROR, "this row of %s is there twice",
                    json_get_text(row, "file"));
    ledger->rows++;
    ledger->shards = MAX(ledger->shards, (uint64_t)json_get_int(place, "shards"));
    const char *status = json_get_text(row, "status");
    json_put_int(ledger->statuses, status, json_get_int(ledger->statuses, status) + 1);
    return true;
}

bool ledger_check_sources(const Ledger *ledger, GError **error)
{
    for (size_t input = 0; input < ledger->accounts->len; input++) {
        const Account *account = ledger_account(ledger, input);
        const Entry *entry = worklist_entry(ledger->worklist, input);
        /* The first datasets knew a source by its own file alone. */
        g_autofree char *alone = account->parts ? file_digest(entry->file) : NULL;
        if (g_strcmp0(alone, account->source) == 0)
            continue;
        g_autofree char *digest = entry_digest(entry);
        if (g_strcmp0(digest, account->source) != 0)
            return fail_at(error, STATUS_INPUT_ERROR, entry->file, 0,
                           "%s has changed since its rows were written, or a header of it has",
                           entry->file);
    }
    return true;
}

char *ledger_source(const Ledger *ledger, size_t input)
{
    const Account *account = ledger_account(ledger, input);
    return account->parts ? g_strdup(account->source)
                          : entry_digest(worklist_entry(ledger->worklist, input));
}

GArray *ledger_unfinished(const Ledger *ledger, uint64_t shards)
{
    size_t inputs = ledger->accounts->len;
    g_autofree bool *lacks = g_new0(bool, shards);
    bool all_may_lack = false;
    for (size_t input = 0; input < inputs; input++) {
        const Account *account = ledger_account(ledger, input);
        /* Without a row, nothing says how many kernels it has. */
        lacks[shard_of(input, 0, inputs, shards)] |= !account->parts;
        all_may_lack |= !account->parts && shards_split_files(inputs, shards);
        for (size_t part = 0; part < account->parts; part++)
            lacks[shard_of(input, part / account->sizes, inputs, shards)] |= !account->has[part];
    }
    GArray *numbers = g_array_new(false, false, sizeof(uint64_t));
    for (uint64_t shard = 0; shard < shards; shard++)
        if (all_may_lack || lacks[shard])
            g_array_append_val(numbers, shard);
    return numbers;
}
