#include "frontend/outline.h"

#include "frontend/mentions.h"

bool token_is(const Token *token, const char *text)
{
    return g_str_equal(token->text, text);
}

bool token_is_keyword(const Token *token, const char *keyword)
{
    if (!g_str_has_prefix(token->text, "__"))
        return token_is(token, keyword);
    const char *bare = token->text + strlen("__");
    return g_str_has_prefix(bare, keyword) &&
           (!bare[strlen(keyword)] || g_str_equal(bare + strlen(keyword), "__"));
}

static bool is_one_of(const Token *token, const char *characters)
{
    return !token->text[1] && strchr(characters, *token->text);
}

static int depth_change(const Token *token)
{
    return is_one_of(token, "([{") - is_one_of(token, ")]}");
}

static bool is_attribute(const Token *token)
{
    return g_str_has_prefix(token->text, "__attribute");
}

/* The bracket that closes this one, or the last token. */
static Token *closing(Token *token, const Token *end)
{
    for (int depth = 0; (depth += depth_change(token)) > 0 && token + 1 < end;)
        token++;
    return token;
}

static Token *after_attributes(Token *token, const Token *end)
{
    while (token + 1 < end && is_attribute(token))
        token = closing(token + 1, end) + 1;
    return token;
}

/* Inside brackets, a directive such as `#pragma unroll N` belongs to its function. */
static bool is_passed_over(const char *directive, int depth)
{
    return depth <= 0 || g_str_has_prefix(directive, "#line") ||
           g_str_has_prefix(directive, "#pragma OPENCL EXTENSION");
}

static void read_tokens(Outline *outline, const char *text)
{
    int depth = 0;
    for (const char *at = text; *at;) {
        if (g_ascii_isspace(*at)) {
            at++;
        } else if (*at == '#' && is_passed_over(at, depth)) {
            at += strcspn(at, "\n");
        } else {
            const char *end = token_end(at);
            Token *token = list_add(outline, tokens);
            *token = (Token){at - text, g_string_chunk_insert_len(outline->strings, at, end - at)};
            token->name = starts_name(*at) ? token->text : NULL;
            depth += depth_change(token);
            at = end;
        }
    }
}

static void declare(Declaration *declaration, const Token *token, bool is_definition,
                    bool is_private)
{
    *list_add(declaration, names) = (Declared){token->name, is_definition, is_private};
}

static Token *read_type(Outline *outline, Token *keyword, const Token *end, Declaration *declarer);

static bool starts_type(const Token *token)
{
    return token_is(token, "struct") || token_is(token, "union") || token_is(token, "enum");
}

static void read_members(Outline *outline, Token *open, const Token *close, Declaration *declarer)
{
    for (Token *token = open + 1; token < close; token++) {
        if (starts_type(token))
            token = read_type(outline, token, close, declarer);
        else if (depth_change(token) > 0)
            token = closing(token, close);
        else if (is_one_of(after_attributes(token + 1, close), ";,[:"))
            token->name = NULL;
    }
}

static void read_enumerators(Token *open, const Token *close, Declaration *declarer)
{
    for (Token *token = open + 1; token < close; token++) {
        if (depth_change(token) > 0)
            token = closing(token, close);
        else if (token->name && is_one_of(token - 1, "{,"))
            declare(declarer, token, true, true);
    }
}

/* From `struct`, `union` or `enum` to the type's last token, which it returns. `declarer` is NULL
 * where the type's names are not at file scope. */
static Token *read_type(Outline *outline, Token *keyword, const Token *end, Declaration *declarer)
{
    Token *tag = after_attributes(keyword + 1, end);
    bool has_tag = tag < end && tag->name;
    if (has_tag) {
        g_autofree char *name = g_strconcat("struct ", tag->text, NULL);
        tag->name = g_string_chunk_insert_const(outline->strings, name);
    }
    Token *open = tag + has_tag;
    if (open >= end || !token_is(open, "{"))
        return open - 1;
    Token *close = closing(open, end);
    if (has_tag && declarer)
        declare(declarer, tag, true, true);
    if (!token_is(keyword, "enum"))
        read_members(outline, open, close, declarer);
    else if (declarer)
        read_enumerators(open, close, declarer);
    return close;
}

/* Tags and members have names of their own, wherever they stand. */
static void separate_names(Outline *outline)
{
    const Token *end = outline->tokens + outline->n_tokens;
    FOR_EACH (token, outline, tokens) {
        if (starts_type(token))
            read_type(outline, token, end, NULL);
        else if (token + 1 < end && (token_is(token, ".") || token_is(token, "->")))
            token[1].name = NULL;
    }
}

Token *declaration_specifier(const Declaration *declaration, const char *keyword)
{
    const Token *end = declaration->tokens + declaration->n_tokens;
    for (Token *token = declaration->tokens; token < end && !token_is(token, "="); token++) {
        if (token_is_keyword(token, keyword))
            return token;
        token = closing(token, end);
    }
    return NULL;
}

static void declare_declarators(Declaration *declaration, const GPtrArray *declarators,
                                bool has_initialiser)
{
    bool is_type = declaration_specifier(declaration, "typedef");
    bool defines = declaration->is_function
                       ? declaration->has_body
                       : has_initialiser || !declaration_specifier(declaration, "extern");
    /* A sampler becomes a number, and no linker sees its name. */
    bool is_private =
        is_type || declaration_specifier(declaration, "static") ||
        (!declaration->is_function && declaration_specifier(declaration, "sampler_t"));
    for (size_t i = 0; i < declarators->len; i++)
        declare(declaration, declarators->pdata[i], is_type || defines, is_private);
}

static void read_declaration(Outline *outline, Declaration *declaration, const Token *end)
{
    g_autoptr(GPtrArray) declarators = g_ptr_array_new();
    bool has_initialiser = false;
    bool is_in_initialiser = false;
    Token *token = declaration->tokens;
    for (; token + 1 < end && !token_is(token, ";"); token++) {
        if (is_one_of(token, "=,")) {
            is_in_initialiser = token_is(token, "=");
            has_initialiser |= is_in_initialiser;
        } else if (starts_type(token)) {
            token = read_type(outline, token, end, declaration);
        } else if (depth_change(token) > 0) {
            declaration->has_body = token_is(token, "{") && !is_in_initialiser;
            token = closing(token, end);
        } else if (token->name && !is_in_initialiser && !is_attribute(token)) {
            const Token *next = after_attributes(token + 1, end);
            if (next < end && is_one_of(next, ";,=[(")) {
                g_ptr_array_add(declarators, token);
                declaration->is_function |= token_is(next, "(");
            }
        }
        if (declaration->has_body || token + 1 == end)
            break;
    }
    declaration->n_tokens = token + 1 - declaration->tokens;
    declare_declarators(declaration, declarators, has_initialiser);
}

static void index_declarers(Outline *outline)
{
    FOR_EACH (declaration, outline, declarations) {
        FOR_EACH (declared, declaration, names) {
            if (!outline_declarers(outline, declared->name))
                g_hash_table_insert(outline->declarers, (char *)declared->name, g_ptr_array_new());
            g_ptr_array_add(g_hash_table_lookup(outline->declarers, declared->name), declaration);
        }
    }
}

static bool names_only_functions(const Outline *outline, const char *name)
{
    const GPtrArray *declarers = outline_declarers(outline, name);
    for (size_t i = 0; declarers && i < declarers->len; i++) {
        const Declaration *declaration = declarers->pdata[i];
        if (!declaration->is_function || declaration->n_names != 1)
            return false;
    }
    return declarers;
}

/* A function can only be called. Any other use of its name is that of a local variable. */
static void separate_namesakes(Outline *outline)
{
    const Token *end = outline->tokens + outline->n_tokens;
    FOR_EACH (token, outline, tokens) {
        if (!token->name || !names_only_functions(outline, token->name))
            continue;
        const Token *next = after_attributes(token + 1, end);
        while (next < end && token_is(next, ")"))
            next++;
        if (next < end && !is_one_of(next, "(<"))
            token->name = NULL;
    }
}

Outline *outline_new(GBytes *text)
{
    Outline *outline = g_new(Outline, 1);
    *outline = (Outline){g_bytes_ref(text), g_string_chunk_new(4096),
                         .declarers = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
                                                            (GDestroyNotify)g_ptr_array_unref)};
    g_autofree char *string = g_strndup(g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    read_tokens(outline, string ? string : "");
    separate_names(outline);
    for (size_t i = 0; i < outline->n_tokens; i += list_last(outline, declarations)->n_tokens) {
        list_add(outline, declarations)->tokens = &outline->tokens[i];
        read_declaration(outline, list_last(outline, declarations),
                         outline->tokens + outline->n_tokens);
    }
    index_declarers(outline);
    separate_namesakes(outline);
    return outline;
}

void outline_free(Outline *outline)
{
    if (!outline)
        return;
    g_hash_table_unref(outline->declarers);
    FOR_EACH (declaration, outline, declarations)
        g_free(declaration->names);
    g_free(outline->declarations);
    g_free(outline->tokens);
    g_string_chunk_free(outline->strings);
    g_bytes_unref(outline->text);
    g_free(outline);
}

GBytes *outline_write(const Outline *outline)
{
    size_t size = 0;
    const char *before = g_bytes_get_data(outline->text, &size);
    GString *text = g_string_sized_new(size);
    size_t copied = 0;
    FOR_EACH (token, outline, tokens) {
        if (!token->edit)
            continue;
        g_string_append_len(text, before + copied, (gssize)(token->offset - copied));
        g_string_append(text, token->edit);
        copied = token->offset + strlen(token->text);
    }
    g_string_append_len(text, before + copied, (gssize)(size - copied));
    return g_string_free_to_bytes(text);
}

Declaration *outline_find(const Outline *outline, size_t offset, Token **token)
{
    Declaration *found = NULL;
    FOR_EACH (declaration, outline, declarations)
        if (declaration->tokens->offset <= offset)
            found = declaration;
    for (size_t i = 0; found && i < found->n_tokens && found->tokens[i].offset <= offset; i++)
        *token = &found->tokens[i];
    return found;
}

const GPtrArray *outline_declarers(const Outline *outline, const char *name)
{
    return g_hash_table_lookup(outline->declarers, name);
}

void outline_reach(const Outline *outline, const char *name, GHashTable *declarations)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (char *)name);
    while (pending->len) {
        const GPtrArray *declarers =
            outline_declarers(outline, g_ptr_array_steal_index(pending, pending->len - 1));
        for (size_t i = 0; declarers && i < declarers->len; i++) {
            Declaration *declaration = declarers->pdata[i];
            if (!g_hash_table_add(declarations, declaration))
                continue;
            FOR_EACH (token, declaration, tokens)
                if (token->name)
                    g_ptr_array_add(pending, (char *)token->name);
        }
    }
}

void token_prefix(Outline *outline, Token *token, const char *words)
{
    g_autofree char *both = g_strconcat(words, " ", token->text, NULL);
    token->edit = g_string_chunk_insert(outline->strings, both);
}

void declaration_remove(Declaration *declaration)
{
    FOR_EACH (token, declaration, tokens)
        token->edit = "";
}

bool declaration_is_removed(const Declaration *declaration)
{
    return g_strcmp0(list_last(declaration, tokens)->edit, "") == 0;
}
