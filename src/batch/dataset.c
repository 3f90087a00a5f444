#include "batch/dataset.h"

#include "base/cells.h"
#include "base/files.h"
#include "report/csv.h"

#define MAX_PARTS (1 << 24)

struct Dataset {
    Journal *journal;
    DatasetFormat format;
    RowIndex *index;
};

typedef struct {
    const char *path;
    DatasetFormat format;
    RowIndex *index;
    GArray *found;
    bool has_header;
} Reader;

DatasetFormat dataset_format(const char *path)
{
    return file_has_extension(path, ".csv") ? DATASET_CSV
           : file_has_extension(path, ".jsonl") || file_has_extension(path, ".ndjson")
               ? DATASET_JSON
               : DATASET_NONE;
}

static bool take_cells(char **cells, void *row)
{
    *(json_t **)row = csv_recover(CSV_DATASET, cells);
    return false;
}

static json_t *parse_row(DatasetFormat format, const JournalLine *line)
{
    if (format == DATASET_JSON)
        return json_loadb(line->text, line->size, 0, NULL);
    json_t *row = NULL;
    cells_parse(line->text, line->size, ',', take_cells, (void *)&row);
    return row;
}

static bool read_below(const json_t *place, const char *key, int64_t end, uint32_t *number)
{
    const json_t *json = json_object_get(place, key);
    *number = (uint32_t)json_integer_value(json);
    return json_is_integer(json) && json_integer_value(json) >= 0 && json_integer_value(json) < end;
}

static bool place_from_json(const json_t *json, RowPlace *place)
{
    *place =
        (RowPlace){json_get_text(json, "id"), json_get_text(json, "options"),
                   .size = json_get_text(json, "size"), .device = json_get_text(json, "device"),
                   .source = json_get_text(json, "source")};
    return place->id && place->options &&
           read_below(json, "inputs", MAX_INPUTS + 1, &place->inputs) &&
           read_below(json, "input", place->inputs, &place->input) &&
           read_below(json, "parts", MAX_PARTS, &place->parts) &&
           read_below(json, "part", place->parts, &place->part) &&
           read_below(json, "sizes", MAX_PARTS, &place->sizes) && place->sizes > 0 &&
           place->parts % place->sizes == 0 &&
           read_below(json, "shards", MAX_SHARDS + 1, &place->shards);
}

static json_t *place_to_json(const RowPlace *place)
{
    return json_pack("{sisssssisisisisisissso*ss*}", "version", DATASET_VERSION, "id", place->id,
                     "options", place->options, "input", (int)place->input, "inputs",
                     (int)place->inputs, "part", (int)place->part, "parts", (int)place->parts,
                     "sizes", (int)place->sizes, "shards", (int)place->shards, "size", place->size,
                     "device", json_text(place->device), "source", place->source);
}

DatasetRow dataset_row(const RowPlace *place, const json_t *result)
{
    return (DatasetRow){*place, json_get_text(result, "status"), json_get_text(result, "file"),
                        json_get_text(result, "kernel"),
                        json_string_value(json_find(result, "device.name"))};
}

static bool row_from_json(const json_t *json, DatasetRow *row, GError **error)
{
    const json_t *batch = json_object_get(json, "batch");
    if (json_get_int(batch, "version") > DATASET_VERSION)
        return fail(error, STATUS_INPUT_ERROR, "the row is from a newer oclude");
    RowPlace place;
    bool has_place = place_from_json(batch, &place);
    *row = dataset_row(&place, json);
    return (has_place && row->status) ||
           fail(error, STATUS_INPUT_ERROR, "this is no row of oclude batch");
}

static bool check_header(const JournalLine *line, GError **error)
{
    g_autoptr(GString) header = g_string_new(NULL);
    csv_append_header(header, CSV_DATASET);
    return (line->size == header->len && memcmp(line->text, header->str, line->size) == 0) ||
           fail(error, STATUS_INPUT_ERROR,
                "this is not the header that oclude batch writes, or a spreadsheet has changed it");
}

static bool read_line(const JournalLine *line, void *state, GError **error)
{
    Reader *reader = state;
    if (reader->format == DATASET_CSV && !reader->has_header)
        return reader->has_header = check_header(line, error);
    g_autoptr(json_t) json = parse_row(reader->format, line);
    DatasetRow row;
    if (!row_from_json(json, &row, error) || !row_index_add(reader->index, &row, error))
        return false;
    RowLocation found = {row.place.input, row.place.part, reader->path, line->offset, line->size};
    if (reader->found)
        g_array_append_val(reader->found, found);
    return true;
}

bool dataset_read(const char *path, RowIndex *index, GArray *found, GError **error)
{
    return journal_read(path, read_line, &(Reader){path, dataset_format(path), index, found},
                        error);
}

Dataset *dataset_open(const char *path, DatasetFormat format, RowIndex *index, GError **error)
{
    g_autoptr(GString) start = g_string_new(NULL);
    if (format == DATASET_CSV)
        csv_append_header(start, CSV_DATASET);
    else
        g_string_printf(start, "{\"batch\": {\"version\": %d, \"id\": \"%s\"", DATASET_VERSION,
                        index->id);
    g_autoptr(Journal) journal =
        journal_open(path, start->str, read_line, &(Reader){path, format, index}, error);
    if (!journal || (format == DATASET_CSV && journal_is_empty(journal) &&
                     !journal_append(journal, start->str, error)))
        return NULL;
    return g_memdup2(&(Dataset){g_steal_pointer(&journal), format, index}, sizeof(Dataset));
}

void dataset_close(Dataset *dataset)
{
    if (dataset)
        journal_close(dataset->journal);
    g_free(dataset);
}

bool dataset_append(Dataset *dataset, const RowPlace *place, json_t *result, GError **error)
{
    g_autoptr(json_t) json = json_pack("{so}", "batch", place_to_json(place));
    json_object_update(json, result);
    DatasetRow row = dataset_row(place, result);
    g_autoptr(GString) line = g_string_new(NULL);
    if (dataset->format == DATASET_CSV)
        csv_append_row(line, CSV_DATASET, json);
    else
        json_append_text(line, json);
    return journal_append(dataset->journal, line->str, error) &&
           row_index_add(dataset->index, &row, error);
}
