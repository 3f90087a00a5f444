#include "frontend/original.h"

#include "frontend/mentions.h"

#include <stdlib.h>

/* Parts clang's own header from the source. */
#define START_LINE "#pragma oclude source"

/* The rest of clang's header is numbers that the standard fixes. */
const char *const original_kept_macros[] = {"CLK_*",        "FP_ILOGB*", "as_*",      "NULL",
                                            "INFINITY",     "NAN",       "HUGE_VAL*", "ATOMIC_*",
                                            "*kernel_exec", NULL};

/* An #if takes every name for 0, and so finds the value here. Elsewhere this is cut to the name. */
#define NAME_AND_VALUE "(%s|!oc_value*(%s)|oc_end)"
#define NAME_AND_VALUE_PATTERN "\\((\\w+) ?\\| ?!oc_value.*?oc_end\\)"

GBytes *original_prepare(const SourceNames *names, GBytes *source, bool are_tested)
{
    GString *text = g_string_new(NULL);
    GHashTableIter macros;
    g_hash_table_iter_init(&macros, names->header_macros);
    for (char *name = NULL, *value = NULL;
         g_hash_table_iter_next(&macros, (void **)&name, (void **)&value);) {
        if (!name_matches(name, original_kept_macros))
            continue;
        g_autofree char *both =
            are_tested && value ? g_strdup_printf(NAME_AND_VALUE, name, value) : NULL;
        g_string_append_printf(text, "#ifdef %s\n#undef %s\n#define %s %s\n#endif\n", name, name,
                               name, both ? both : name);
    }
    g_string_append(text, START_LINE "\n");
    g_string_append_len(text, g_bytes_get_data(source, NULL), (gssize)g_bytes_get_size(source));
    return g_string_free_to_bytes(text);
}

static GString *without_values(GBytes *output)
{
    size_t size = 0;
    const char *text = g_bytes_get_data(output, &size);
    g_autoptr(GRegex) both = g_regex_new(NAME_AND_VALUE_PATTERN, G_REGEX_RAW, 0, NULL);
    g_autofree char *cut = g_regex_replace(both, size ? text : "", (gssize)size, 0, "\\1", 0, NULL);
    return g_string_new(cut);
}

/* Follows a #define or an #undef in `macros`; false for any other line. */
static bool follow_macro(GHashTable *macros, const char *line)
{
    bool defines = g_str_has_prefix(line, "#define ");
    if (!defines && !g_str_has_prefix(line, "#undef "))
        return false;
    const char *at = strchr(line, ' ');
    g_autofree char *name = name_next(&at);
    bool is_itself = *at == ' ' && g_strcmp0(at + 1, name) == 0;
    if (name && defines && !is_itself)
        g_hash_table_insert(macros, g_steal_pointer(&name), g_strdup(line));
    else if (name)
        g_hash_table_remove(macros, name);
    return true;
}

/* The names of the macros that expanding the text can reach. */
static GPtrArray *macros_reached(GHashTable *macros, GHashTable *predefined, const char *text)
{
    GPtrArray *reached = g_ptr_array_new_with_free_func(g_free);
    bool pastes = false;
    for (size_t i = 0; text; i++) {
        pastes |= strstr(text, "##") != NULL;
        for (char *name = NULL; (name = name_next(&text)); g_free(name))
            if (g_hash_table_contains(macros, name) &&
                !g_ptr_array_find_with_equal_func(reached, name, g_str_equal, NULL))
                g_ptr_array_add(reached, g_strdup(name));
        text = i < reached->len ? g_hash_table_lookup(macros, reached->pdata[i]) : NULL;
    }
    GHashTableIter all;
    g_hash_table_iter_init(&all, macros);
    for (void *name = NULL; pastes && g_hash_table_iter_next(&all, &name, NULL);)
        if (!g_hash_table_contains(predefined, name) || !g_str_has_prefix(name, "_"))
            g_ptr_array_add(reached, g_strdup(name));
    return reached;
}

/* The preprocessor leaves "#pragma unroll N" for the parser to expand, so such a line gets the
 * definitions that it needs around it. */
static void append_pragma(GString *text, const char *line, long next_line, GHashTable *macros,
                          GHashTable *predefined)
{
    const char *rest = line + strlen("#pragma");
    g_autofree char *kind = name_next(&rest);
    g_autoptr(GPtrArray) needed =
        macros_reached(macros, predefined, g_strcmp0(kind, "OPENCL") == 0 ? "" : rest);
    for (size_t i = 0; i < needed->len; i++)
        g_string_append_printf(text, "#undef %s\n%s\n", (char *)needed->pdata[i],
                               (char *)g_hash_table_lookup(macros, needed->pdata[i]));
    g_string_append_printf(text, "%s\n", line);
    for (size_t i = 0; i < needed->len; i++)
        g_string_append_printf(text, "#undef %s\n", (char *)needed->pdata[i]);
    if (needed->len)
        g_string_append_printf(text, "#line %ld\n", next_line);
}

/* Cuts the next line off the text; NULL at its end. */
static char *take_line(char **text, const char *end)
{
    if (*text >= end)
        return NULL;
    char *line = *text;
    char *newline = memchr(line, '\n', end - line);
    *text = newline ? newline + 1 : (char *)end;
    if (newline)
        *newline = '\0';
    return line;
}

GBytes *original_assemble(const SourceNames *names, GBytes *output, GHashTable *predefined)
{
    g_autoptr(GString) lines = without_values(output);
    char *rest = lines->str;
    const char *end = lines->str + lines->len;
    g_autoptr(GHashTable) macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (char *line = NULL; (line = take_line(&rest, end)) && !g_str_equal(line, START_LINE);) {
        follow_macro(predefined, line);
        follow_macro(macros, line);
    }

    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < names->own->len; i++)
        if (!g_str_equal(names->own->pdata[i], "defined"))
            g_string_append_printf(text, "#undef %s\n", (char *)names->own->pdata[i]);
    long next_line = 1;
    for (char *line = NULL; (line = take_line(&rest, end));) {
        next_line++;
        if (g_str_has_prefix(line, "#line ")) {
            next_line = strtol(line + strlen("#line "), NULL, 10);
            g_autoptr(GString) marker = g_string_new(line);
            g_string_replace(marker, "?", "\\?", 0); /* or it could form a trigraph */
            g_string_append_printf(text, "%s\n", marker->str);
        } else if (g_str_has_prefix(line, "#pragma ")) {
            append_pragma(text, line, next_line, macros, predefined);
        } else {
            g_string_append_printf(text, "%s\n", follow_macro(macros, line) ? "" : line);
        }
    }
    return g_string_free_to_bytes(text);
}
