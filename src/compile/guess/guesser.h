/* The guesses so far, and what clang makes of the source with them. */
#pragma once

#include "compile/compiler.h"

typedef struct {
    char *name;
    GPtrArray *options; /* each would supply the name; the likeliest comes first */
    size_t chosen;
} Guess;

typedef struct {
    const Compiler *compiler;
    bool looks_around; /* in other files than the source's own */
    Guess *guesses;
    size_t n_guesses;
    GPtrArray *folders;
    GPtrArray *preludes;
    GHashTable *considered; /* names */
    const char *host;       /* its text; empty unless it looks around */
    Diagnostics errors;     /* with the guesses as they stand */
    unsigned trials;
} Guesser;

/* It only looks around if it gets the host's text, which it borrows. */
Guesser guesser_new(const Compiler *compiler, const char *host);
void guesser_clear(Guesser *guesser);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Guesser, guesser_clear)

/* For a change that may not help. The copy has no errors until it is tried. */
Guesser guesser_copy(const Guesser *guesser);
/* The guesser becomes the copy if `is_better`. Either way, the copy's trials are spent. */
bool guesser_adopt(Guesser *guesser, Guesser *copy, bool is_better);

/* False for what the user has defined, and for a name that it was asked about before. */
bool guesser_consider(Guesser *guesser, const char *name);
/* Takes the options, and is false if there are none. */
bool guesser_add(Guesser *guesser, const char *name, GPtrArray *options);
/* Drops the guesses that had a choice of values. Flags stay. */
void guesser_forget_values(Guesser *guesser);
GPtrArray *guesser_options(const Guesser *guesser);

/* Both are false once the trials or half of the time limit are used up. The second tries another
 * text in the source's place.
 */
bool guesser_try(Guesser *guesser);
bool guesser_try_text(Guesser *guesser, GBytes *source, Diagnostics *errors);

char *guesser_source(const Guesser *guesser);
/* The source, and then its headers and preludes. */
char *guesser_all_text(const Guesser *guesser);
/* The file that has the error, without comments, and where in it the error's line starts. */
char *guesser_code_at(const Guesser *guesser, const Diagnostic *error, size_t *offset);
