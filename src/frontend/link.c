#include "frontend/link.h"

#include "frontend/outline.h"

typedef struct {
    Outline **files;
    size_t n_files;
    GHashTable *spellings; /* of every token, and the new names */
    GHashTable *meanings;  /* a name and a digest of what it means -> its spelling */
    GHashTable *claimed;   /* the names that one meaning has kept */
} Link;

/* Pragmas that last until the end of their file, and what ends them sooner. */
static const struct {
    const char *pragma;
    const char *end;
} lasting_pragmas[] = {
    {"#pragma OPENCL FP_CONTRACT", "#pragma OPENCL FP_CONTRACT DEFAULT\n"},
    {"#pragma STDC FP_CONTRACT", "#pragma STDC FP_CONTRACT DEFAULT\n"},
    {"#pragma pack", "#pragma pack()\n"},
};

static bool has_text(const Outline *file, const char *text)
{
    return g_strstr_len(g_bytes_get_data(file->text, NULL), (gssize)g_bytes_get_size(file->text),
                        text);
}

static const Declared *declared_as(const Declaration *declaration, const char *name)
{
    const Declared *declared = declaration->names;
    while (!g_str_equal(declared->name, name))
        declared++;
    return declared;
}

static bool defines(const Outline *file, const char *name)
{
    const GPtrArray *declarers = outline_declarers(file, name);
    for (size_t i = 0; declarers && i < declarers->len; i++)
        if (declared_as(declarers->pdata[i], name)->is_definition)
            return true;
    return false;
}

/* By C99 6.7.4, a function that is only ever declared inline is its file's own. Drivers let other
 * files call it all the same, if they have no definition. */
static bool is_private(const Link *link, const Outline *file, const char *name)
{
    const GPtrArray *declarers = outline_declarers(file, name);
    bool is_inline = declarers;
    for (size_t i = 0; declarers && i < declarers->len; i++) {
        const Declaration *declaration = declarers->pdata[i];
        if (declared_as(declaration, name)->is_private)
            return true;
        is_inline = is_inline && declaration_specifier(declaration, "inline") &&
                    !declaration_specifier(declaration, "extern") &&
                    !declaration_specifier(declaration, "kernel");
    }
    FOR_EACH (other, link, files)
        if (is_inline && *other != file && defines(*other, name))
            return true;
    return false;
}

/* Names that must keep their meaning: those of external linkage, and the built-ins in use. */
static void claim_public_names(const Link *link, const Outline *file)
{
    FOR_EACH (declaration, file, declarations) {
        FOR_EACH (declared, declaration, names)
            if (!is_private(link, file, declared->name))
                g_hash_table_add(link->claimed, (char *)declared->name);
        for (const Token *token = declaration->tokens; token < list_last(declaration, tokens);
             token++)
            if (token->name && token_is(token + 1, "(") && !outline_declarers(file, token->name))
                g_hash_table_add(link->claimed, (char *)token->name);
    }
}

/* A variable that can change exists once per file, even if both spell it alike. */
static bool has_state(const Declaration *declaration)
{
    if (!declaration->is_function)
        return declaration_specifier(declaration, "static") &&
               (declaration_specifier(declaration, "*") ||
                !(declaration_specifier(declaration, "const") ||
                  declaration_specifier(declaration, "constant")));
    bool is_in_body = false;
    FOR_EACH (token, declaration, tokens) {
        is_in_body |= token_is(token, "{");
        if (is_in_body && token_is(token, "static"))
            return true;
    }
    return false;
}

static char *spelt_out(const Declaration *declaration)
{
    GString *text = g_string_new(NULL);
    FOR_EACH (token, declaration, tokens)
        g_string_append_printf(text, "%s ", token->edit ? token->edit : token->text);
    return g_string_free(text, false);
}

static bool defines_any(const Declaration *declaration)
{
    FOR_EACH (declared, declaration, names)
        if (declared->is_definition)
            return true;
    return false;
}

/* Equal in two files only if the name's definition is, and all that this depends on. */
static char *meaning_of(const Link *link, size_t index, const char *name, bool contracts_alike)
{
    const Outline *file = link->files[index];
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    outline_reach(file, name, reached);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    bool is_unique = false;
    FOR_EACH (declaration, file, declarations) {
        if (!g_hash_table_contains(reached, declaration) || !defines_any(declaration))
            continue;
        is_unique |= has_state(declaration) || (declaration->has_body && !contracts_alike);
        FOR_EACH (token, declaration, tokens)
            g_checksum_update(digest, (const guchar *)token->text, (gssize)strlen(token->text) + 1);
    }
    return is_unique ? g_strdup_printf("%s %zu", name, index)
                     : g_strdup_printf("%s %s", name, g_checksum_get_string(digest));
}

static const char *new_spelling(const Link *link, Outline *file, const char *old)
{
    for (unsigned number = 2;; number++) {
        g_autofree char *spelling = g_strdup_printf("%s_%u", old, number);
        if (!g_hash_table_contains(link->spellings, spelling)) {
            char *kept = g_string_chunk_insert(file->strings, spelling);
            g_hash_table_add(link->spellings, kept);
            return kept;
        }
    }
}

static bool is_declared_elsewhere(const Link *link, const Outline *file, const char *name)
{
    FOR_EACH (other, link, files)
        if (*other != file && outline_declarers(*other, name))
            return true;
    return false;
}

/* The file's private names -> their spellings in the joined text. */
static GHashTable *choose_spellings(const Link *link, size_t index)
{
    Outline *file = link->files[index];
    bool contracts_alike = !has_text(file, "FP_CONTRACT");
    GHashTable *chosen = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (token, file, tokens) {
        const char *name = token->name;
        if (!name || g_hash_table_contains(chosen, name) || !is_private(link, file, name))
            continue;
        const char *spelling = token->text;
        if (g_hash_table_contains(link->claimed, name) || is_declared_elsewhere(link, file, name)) {
            char *meaning = meaning_of(link, index, name, contracts_alike);
            if (g_hash_table_contains(link->meanings, meaning))
                spelling = g_hash_table_lookup(link->meanings, meaning);
            else if (!g_hash_table_add(link->claimed, (char *)name))
                spelling = new_spelling(link, file, token->text);
            g_hash_table_insert(link->meanings, meaning, (char *)spelling);
        }
        g_hash_table_insert(chosen, (char *)name, (char *)spelling);
    }
    return chosen;
}

/* Results name a kernel's arguments, so one that hides a private name keeps its spelling. */
static bool is_kernel_argument(const Declaration *declaration, const char *name)
{
    if (!declaration->has_body || !declaration_specifier(declaration, "kernel"))
        return false;
    for (const Token *token = declaration->tokens + 1;
         token < list_last(declaration, tokens) && !token_is(token, "{"); token++)
        if (g_strcmp0(token->name, name) == 0 && (token[-1].name || token_is(token - 1, "*")) &&
            (token_is(token + 1, ",") || token_is(token + 1, ")")))
            return true;
    return false;
}

static void rename_private(const Link *link, size_t index)
{
    g_autoptr(GHashTable) chosen = choose_spellings(link, index);
    FOR_EACH (declaration, link->files[index], declarations) {
        FOR_EACH (token, declaration, tokens) {
            const char *spelling = token->name ? g_hash_table_lookup(chosen, token->name) : NULL;
            if (spelling && !token_is(token, spelling) &&
                !is_kernel_argument(declaration, token->name))
                token->edit = spelling;
        }
    }
}

/* A shared header declares functions that this file never calls, perhaps with types that mean
 * something else here. */
static void remove_unused_prototypes(Outline *file)
{
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) prototypes = g_ptr_array_new();
    FOR_EACH (declaration, file, declarations) {
        if (declaration->is_function && declaration->n_names == 1 && !defines_any(declaration)) {
            g_ptr_array_add(prototypes, declaration);
            continue;
        }
        FOR_EACH (token, declaration, tokens)
            if (token->name)
                g_hash_table_add(used, (char *)token->name);
    }
    for (size_t i = 0; i < prototypes->len; i++) {
        Declaration *prototype = prototypes->pdata[i];
        if (!g_hash_table_contains(used, prototype->names->name))
            declaration_remove(prototype);
    }
}

/* `earlier` maps the text of each definition to the first file that has it. */
static void remove_repeated(Outline *file, GHashTable *earlier)
{
    FOR_EACH (declaration, file, declarations) {
        if (!defines_any(declaration))
            continue;
        g_autofree char *text = spelt_out(declaration);
        const Outline *first = g_hash_table_lookup(earlier, text);
        if (!first)
            g_hash_table_insert(earlier, g_steal_pointer(&text), file);
        else if (first != file)
            declaration_remove(declaration);
    }
}

static void append_file(GString *joined, const Outline *file)
{
    g_autoptr(GBytes) text = outline_write(file);
    g_string_append_len(joined, g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text));
    for (size_t i = 0; i < G_N_ELEMENTS(lasting_pragmas); i++)
        if (has_text(file, lasting_pragmas[i].pragma))
            g_string_append(joined, lasting_pragmas[i].end);
}

GBytes *link_texts(const GPtrArray *texts)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)outline_free);
    for (size_t i = 0; i < texts->len; i++)
        g_ptr_array_add(files, outline_new(texts->pdata[i]));
    g_autoptr(GHashTable) spellings = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) meanings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) claimed = g_hash_table_new(g_str_hash, g_str_equal);
    const Link link = {(Outline **)files->pdata, files->len, spellings, meanings, claimed};
    FOR_EACH (file, &link, files) {
        claim_public_names(&link, *file);
        FOR_EACH (token, *file, tokens)
            g_hash_table_add(spellings, (char *)token->text);
    }

    g_autoptr(GHashTable) earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GString *joined = g_string_new(NULL);
    for (size_t i = 0; i < link.n_files; i++) {
        rename_private(&link, i);
        remove_unused_prototypes(link.files[i]);
        remove_repeated(link.files[i], earlier);
        append_file(joined, link.files[i]);
    }
    return g_string_free_to_bytes(joined);
}
