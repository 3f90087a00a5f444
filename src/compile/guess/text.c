#include "compile/guess/text.h"

static GRegex *pattern_of(const char *format, va_list args) G_GNUC_PRINTF(1, 0);

static GRegex *pattern_of(const char *format, va_list args)
{
    g_autofree char *pattern = g_strdup_vprintf(format, args);
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
}

static void match_free(void *match)
{
    g_strfreev(((Match *)match)->groups);
    g_free(match);
}

static Match *match_new(const GMatchInfo *found)
{
    int start = 0;
    g_match_info_fetch_pos(found, 0, &start, NULL);
    Match match = {start, g_new0(char *, MATCH_GROUPS + 1)};
    for (int i = 0; i < MATCH_GROUPS; i++)
        match.groups[i] =
            i < g_match_info_get_match_count(found) ? g_match_info_fetch(found, i) : g_strdup("");
    return g_memdup2(&match, sizeof match);
}

GPtrArray *text_matches(const char *text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autoptr(GRegex) pattern = pattern_of(format, args);
    va_end(args);
    GPtrArray *matches = g_ptr_array_new_with_free_func(match_free);
    g_autoptr(GMatchInfo) found = NULL;
    for (g_regex_match(pattern, text, 0, &found); g_match_info_matches(found);
         g_match_info_next(found, NULL))
        g_ptr_array_add(matches, match_new(found));
    return matches;
}

bool text_has(const char *text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autoptr(GRegex) pattern = pattern_of(format, args);
    va_end(args);
    return g_regex_match(pattern, text, 0, NULL);
}

char *text_find(const char *text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autoptr(GRegex) pattern = pattern_of(format, args);
    va_end(args);
    g_autoptr(GMatchInfo) found = NULL;
    return g_regex_match(pattern, text, 0, &found) ? g_match_info_fetch(found, 1) : NULL;
}

GStrv text_arguments(const char *call)
{
    GPtrArray *arguments = g_ptr_array_new_null_terminated(1, NULL, true);
    const char *start = strchr(call, '(') + 1;
    int depth = 1;
    for (const char *at = start; *at && depth > 0; at++) {
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        if (depth > 1 || (depth == 1 && *at != ','))
            continue;
        g_autofree char *argument = g_strstrip(g_strndup(start, at - start));
        if (*argument || arguments->len || depth)
            g_ptr_array_add(arguments, g_steal_pointer(&argument));
        start = at + 1;
    }
    return (GStrv)g_ptr_array_free(arguments, false);
}

char *text_without_comments(const char *text)
{
    char *code = g_strdup(text);
    for (char *at = code; (at = strchr(at, '/'));) {
        const char *close = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        const char *end = close ? close + 2 : at[1] == '/' ? at + strcspn(at, "\n") : NULL;
        for (at += !end; end && at < end; at++)
            *at = *at == '\n' ? '\n' : ' ';
    }
    return code;
}

char *text_only_code(const char *text)
{
    char *code = text_without_comments(text);
    g_autoptr(GPtrArray) strings =
        text_matches(code, "(?<!')\"(?:[^\"\\\\\\n]|\\\\.)*+\"|(?<=include )<[^>\\n]*>");
    for (size_t i = 0; i < strings->len; i++) {
        const Match *string = strings->pdata[i];
        memset(code + string->offset + 1, ' ', strlen(string->groups[0]) - 2);
    }
    return code;
}

size_t text_line_start(const char *text, int line)
{
    const char *at = text;
    for (const char *end = NULL; line > 1 && (end = strchr(at, '\n')); line--)
        at = end + 1;
    return at - text;
}
