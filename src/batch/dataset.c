#include "batch/dataset.h"

#include "base/cells.h"
#include "base/files.h"

#define MAX_PARTS (1 << 24)
#define META_PREFIX "meta."

G_STATIC_ASSERT(CSV_DATASET - CSV_DATASET_1 + 1 == DATASET_VERSION);

struct Dataset {
    Journal *journal;
    DatasetFormat format;
    RowIndex *index;
    CsvKind columns;
    GStrv meta_names; /* of a CSV file's columns */
};

typedef struct {
    const char *path;
    DatasetFormat format;
    RowIndex *index;
    GArray *found;
    bool has_header;
    CsvKind columns;
    MetaColumns meta;
    json_t *row; /* that was last parsed from cells */
} Reader;

DatasetFormat dataset_format(const char *path)
{
    return file_has_extension(path, ".csv") ? DATASET_CSV
           : file_has_extension(path, ".jsonl") || file_has_extension(path, ".ndjson")
               ? DATASET_JSON
               : DATASET_NONE;
}

static bool take_cells(char **cells, void *state)
{
    Reader *reader = state;
    reader->row = csv_recover(reader->columns, reader->meta.count, cells);
    return false;
}

static json_t *parse_row(Reader *reader, const JournalLine *line)
{
    if (reader->format == DATASET_JSON)
        return json_loadb(line->text, line->size, 0, NULL);
    cells_parse(line->text, line->size, ',', take_cells, reader);
    return g_steal_pointer(&reader->row);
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

static json_t *place_to_json(const RowPlace *place, int version)
{
    return json_pack("{sisssssisisisisisissso*ss*}", "version", version, "id", place->id, "options",
                     place->options, "input", (int)place->input, "inputs", (int)place->inputs,
                     "part", (int)place->part, "parts", (int)place->parts, "sizes",
                     (int)place->sizes, "shards", (int)place->shards, "size", place->size, "device",
                     json_text(place->device), "source", place->source);
}

DatasetRow dataset_row(const RowPlace *place, const json_t *result)
{
    return (DatasetRow){*place,
                        json_get_text(result, "status"),
                        json_get_text(result, "file"),
                        json_get_text(result, "kernel"),
                        json_string_value(json_find(result, "device.name")),
                        json_string_value(json_find(result, "checks.races")),
                        json_string_value(json_find(result, "checks.uninitialised"))};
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

static bool take_names(char **cells, void *names)
{
    for (cells++; *cells && g_str_has_prefix(*cells, META_PREFIX); cells++)
        g_strv_builder_add(names, *cells + strlen(META_PREFIX));
    return !*cells;
}

/* NULL if the text is no such part of a header. */
static GStrv meta_names_in(const char *header)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    return !header ||
                   (*header == ',' && cells_parse(header, strlen(header), ',', take_names, names))
               ? g_strv_builder_end(names)
               : NULL;
}

static bool read_meta_columns(Reader *reader, const char *text, size_t size)
{
    g_autofree char *header = size ? g_strndup(text, size) : NULL;
    g_auto(GStrv) names = meta_names_in(header);
    reader->meta = (MetaColumns){g_intern_string(header), names ? g_strv_length(names) : 0};
    return names;
}

static bool read_header(Reader *reader, const JournalLine *line, GError **error)
{
    for (CsvKind columns = CSV_DATASET_1; columns <= CSV_DATASET; columns++) {
        g_autoptr(GString) header = g_string_new(NULL);
        csv_append_header(header, columns);
        if (line->size >= header->len && memcmp(line->text, header->str, header->len) == 0 &&
            read_meta_columns(reader, line->text + header->len, line->size - header->len)) {
            reader->columns = columns;
            return true;
        }
    }
    return fail(error, STATUS_INPUT_ERROR,
                "this is not the header that oclude batch writes, or a spreadsheet has changed it");
}

static bool read_line(const JournalLine *line, void *state, GError **error)
{
    Reader *reader = state;
    if (reader->format == DATASET_CSV && !reader->has_header)
        return reader->has_header = read_header(reader, line, error);
    g_autoptr(json_t) json = parse_row(reader, line);
    DatasetRow row;
    if (!row_from_json(json, &row, error) || !row_index_add(reader->index, &row, error))
        return false;
    RowLocation found = {row.place.input, row.place.part,  reader->path, line->offset,
                         line->size,      reader->columns, reader->meta};
    if (reader->found)
        g_array_append_val(reader->found, found);
    return true;
}

bool dataset_read(const char *path, RowIndex *index, GArray *found, GError **error)
{
    return journal_read(path, read_line, &(Reader){path, dataset_format(path), index, found},
                        error);
}

/* A file of any version may have been cut off in its first row. */
static Journal *open_rows(Reader *reader, GError **error)
{
    Journal *journal = NULL;
    for (int version = DATASET_VERSION; !journal && version > 0 && !reader->index->rows;
         version--) {
        g_autofree char *start = g_strdup_printf("{\"batch\": {\"version\": %d, \"id\": \"%s\"",
                                                 version, reader->index->id);
        g_clear_error(error);
        journal = journal_open(reader->path, start, read_line, reader, error);
    }
    return journal;
}

static Journal *open_table(Reader *reader, GError **error)
{
    g_autoptr(GString) header = g_string_new(NULL);
    csv_append_header(header, CSV_DATASET);
    size_t own = header->len;
    const GPtrArray *names = reader->index->worklist ? reader->index->worklist->meta_names : NULL;
    for (size_t i = 0; names && i < names->len; i++) {
        g_autofree char *heading = g_strconcat(META_PREFIX, names->pdata[i], NULL);
        csv_append_text(header, heading);
    }
    read_meta_columns(reader, header->str + own, header->len - own);
    g_autoptr(Journal) journal = journal_open(reader->path, header->str, read_line, reader, error);
    return journal && (!journal_is_empty(journal) || journal_append(journal, header->str, error))
               ? g_steal_pointer(&journal)
               : NULL;
}

Dataset *dataset_open(const char *path, DatasetFormat format, RowIndex *index, GError **error)
{
    Reader reader = {path, format, index, .columns = CSV_DATASET};
    Journal *journal = (format == DATASET_CSV ? open_table : open_rows)(&reader, error);
    return journal ? g_memdup2(&(Dataset){journal, format, index, reader.columns,
                                          meta_names_in(reader.meta.header)},
                               sizeof(Dataset))
                   : NULL;
}

bool dataset_lacks_checks(const Dataset *dataset)
{
    return dataset->columns == CSV_DATASET_1;
}

bool dataset_lacks_meta(const Dataset *dataset)
{
    const GPtrArray *names = dataset->index->worklist->meta_names;
    for (size_t i = 0; dataset->format == DATASET_CSV && i < names->len; i++)
        if (!g_strv_contains((const char **)dataset->meta_names, names->pdata[i]))
            return true;
    return false;
}

void dataset_close(Dataset *dataset)
{
    if (!dataset)
        return;
    journal_close(dataset->journal);
    g_strfreev(dataset->meta_names);
    g_free(dataset);
}

bool dataset_append(Dataset *dataset, const RowPlace *place, json_t *result, GError **error)
{
    int version = 1 + (int)dataset->columns - CSV_DATASET_1;
    g_autoptr(json_t) json = json_pack("{so}", "batch", place_to_json(place, version));
    json_object_update(json, result);
    DatasetRow row = dataset_row(place, result);
    g_autoptr(GString) line = g_string_new(NULL);
    if (dataset->format == DATASET_CSV)
        csv_append_row(line, dataset->columns, json);
    else
        json_append_text(line, json);
    for (char **name = dataset->meta_names; *name; name++)
        csv_append_text(line, json_get_text(json_object_get(result, "meta"), *name));
    return journal_append(dataset->journal, line->str, error) &&
           row_index_add(dataset->index, &row, error);
}
