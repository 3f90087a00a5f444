#include "frontend/cuda/pragmas.h"

#include "frontend/clang.h"

#define PRAGMA "#pragma unroll"
#define WITH_NAME PRAGMA "\\b(.*[A-Za-z_].*)"
#define MARK "__oclude_pragma"

static GRegex *line_pattern(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
}

static char *text_of(GBytes *bytes)
{
    return g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

/* Only the definitions, and among them what each such pragma says, as a line of plain code. */
static GBytes *extract(GBytes *with_definitions)
{
    g_autofree char *text = text_of(with_definitions);
    g_autoptr(GRegex) pattern = line_pattern("^#(?:define|undef) .*|^" WITH_NAME);
    g_autoptr(GMatchInfo) match = NULL;
    GString *lines = g_string_new(NULL);
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        bool is_pragma = g_match_info_get_match_count(match) > 1;
        g_autofree char *line = g_match_info_fetch(match, is_pragma);
        g_string_append_printf(lines, "%s%s\n", is_pragma ? MARK " " : "", line);
    }
    return g_string_free_to_bytes(lines);
}

static gboolean append_next(const GMatchInfo *pragma G_GNUC_UNUSED, GString *text, void *rest)
{
    const char **at = (const char **)rest;
    const char *mark = strstr(*at, MARK);
    const char *start = mark ? mark + strlen(MARK) : *at;
    size_t length = mark ? strcspn(start, "\n") : 0;
    g_string_append_len(g_string_append(text, PRAGMA), start, (gssize)length);
    *at = start + length;
    return false;
}

GBytes *pragmas_preprocess(GStrv command, const char *action, GBytes *source, GError **error)
{
    g_autoptr(GBytes) output = clang_run(command, action, source, error);
    g_autofree char *text = output ? text_of(output) : NULL;
    g_autoptr(GRegex) pattern = line_pattern("^" WITH_NAME);
    if (!text || !g_regex_match(pattern, text, 0, NULL))
        return g_steal_pointer(&output);

    g_autofree char *listing = g_strconcat(action, " -dD", NULL);
    g_autoptr(GBytes) with_definitions = clang_run(command, listing, source, error);
    g_autoptr(GBytes) lines = with_definitions ? extract(with_definitions) : NULL;
    g_autoptr(GBytes) expanded = lines ? clang_run((char *[]){command[0], "-x", "c++", NULL},
                                                   "-E -P -w -undef", lines, error)
                                       : NULL;
    if (!expanded)
        return NULL;
    g_autofree char *expansions = text_of(expanded);
    char *result = g_regex_replace_eval(pattern, text, -1, 0, 0, append_next,
                                        (void *)&(const char *){expansions}, NULL);
    return g_bytes_new_take(result, strlen(result));
}
