#include "report/table.h"

#include "base/units.h"

#include <math.h>

#define MAX_COLUMNS 8
#define LINE_WIDTH 100
#define BAR_WIDTH 30
#define LEAST_ROOM 24

struct Table {
    const char *alignments;
    GPtrArray *rows; /* GStrv */
    long widths[MAX_COLUMNS];
};

Table *table_new(const char *alignments)
{
    Table *table = g_new0(Table, 1);
    table->alignments = alignments;
    table->rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    return table;
}

void table_add(Table *table, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *line = g_strdup_vprintf(format, args);
    va_end(args);
    GStrv cells = g_strsplit(line, "\t", (int)strlen(table->alignments));
    /* A last cell may run on, without widening its column. */
    for (size_t i = 0; cells[i] && (cells[i + 1] || table->alignments[i] == 'r'); i++)
        table->widths[i] = MAX(table->widths[i], g_utf8_strlen(cells[i], -1));
    g_ptr_array_add(table->rows, cells);
}

void table_finish(Table *table, GString *out, Style style)
{
    for (size_t row = 0; row < table->rows->len; row++) {
        GStrv cells = table->rows->pdata[row];
        size_t last_column = 2;
        for (size_t i = 0; cells[i]; i++) {
            last_column += cells[i + 1] ? table->widths[i] + 2 : 0;
            int gap = (int)MAX(table->widths[i] - g_utf8_strlen(cells[i], -1), 0);
            bool right = table->alignments[i] == 'r';
            g_string_append_printf(out, "  %*s%s%*s", right ? gap : 0, "", cells[i],
                                   right ? 0 : gap, "");
        }
        while (out->len && out->str[out->len - 1] == ' ')
            g_string_truncate(out, out->len - 1);
        print_end(out, style, last_column);
    }
    g_ptr_array_unref(table->rows);
    g_free(table);
}

void print_title(GString *out, Style style, const char *title)
{
    g_string_append_printf(out, style.colour ? "\033[1m%-*s\033[0m" : "%-*s", TITLE_WIDTH, title);
}

void print_end(GString *out, Style style, size_t indent)
{
    const char *newline = memrchr(out->str, '\n', out->len);
    size_t start = newline ? newline + 1 - out->str : 0;
    g_autofree char *line = g_strdup(out->str + start);
    size_t hang = MIN(indent, MAX(style.width, LEAST_ROOM) - LEAST_ROOM);
    const char *from = line;
    const char *gap = NULL; /* the last place to break at */
    size_t column = 0;
    g_string_truncate(out, start);
    for (const char *at = line; style.width && *at; at++) {
        if (*at == '\033' && strchr(at, 'm')) {
            at = strchr(at, 'm');
            continue;
        }
        if (*at == ' ' && column > indent && at[-1] != ' ')
            gap = at;
        column += ((unsigned char)*at & 0xc0) != 0x80;
        if (column > style.width && gap) {
            g_string_append_len(out, from, gap - from);
            g_string_append_printf(out, "\n%*s", (int)hang, "");
            from = gap + strspn(gap, " ");
            at = from - 1;
            gap = NULL;
            column = indent = hang;
        }
    }
    g_string_append_c(g_string_append(out, from), '\n');
}

void print_entry(GString *out, Style style, const char *title, const char *format, ...)
{
    print_title(out, style, title);
    va_list args;
    va_start(args, format);
    g_string_append_vprintf(out, format, args);
    va_end(args);
    print_end(out, style, TITLE_WIDTH);
}

static void append_bar(GString *bar, Style style, double length)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    long steps = MAX(lround(length * 8), 1);
    g_string_append(bar, style.colour ? "\033[36m" : "");
    for (long i = 0; i < (style.unicode ? steps : steps + 4) / 8; i++)
        g_string_append(bar, style.unicode ? "█" : "#");
    g_string_append(bar, style.unicode ? eighths[steps % 8] : "");
    g_string_append(bar, style.colour ? "\033[0m" : "");
}

void print_histogram(GString *out, Style style, const json_t *counts, long double total)
{
    Table *table = table_new("lrrl");
    long double largest = 0;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)counts, name, value) {
        long double count = json_count_value(value);
        largest = MAX(largest, count);
        g_autoptr(GString) bar = g_string_new(NULL);
        append_bar(bar, style, (double)(BAR_WIDTH * count / largest));
        table_add(table, "%s\t%s\t%.1Lf%%\t%s", name, grouped(count).text, 100 * count / total,
                  bar->str);
    }
    table_finish(table, out, style);
}

void print_lines(GString *out, const json_t *files)
{
    const char *file = NULL;
    json_t *lines = NULL;
    const char *separator = "";
    json_object_foreach ((json_t *)files, file, lines) {
        g_string_append_printf(out, "%s%s", separator, file);
        separator = " ";
        for (size_t first = 0, last = 0; first < json_array_size(lines); first = ++last) {
            while (json_at_int(lines, last + 1) == json_at_int(lines, last) + 1)
                last++;
            g_string_append_printf(out, "%c%d", first ? ',' : ':', (int)json_at_int(lines, first));
            if (last > first)
                g_string_append_printf(out, "-%d", (int)json_at_int(lines, last));
        }
    }
}

void print_wrapped(GString *out, Style style, const GPtrArray *words, const char *glue)
{
    size_t width = style.width ? MIN(style.width, LINE_WIDTH) : LINE_WIDTH;
    size_t column = TITLE_WIDTH;
    for (size_t i = 0; i < words->len; i++) {
        size_t length = strlen(words->pdata[i]);
        if (i > 0 && column + length + strlen(glue) >= width) {
            g_string_append_printf(out, "%s\n%*s", glue, TITLE_WIDTH, "");
            column = TITLE_WIDTH;
        } else if (i > 0) {
            g_string_append_c(out, ' ');
        }
        g_string_append(out, words->pdata[i]);
        column += length + 1;
    }
    g_string_append_c(out, '\n');
}

void print_paragraphs(GString *out, Style style, const char *title, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        print_entry(out, style, line == lines ? title : "", "%s", *line);
}
