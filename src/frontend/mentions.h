/* The names that a source, its headers and its -D options mention, and how. The text is read as it
 * stands, with both sides of each #if. */
#pragma once

#include "base/status.h"

typedef enum {
    MENTION_USED = 1 << 0,
    MENTION_CALLED = 1 << 1,  /* a parenthesis follows it */
    MENTION_TESTED = 1 << 2,  /* by a conditional, perhaps through other macros */
    MENTION_DEFINED = 1 << 3, /* by #define or -D */
    MENTION_GIVEN = 1 << 4,   /* by -D */
} MentionKind;

typedef struct {
    char *name;
    unsigned kinds;
    GString *bodies; /* of all its definitions; NULL without any */
} Mention;

typedef struct {
    GPtrArray *in_order; /* Mention */
    GHashTable *by_name;
    GString *conditions;
    bool tests_pasted_name; /* a condition can test a name that ## makes */
    bool embeds;            /* there is an #embed */
} Mentions;

Mentions *mentions_new(void);
void mentions_free(Mentions *mentions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mentions, mentions_free)

void mentions_add_text(Mentions *mentions, GBytes *text);
/* NAME or NAME=VALUE */
void mentions_add_definition(Mentions *mentions, const char *definition);
/* After all text is in: marks what the conditions test. */
void mentions_finish(Mentions *mentions);

/* Whether a name that matches a pattern is mentioned in any of these ways. */
bool mentions_have(const Mentions *mentions, unsigned kinds, const char *const *patterns);

bool starts_name(char c);
/* Past the name, number or literal that starts here. Of operators, only -> and -- are kept whole.
 */
const char *token_end(const char *at);
/* The next identifier of a text without comments, or NULL; `at` moves past it. */
char *name_next(const char **at);
/* The patterns end in NULL, and may have * and ?. */
bool name_matches(const char *name, const char *const *patterns);
