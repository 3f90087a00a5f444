#include "slim_header.h"

#include <string.h>

#define HEADER_FOLDER "/usr/share/pocl/include"
#define OVERLOADED " __ovld "

typedef struct {
    const char *text;
    char *declared; /* the function, if the line is one whole declaration */
} Line;

static bool is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

static char *declared_by(const char *line)
{
    const char *end = strchr(line, '(');
    const char *mark = strstr(line, OVERLOADED);
    if (!g_ascii_isalpha(*line) || !mark || end < mark || !g_str_has_suffix(line, ");"))
        return NULL;
    const char *start = end;
    while (is_word_character(start[-1]))
        start--;
    return start < end && *start != '_' ? g_strndup(start, end - start) : NULL;
}

static GArray *read_header(void)
{
    GArray *lines = g_array_new(false, false, sizeof(Line));
    char *text = NULL; /* kept for as long as the process */
    if (!g_file_get_contents(HEADER_FOLDER "/opencl-c.h", &text, NULL, NULL))
        return lines;
    for (char *line = strsep(&text, "\n"); line; line = strsep(&text, "\n"))
        g_array_append_vals(lines, &(Line){line, declared_by(line)}, 1);
    return lines;
}

/* A word before ## is the start of names. */
static void find_words(const char *text, size_t size, GHashTable *words, GPtrArray *starts)
{
    for (size_t at = 0, end = 0; at < size; at = end + 1) {
        for (end = at; end < size && is_word_character(text[end]);)
            end++;
        if (end > at && end + 1 < size && text[end] == '#' && text[end + 1] == '#')
            g_ptr_array_add(starts, g_strndup(text + at, end - at));
        else if (end > at)
            g_hash_table_add(words, g_strndup(text + at, end - at));
    }
}

static bool is_named(const char *name, GHashTable *words, const GPtrArray *starts)
{
    for (size_t i = 0; i < starts->len; i++)
        if (g_str_has_prefix(name, starts->pdata[i]))
            return true;
    return g_hash_table_contains(words, name);
}

GString *slim_header_before(GBytes *source)
{
    static GArray *lines;
    lines = lines ? lines : read_header();
    if (lines->len == 0)
        return NULL;
    size_t size = 0;
    const char *text = g_bytes_get_data(source, &size);
    g_autoptr(GHashTable) words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) starts = g_ptr_array_new_with_free_func(g_free);
    find_words(text, size, words, starts);
    GString *whole = g_string_new("#undef _OPENCL_H_\n");
    const char *last = "";
    bool is_wanted = false;
    for (size_t i = 0; i < lines->len; i++) {
        const Line *line = &g_array_index(lines, Line, i);
        if (line->declared && !g_str_equal(line->declared, last))
            is_wanted = is_named(last = line->declared, words, starts);
        if (!g_str_has_prefix(line->text, "#include") && (!line->declared || is_wanted))
            g_string_append_c(g_string_append(whole, line->text), '\n');
    }
    return g_string_append_len(g_string_append(whole, "#line 1\n"), text, (gssize)size);
}
