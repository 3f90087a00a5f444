#include "base/cells.h"

#include <csv.h>
#include <glib.h>

typedef struct {
    GPtrArray *cells;
    RowVisitor visit;
    void *state;
    bool is_stopped;
    int last_end;
} Parsing;

static void end_cell(void *text, size_t size, void *state)
{
    Parsing *parsing = state;
    if (!parsing->is_stopped)
        g_ptr_array_add(parsing->cells, g_strstrip(g_strndup(size ? text : "", size)));
}

static void end_row(int end, void *state)
{
    Parsing *parsing = state;
    bool is_second_half = parsing->cells->len == 0 && parsing->last_end == '\r' && end == '\n';
    parsing->last_end = end;
    g_ptr_array_add(parsing->cells, NULL);
    if (!parsing->is_stopped && !is_second_half)
        parsing->is_stopped = !parsing->visit((char **)parsing->cells->pdata, parsing->state);
    g_ptr_array_set_size(parsing->cells, 0);
}

static int is_space(unsigned char character)
{
    return character == ' ';
}

bool cells_parse(const char *text, size_t size, char separator, RowVisitor visit, void *state)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    Parsing parsing = {cells, visit, state};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, separator);
    csv_set_space_func(&parser, is_space);
    csv_set_blk_size(&parser, MAX(size / 16, 128));
    csv_parse(&parser, text, size, end_cell, end_row, &parsing);
    /* Only now, since a quote within a cell of a TSV is plain text. */
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    bool is_closed = csv_fini(&parser, end_cell, end_row, &parsing) == 0;
    csv_free(&parser);
    return is_closed && !parsing.is_stopped;
}
