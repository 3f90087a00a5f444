/* Preprocessed source as tokens and top-level declarations, to be edited without moving a line.
 *
 * It is read by its brackets and not by libclang, whose tree has holes where the source has errors.
 */
#pragma once

#include "base/list.h"
#include "base/status.h"

typedef struct {
    size_t offset;
    const char *text;
    /* "x" for an identifier or a keyword, and "struct x" for any tag. NULL for what cannot refer to
     * a declaration at file scope, such as a member. */
    const char *name;
    const char *edit; /* takes the place of the text, unless NULL */
} Token;

typedef struct {
    const char *name;
    bool is_definition;
    bool is_private; /* no other file can refer to it */
} Declared;

typedef struct {
    Token *tokens; /* borrowed from the outline */
    size_t n_tokens;
    Declared *names;
    size_t n_names;
    bool is_function;
    bool has_body;
} Declaration;

typedef struct {
    GBytes *text;
    GStringChunk *strings;
    Token *tokens;
    size_t n_tokens;
    Declaration *declarations;
    size_t n_declarations;
    GHashTable *declarers; /* name -> GPtrArray of Declaration */
} Outline;

Outline *outline_new(GBytes *text);
void outline_free(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)

/* The text with the edits made. */
GBytes *outline_write(const Outline *outline);

/* The declaration and the token that start last, up to this offset; NULL before the first. */
Declaration *outline_find(const Outline *outline, size_t offset, Token **token);
/* Those that declare the name; borrowed, and NULL without any. */
const GPtrArray *outline_declarers(const Outline *outline, const char *name);
/* Adds to the set what declares the name, and all that this depends on in turn. */
void outline_reach(const Outline *outline, const char *name, GHashTable *declarations);

bool token_is(const Token *token, const char *text);
/* Also in its spellings with underscores, such as __kernel and __inline__. */
bool token_is_keyword(const Token *token, const char *keyword);
void token_prefix(Outline *outline, Token *token, const char *words);

/* The keyword where it stands outside any bracket and initialiser, or NULL. */
Token *declaration_specifier(const Declaration *declaration, const char *keyword);
void declaration_remove(Declaration *declaration);
bool declaration_is_removed(const Declaration *declaration);
