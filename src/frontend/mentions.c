#include "frontend/mentions.h"

static bool is_in_name(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

/* A lone quote, as in the text of an #error, ends with its line. */
static const char *after_literal(const char *at)
{
    char quote = *at++;
    for (; *at && *at != '\n' && *at != quote; at++)
        at += *at == '\\' && at[1];
    return at + (*at == quote);
}

bool starts_name(char c)
{
    return is_in_name(c) && !g_ascii_isdigit(c);
}

const char *token_end(const char *at)
{
    if (*at == '"' || *at == '\'')
        return after_literal(at);
    if (!is_in_name(*at))
        return at + (g_str_has_prefix(at, "->") || g_str_has_prefix(at, "--") ? 2 : 1);
    bool is_number = g_ascii_isdigit(*at);
    while (is_in_name(*at) || (is_number && *at == '.'))
        at++;
    return at;
}

char *name_next(const char **at)
{
    while (**at) {
        const char *start = *at;
        while (is_in_name(**at))
            ++*at;
        if (*at == start)
            *at = *start == '"' || *start == '\'' ? after_literal(start) : start + 1;
        else if (!g_ascii_isdigit(*start))
            return g_strndup(start, *at - start);
    }
    return NULL;
}

bool name_matches(const char *name, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if ((**patterns == *name || **patterns == '*') && g_pattern_match_simple(*patterns, name))
            return true;
    return false;
}

static void mention_free(void *data)
{
    Mention *mention = data;
    g_free(mention->name);
    if (mention->bodies)
        g_string_free(mention->bodies, true);
    g_free(mention);
}

Mentions *mentions_new(void)
{
    Mentions mentions = {g_ptr_array_new_with_free_func(mention_free),
                         g_hash_table_new(g_str_hash, g_str_equal), g_string_new(NULL)};
    return g_memdup2(&mentions, sizeof mentions);
}

void mentions_free(Mentions *mentions)
{
    if (!mentions)
        return;
    g_hash_table_unref(mentions->by_name);
    g_ptr_array_unref(mentions->in_order);
    g_string_free(mentions->conditions, true);
    g_free(mentions);
}

static Mention *mention_of(Mentions *mentions, const char *name)
{
    Mention *mention = g_hash_table_lookup(mentions->by_name, name);
    if (!mention) {
        mention = g_new0(Mention, 1);
        mention->name = g_strdup(name);
        g_hash_table_insert(mentions->by_name, mention->name, mention);
        g_ptr_array_add(mentions->in_order, mention);
    }
    return mention;
}

static const char *after_blanks(const char *at)
{
    return at + strspn(at, " \t\f\v");
}

static void add_uses(Mentions *mentions, const char *text)
{
    for (char *name = NULL; (name = name_next(&text)); g_free(name))
        mention_of(mentions, name)->kinds |=
            MENTION_USED | (*after_blanks(text) == '(' ? MENTION_CALLED : 0);
}

static void add_macro(Mentions *mentions, const char *text, unsigned kinds)
{
    g_autofree char *name = name_next(&text);
    if (!name)
        return;
    Mention *macro = mention_of(mentions, name);
    macro->kinds |= kinds | (*text == '(' ? MENTION_CALLED : 0);
    if (!macro->bodies)
        macro->bodies = g_string_new(NULL);
    g_string_append_printf(macro->bodies, "%s\n", text);
    add_uses(mentions, text);
}

static void add_line(Mentions *mentions, const char *line)
{
    static const char *const conditionals[] = {"if",      "ifdef",    "ifndef", "elif",
                                               "elifdef", "elifndef", NULL};
    line = after_blanks(line);
    bool is_directive = *line == '#' || g_str_has_prefix(line, "%:");
    g_autofree char *directive = is_directive ? name_next(&line) : NULL;
    if (!directive || (g_str_equal(directive, "pragma") && !strstr(line, "OPENCL")))
        add_uses(mentions, line);
    else if (g_str_equal(directive, "define"))
        add_macro(mentions, line, MENTION_DEFINED);
    else if (g_strv_contains(conditionals, directive))
        g_string_append_printf(mentions->conditions, "%s\n", line);
    else if (g_str_equal(directive, "embed"))
        mentions->embeds = true;
}

static char *with_lines_joined(GBytes *bytes)
{
    size_t size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    GString *joined = g_string_sized_new(size);
    for (size_t i = 0; i < size; i++) {
        size_t end = i + 1;
        while (text[i] == '\\' && end < size && strchr(" \t\r", text[end]))
            end++;
        if (text[i] == '\\' && end < size && text[end] == '\n')
            i = end;
        else
            g_string_append_c(joined, text[i] ? text[i] : ' ');
    }
    return g_string_free(joined, false);
}

void mentions_add_text(Mentions *mentions, GBytes *text)
{
    g_autofree char *joined = with_lines_joined(text);
    g_autoptr(GString) line = g_string_new(NULL);
    const char *at = joined + (g_str_has_prefix(joined, "\xef\xbb\xbf") ? 3 : 0);
    for (const char *next = NULL; *at; at = next) {
        if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            next = end ? end + 2 : at + strlen(at);
            g_string_append_c(line, ' ');
        } else if (at[0] == '/' && at[1] == '/') {
            next = at + strcspn(at, "\r\n");
        } else if (*at == '\n' || *at == '\r') {
            next = at + 1;
            add_line(mentions, line->str);
            g_string_truncate(line, 0);
        } else {
            next = *at == '"' || *at == '\'' ? after_literal(at) : at + 1;
            g_string_append_len(line, at, next - at);
        }
    }
    add_line(mentions, line->str);
}

void mentions_add_definition(Mentions *mentions, const char *definition)
{
    add_macro(mentions, definition, MENTION_DEFINED | MENTION_GIVEN);
}

void mentions_finish(Mentions *mentions)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    g_ptr_array_add(texts, mentions->conditions->str);
    for (size_t i = 0; i < texts->len; i++) {
        const char *at = texts->pdata[i];
        mentions->tests_pasted_name |= strstr(at, "##") != NULL;
        for (char *name = NULL; (name = name_next(&at)); g_free(name)) {
            Mention *mention = mention_of(mentions, name);
            if (mention->bodies && !(mention->kinds & MENTION_TESTED))
                g_ptr_array_add(texts, mention->bodies->str);
            mention->kinds |= MENTION_TESTED;
            /* What __has_builtin and its kin ask about is no macro. */
            if (g_str_has_prefix(name, "__has_") && *after_blanks(at) == '(')
                at += strcspn(at, ")\n");
        }
    }
}

bool mentions_have(const Mentions *mentions, unsigned kinds, const char *const *patterns)
{
    for (size_t i = 0; i < mentions->in_order->len; i++) {
        const Mention *mention = mentions->in_order->pdata[i];
        if ((mention->kinds & kinds) && name_matches(mention->name, patterns))
            return true;
    }
    return false;
}
