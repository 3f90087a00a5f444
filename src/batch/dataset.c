#include "batch/dataset.h"

#include "base/cells.h"
#include "base/files.h"
#include "report/csv.h"

struct Dataset {
    Journal *journal;
    DatasetFormat format;
    Ledger *ledger;
};

typedef struct {
    const char *path;
    DatasetFormat format;
    Ledger *ledger;
    GArray *found;
    bool has_header;
} Reading;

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
    Reading *reading = state;
    if (reading->format == DATASET_CSV && !reading->has_header)
        return reading->has_header = check_header(line, error);
    g_autoptr(json_t) row = parse_row(reading->format, line);
    if (!ledger_add(reading->ledger, row, error))
        return false;
    const json_t *place = json_object_get(row, "batch");
    Whereabouts found = {json_get_int(place, "input"), json_get_int(place, "part"), reading->path,
                         line->offset, line->size};
    if (reading->found)
        g_array_append_val(reading->found, found);
    return true;
}

bool dataset_read(const char *path, Ledger *ledger, GArray *found, GError **error)
{
    return journal_read(path, read_line, &(Reading){path, dataset_format(path), ledger, found},
                        error);
}

Dataset *dataset_open(const char *path, DatasetFormat format, Ledger *ledger, GError **error)
{
    g_autoptr(GString) start = g_string_new(NULL);
    if (format == DATASET_CSV)
        csv_append_header(start, CSV_DATASET);
    else
        g_string_printf(start, "{\"batch\": {\"version\": %d, \"id\": \"%s\"", DATASET_VERSION,
                        ledger->id);
    g_autoptr(Journal) journal =
        journal_open(path, start->str, read_line, &(Reading){path, format, ledger}, error);
    if (!journal || (format == DATASET_CSV && journal_is_empty(journal) &&
                     !journal_append(journal, start->str, error)))
        return NULL;
    return g_memdup2(&(Dataset){g_steal_pointer(&journal), format, ledger}, sizeof(Dataset));
}

void dataset_close(Dataset *dataset)
{
    if (dataset)
        journal_close(dataset->journal);
    g_free(dataset);
}

bool dataset_append(Dataset *dataset, const json_t *row, GError **error)
{
    g_autoptr(GString) line = g_string_new(NULL);
    if (dataset->format == DATASET_CSV)
        csv_append_row(line, CSV_DATASET, row);
    else
        json_append_text(line, row);
    return journal_append(dataset->journal, line->str, error) &&
           ledger_add(dataset->ledger, row, error);
}
