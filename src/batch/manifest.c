#include "batch/manifest.h"

#include "base/cells.h"
#include "base/files.h"

#include <stdint.h>

typedef enum {
    META,
    PATH,
    KERNEL,
    FLAGS,
    SIZES,
    GLOBAL,
    LOCAL,
    GRID,
    SHARED,
    OFFSET,
    LANGUAGE,
    ARGUMENTS,
    N_COLUMNS
} Column;

static const char *const headings[N_COLUMNS][7] = {
    [PATH] = {"file", "path", "filename", "file name"},
    [KERNEL] = {"kernel", "kernel name", "kernel_name"},
    [FLAGS] = {"flags", "options"},
    [SIZES] = {"sizes", "size", "n", "items"},
    [GLOBAL] = {"global", "gsize"},
    [LOCAL] = {"local", "lsize", "block"},
    [GRID] = {"grid"},
    [SHARED] = {"shared"},
    [LANGUAGE] = {"language"},
    [OFFSET] = {"offset"},
    [ARGUMENTS] = {"arguments", "args"},
};

typedef struct {
    const char *path;
    int number;
    int heading_number; /* 0 until the header is found */
    GArray *columns;    /* Column */
    int n_known;
    ManifestVisitor visit;
    void *state;
    GStrv headings;
    GError *error;
} Reader;

bool manifest_is_named(const char *path)
{
    return file_has_extension(path, ".csv") || file_has_extension(path, ".tsv") ||
           file_has_extension(path, ".txt");
}

static Column column_named(const char *cell)
{
    for (Column column = PATH; column < N_COLUMNS; column++)
        for (const char *const *name = headings[column]; *name; name++)
            if (g_ascii_strcasecmp(cell, *name) == 0)
                return column;
    return META;
}

/* Stops at the first row that has a column of files. */
static bool find_header(char **cells, void *state)
{
    Reader *reader = state;
    reader->number++;
    reader->n_known = 0;
    g_array_set_size(reader->columns, 0);
    for (; *cells; cells++) {
        Column column = column_named(*cells);
        g_array_append_val(reader->columns, column);
        reader->n_known += column != META;
        reader->heading_number = column == PATH ? reader->number : reader->heading_number;
    }
    return !reader->heading_number;
}

/* As bytes, since a cell need not be UTF-8. */
static bool matches(const GString *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text->str, G_REGEX_RAW, 0);
}

static bool is_power_of_two(const char *digits)
{
    uint64_t number = g_ascii_strtoull(digits, NULL, 10);
    return *digits != '0' && !(number & (number - 1));
}

/* A narrow column shows 1048576 as 1.05E+06, and is saved so. */
static bool expand_exponent(GString *word, GError **error)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("^(\\d)[.,]?(\\d*)[eE]\\+?(\\d\\d?)$", word->str, G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 4)
        return true;
    const char *fraction = parts[2];
    size_t places = g_ascii_strtoull(parts[3], NULL, 10);
    size_t shown = MIN(strlen(fraction), places);
    const char *zeros = shown < places ? fraction : fraction + places;
    if (strspn(zeros, "0") < strlen(zeros))
        return fail(error, STATUS_INPUT_ERROR,
                    "'%s' may have been rounded; write all of its digits", word->str);
    g_string_printf(word, "%s%.*s", parts[1], (int)shown, fraction);
    while (word->len <= places)
        g_string_append_c(word, '0');
    return true;
}

/* "16,384" is one size and "256,512" are two, since sizes are mostly powers of two. */
static bool ungroup(GString *word, GError **error)
{
    if (matches(word, "^\\d+[.,]0{1,2}$"))
        g_string_truncate(word, strcspn(word->str, ".,"));
    if (!matches(word, "^\\d{1,3}([,.]\\d{3})+$"))
        return true;
    g_auto(GStrv) groups = g_strsplit_set(word->str, ",.", -1);
    g_autofree char *joined = g_strjoinv("", groups);
    bool is_list = !strchr(word->str, '.');
    bool is_number = !is_list || is_power_of_two(joined);
    for (char **group = groups; *group; group++) {
        is_list = is_list && is_power_of_two(*group);
        is_number = is_number || **group == '0';
    }
    if (is_number)
        g_string_assign(word, joined);
    return is_number || is_list ||
           fail(error, STATUS_INPUT_ERROR,
                "'%s' could be one size or several; write %s, or put spaces between sizes",
                word->str, joined);
}

/* "16 384" is one size by the same rule; other spaces part sizes. */
static GString *join_spaced(const char *cell)
{
    GString *text = g_string_new(cell);
    g_string_replace(text, "\u00a0", " ", 0);
    g_string_replace(text, "\u202f", " ", 0);
    g_autoptr(GString) joined = g_string_new(text->str);
    g_string_replace(joined, " ", "", 0);
    if (matches(text, "^\\d{1,3}( \\d{3})+$") &&
        (is_power_of_two(joined->str) || strstr(text->str, " 0")))
        g_string_assign(text, joined->str);
    return text;
}

/* Here commas part the edges of one size, unless they clearly group its digits. */
static bool add_edges(GStrvBuilder *words, const char *option, const char *cell, GError **error)
{
    g_autoptr(GString) size = join_spaced(cell);
    if (!expand_exponent(size, error))
        return false;
    /* No number starts with a group "0", but an offset such as 0,128 does. */
    if (!g_str_has_prefix(size->str, "0,"))
        ungroup(size, NULL);
    g_strv_builder_add_many(words, option, size->str, NULL);
    return true;
}

static bool add_sizes(GStrvBuilder *words, const char *cell, GError **error)
{
    g_autoptr(GString) text = join_spaced(cell);
    g_auto(GStrv) parts = g_strsplit_set(text->str, " ;|\n", -1);
    for (char **part = parts; *part; part++) {
        g_autoptr(GString) word = g_string_new(*part);
        if (!expand_exponent(word, error) || !ungroup(word, error))
            return false;
        g_auto(GStrv) sizes = g_strsplit(word->str, ",", -1);
        for (char **size = sizes; *size; size++)
            if (**size)
                g_strv_builder_add_many(words, strpbrk(*size, "xX") ? "-g" : "-n", *size, NULL);
    }
    return true;
}

static char *path_from(const char *base, const char *path)
{
    return g_path_is_absolute(path) || g_str_equal(base, ".") ? g_strdup(path)
                                                              : g_build_filename(base, path, NULL);
}

/* Where a word names a folder of headers or a .npy file; NULL if it does not. */
static const char *path_within(const char *word, const char *previous)
{
    if (g_str_equal(previous, "-I"))
        return word;
    if (g_str_has_prefix(word, "-I"))
        return word[2] ? word + 2 : NULL;
    const char *equals =
        strchr(word + (g_str_has_prefix(word, "--arg=") ? strlen("--arg=") : 0), '=');
    return equals && file_has_extension(word, ".npy") ? equals + 1 : NULL;
}

/* Paths are relative to what the kernel's file is. */
static void add_word(GStrvBuilder *words, const char *word, const char *previous, const char *base)
{
    const char *path = path_within(word, previous);
    g_autofree char *moved = path ? path_from(base, path) : NULL;
    g_autofree char *whole =
        path ? g_strdup_printf("%.*s%s", (int)(path - word), word, moved) : NULL;
    g_strv_builder_add(words, whole ? whole : word);
}

static bool add_options(GStrvBuilder *words, const char *cell, Column column, const char *base,
                        GError **error)
{
    if (*cell == '#')
        return fail(error, STATUS_INPUT_ERROR,
                    "a spreadsheet took the options for a formula, and saved %s; format the "
                    "column as text",
                    cell);
    g_autofree char *text = g_strdelimit(g_strdup(cell), column == ARGUMENTS ? ";" : "", ' ');
    g_auto(GStrv) split = NULL;
    if (!g_shell_parse_argv(text, NULL, &split, NULL))
        return fail(error, STATUS_INPUT_ERROR, "'%s' cannot be split as a shell would", cell);
    const char *previous = "";
    for (char **word = split; *word; previous = *word++) {
        bool is_value = *previous == '-' && !strchr(previous, '=');
        if (column == ARGUMENTS && **word != '-' && !is_value)
            g_strv_builder_add(words, "--arg");
        add_word(words, *word, previous, base);
    }
    return true;
}

static bool add_cell(GStrvBuilder *words, const char *cell, Column column, const char *base,
                     GError **error)
{
    static const char *const of_edges[N_COLUMNS] = {[GLOBAL] = "-g",
                                                    [LOCAL] = "-l",
                                                    [GRID] = "--grid",
                                                    [SHARED] = "--shared",
                                                    [OFFSET] = "--offset"};
    if (of_edges[column])
        return add_edges(words, of_edges[column], cell, error);
    if (column == LANGUAGE)
        g_strv_builder_add_many(words, "--language", cell, NULL);
    return column == SIZES                          ? add_sizes(words, cell, error)
           : column == FLAGS || column == ARGUMENTS ? add_options(words, cell, column, base, error)
                                                    : true;
}

static bool check_header(Reader *reader, char **cells, GError **error)
{
    reader->headings = g_strdupv(cells);
    bool is_taken[N_COLUMNS] = {0};
    for (; *cells; cells++) {
        Column column = column_named(*cells);
        if (column != META && is_taken[column])
            return fail(error, STATUS_INPUT_ERROR, "two columns hold the %s", headings[column][0]);
        is_taken[column] = true;
    }
    return true;
}

/* NULL for an empty cell. A leading apostrophe is how a spreadsheet is told that text follows. */
static const char *contents_of(const char *cell)
{
    cell += cell[0] == '\'' && cell[1] && strchr("=+-@", cell[1]) && !g_str_has_suffix(cell, "'");
    return *cell && !g_str_equal(cell, "-") ? cell : NULL;
}

/* NULL if the manifest has no columns of its own. */
static json_t *meta_of(const Reader *reader, char **cells)
{
    json_t *meta = NULL;
    for (size_t i = 0, count = g_strv_length(cells); i < reader->columns->len; i++) {
        if (g_array_index(reader->columns, Column, i) != META || !*reader->headings[i])
            continue;
        g_autofree char *name =
            g_strdelimit(g_utf8_make_valid(reader->headings[i], -1), "\r\n", ' ');
        const char *cell = i < count ? cells[i] : "";
        meta = meta ? meta : json_object();
        g_autofree char *key = g_strdup(name);
        for (int copy = 2; json_object_get(meta, key); copy++) {
            g_free(key);
            key = g_strdup_printf("%s.%d", name, copy);
        }
        json_put_text(meta, key, contents_of(cell) ? contents_of(cell) : cell);
    }
    return meta;
}

static bool visit_row(const Reader *reader, const char *const *named, char **cells, GError **error)
{
    g_autoptr(json_t) meta = meta_of(reader, cells);
    g_autofree char *folder = g_path_get_dirname(reader->path);
    g_autofree char *beside = path_from(folder, named[PATH]);
    bool is_from_here =
        !g_file_test(beside, G_FILE_TEST_EXISTS) && g_file_test(named[PATH], G_FILE_TEST_EXISTS);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (Column column = FLAGS; column < N_COLUMNS; column++)
        if (named[column] &&
            !add_cell(builder, named[column], column, is_from_here ? "." : folder, error))
            return false;
    g_auto(GStrv) words = g_strv_builder_end(builder);
    ManifestRow row = {reader->number, is_from_here ? named[PATH] : beside,
                       g_strcmp0(named[KERNEL], "*") == 0 ? NULL : named[KERNEL], words, meta};
    return reader->visit(&row, reader->state, error);
}

static bool take_row(Reader *reader, char **cells, GError **error)
{
    const char *named[N_COLUMNS] = {0};
    bool is_empty = true;
    for (size_t i = 0; cells[i]; i++) {
        const char *cell = contents_of(cells[i]);
        if (cell && i >= reader->columns->len)
            return fail(error, STATUS_INPUT_ERROR,
                        "it has more cells than the header; put quotes around a cell that holds "
                        "the separator");
        Column column = cell ? g_array_index(reader->columns, Column, i) : META;
        named[column] = cell;
        is_empty = is_empty && column == META;
    }
    if (is_empty || *cells[0] == '#' || (named[PATH] && column_named(named[PATH]) == PATH))
        return true;
    return named[PATH] ? visit_row(reader, named, cells, error)
                       : fail(error, STATUS_INPUT_ERROR, "it names no file");
}

static bool read_row(char **cells, void *state)
{
    Reader *reader = state;
    if (++reader->number < reader->heading_number)
        return true;
    return (reader->number == reader->heading_number ? check_header : take_row)(reader, cells,
                                                                                &reader->error);
}

/* The one that gives a header with the most columns that we know; 0 when none does. */
static char find_separator(const Reader *reader, const GString *text)
{
    char best = 0;
    int most = 0;
    for (const char *separator = "\t,;"; *separator; separator++) {
        Reader trial = *reader;
        cells_parse(text->str, text->len, *separator, find_header, &trial);
        if (trial.heading_number && trial.n_known > most) {
            best = *separator;
            most = trial.n_known;
        }
    }
    return best;
}

bool manifest_read(const char *path, ManifestVisitor visit, void *state, GError **error)
{
    g_autoptr(GString) text = file_read_text(path, MAX_MANIFEST_BYTES, error);
    if (!text)
        return false;
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(Column));
    Reader reader = {path, .columns = columns, .visit = visit, .state = state};
    char separator = find_separator(&reader, text);
    if (!separator)
        return fail_at(error, STATUS_INPUT_ERROR, path, 0,
                       "%s: no row is a header with a column named 'file'; the others may be "
                       "kernel, flags, sizes and arguments",
                       path);
    cells_parse(text->str, text->len, separator, find_header, &reader);
    reader.number = 0;
    bool is_read = cells_parse(text->str, text->len, separator, read_row, &reader);
    g_strfreev(reader.headings);
    if (is_read)
        return true;
    g_autoptr(GError) failure = reader.error;
    int number = reader.number + !failure;
    return fail_at(error, STATUS_INPUT_ERROR, path, number, "%s, row %d: %s", path, number,
                   failure ? failure->message : "a quote is never closed");
}
