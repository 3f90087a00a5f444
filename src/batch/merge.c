#include "batch/merge.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <unistd.h>

char *merge_list_shards(const GArray *numbers)
{
    GString *text = g_string_new(NULL);
    const uint64_t *number = (const uint64_t *)numbers->data;
    for (size_t first = 0, last = 0; first < numbers->len; first = ++last) {
        while (last + 1 < numbers->len && number[last + 1] == number[last] + 1)
            last++;
        g_string_append_printf(text, "%s%" PRIu64, first ? "," : "", number[first]);
        if (last > first)
            g_string_append_printf(text, "-%" PRIu64, number[last]);
    }
    return g_string_free(text, false);
}

static bool find_shards(const GPtrArray *paths, const char *output, GPtrArray *shards,
                        GError **error)
{
    g_autofree char *own = output ? g_canonicalize_filename(output, NULL) : NULL;
    for (size_t i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autoptr(GPtrArray) inside = g_ptr_array_new_with_free_func(g_free);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(shards, g_strdup(path));
        else if (!file_find_all(path, "", inside, error))
            return false;
        for (size_t k = 0; k < inside->len; k++) {
            g_autofree char *whole = g_canonicalize_filename(inside->pdata[k], NULL);
            if (dataset_format(whole) != DATASET_NONE && g_strcmp0(whole, own) != 0)
                g_ptr_array_add(shards, g_strdup(inside->pdata[k]));
        }
    }
    return shards->len > 0 ||
           fail(error, STATUS_INPUT_ERROR, "%s holds no shards", (char *)paths->pdata[0]);
}

static bool read_shards(const GPtrArray *shards, const char *model, RowIndex *index, GArray *rows,
                        GError **error)
{
    for (size_t i = 0; i < shards->len; i++) {
        const char *shard = shards->pdata[i];
        if (dataset_format(shard) == DATASET_NONE || dataset_format(shard) != dataset_format(model))
            return fail_at(error, STATUS_INPUT_ERROR, shard, 0,
                           "%s: the shards and the output must all be .jsonl, or all .csv", shard);
        if (!dataset_read(shard, index, rows, error))
            return false;
    }
    return index->rows > 0 || fail(error, STATUS_INPUT_ERROR, "the shards have no rows");
}

static bool check_complete(const RowIndex *index, GError **error)
{
    g_autoptr(GArray) unfinished = row_index_unfinished(index, index->shards);
    g_autofree char *list = merge_list_shards(unfinished);
    return unfinished->len == 0 || fail(error, STATUS_INPUT_ERROR,
                                        "rows are missing: of %" PRIu64
                                        " shards, %s %s absent or unfinished; run %s again, or "
                                        "merge with --partial",
                                        index->shards, list, unfinished->len == 1 ? "is" : "may be",
                                        unfinished->len == 1 ? "it" : "them");
}

static int by_place(const void *first, const void *second)
{
    const RowLocation *a = first;
    const RowLocation *b = second;
    return a->input != b->input ? (a->input > b->input) - (a->input < b->input)
                                : (a->part > b->part) - (a->part < b->part);
}

static bool copy_row(const RowLocation *row, size_t empty_cells, Journal *journal, GError **error)
{
    g_autofree char *line = g_malloc0(row->size + empty_cells + 1);
    memset(line + row->size, ',', empty_cells);
    int fd = open(row->path, O_RDONLY | O_CLOEXEC);
    bool is_read = (fd >= 0 && pread(fd, line, row->size, row->offset) == (ssize_t)row->size) ||
                   fail_file(error, "read", row->path);
    if (fd >= 0)
        close(fd);
    return is_read && journal_append(journal, line, error);
}

/* A CSV file gets the columns of its newest row, and older rows get empty cells in those. */
static bool write_rows(const GArray *rows, const char *path, bool is_csv, GError **error)
{
    CsvKind columns = CSV_DATASET_1;
    MetaColumns meta = {0};
    for (size_t i = 0; i < rows->len; i++) {
        const RowLocation *row = &g_array_index(rows, RowLocation, i);
        if (meta.header && row->meta.header && meta.header != row->meta.header)
            return fail_at(error, STATUS_INPUT_ERROR, row->path, 0,
                           "%s has other columns of the manifest than an earlier shard", row->path);
        columns = MAX(columns, row->columns);
        meta = row->meta.header ? row->meta : meta;
    }
    g_autoptr(Journal) journal = journal_open(path, "", NULL, NULL, error);
    g_autoptr(GString) header = g_string_new(NULL);
    csv_append_header(header, columns);
    g_string_append(header, meta.header ? meta.header : "");
    bool is_written = journal && (!is_csv || journal_append(journal, header->str, error));
    for (size_t i = 0; is_written && i < rows->len; i++) {
        const RowLocation *row = &g_array_index(rows, RowLocation, i);
        size_t lacking = is_csv && row->columns != columns
                             ? csv_count_columns(columns) - csv_count_columns(row->columns)
                             : 0;
        is_written = copy_row(row, lacking + meta.count - row->meta.count, journal, error);
    }
    return is_written;
}

/* The same merge may run twice. */
static bool put_in_place(const char *draft, const char *output, GError **error)
{
    if (!g_file_test(output, G_FILE_TEST_EXISTS))
        return rename(draft, output) == 0 || fail_file(error, "write", output);
    g_autofree char *ours = file_digest(draft);
    g_autofree char *theirs = file_digest(output);
    return g_strcmp0(ours, theirs) == 0 ||
           fail_at(error, STATUS_INPUT_ERROR, output, 0,
                   "%s exists, and holds something else; remove it, or name another with -o",
                   output);
}

bool merge_shards(const GPtrArray *paths, const char *output, bool partial, RowIndex *index,
                  GError **error)
{
    g_autoptr(GPtrArray) shards = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(RowLocation));
    if (!find_shards(paths, output, shards, error) ||
        !read_shards(shards, output ? output : shards->pdata[0], index, rows, error) ||
        !(partial || check_complete(index, error)))
        return false;
    g_array_sort(rows, by_place);
    bool is_csv = dataset_format(shards->pdata[0]) == DATASET_CSV;
    if (!output)
        return write_rows(rows, NULL, is_csv, error);
    g_autofree char *draft = g_strconcat(output, ".XXXXXX", NULL);
    int fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    if (fd < 0)
        return fail_file(error, "write", output);
    close(fd);
    bool done = write_rows(rows, draft, is_csv, error) && put_in_place(draft, output, error);
    g_unlink(draft);
    return done;
}
