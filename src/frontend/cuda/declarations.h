/* The declarations in the user's part of a C++ source: those of namespaces, and the members of
 * classes. They are read by their brackets, since libclang's tree has holes where there are errors.
 */
#pragma once

#include "frontend/cuda/preprocess.h"

typedef struct {
    size_t offset;
    const char *text;
} Word;

typedef struct Entity Entity;

struct Entity {
    const Word *first;
    const Word *last;
    const Word *body;  /* a function's opening brace; else NULL */
    const Word *name;  /* may be NULL */
    const char *scope; /* such as "ops::" */
    Entity *owner;     /* the class of a member */
    bool is_function;
    bool is_kernel;
    bool is_for_device;
    bool is_template;
    bool shapes_users; /* its body can decide a type or a constant, or it is virtual */
};

typedef struct {
    GStringChunk *strings;
    Word *words;
    size_t n_words;
    GPtrArray *entities; /* a class comes before its members */
} Entities;

Entities *entities_read(const Preprocessed *source);
void entities_free(Entities *entities);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entities, entities_free)

/* The innermost one at that place, or NULL. */
Entity *entities_find(const Entities *entities, size_t offset);
/* Whether it has one of the set's names in it. */
bool entity_mentions(const Entity *entity, GHashTable *names);
/* Whether it declares one of them, as in `int a, b;` or `enum { A, B };`. */
bool entity_declares(const Entity *entity, GHashTable *names);
/* The place of its name, from the line markers. */
SourceLine entity_place(const Entity *entity, const Preprocessed *source);

static inline bool word_is(const Word *word, const char *text)
{
    return g_str_equal(word->text, text);
}

static inline size_t word_end(const Word *word)
{
    return word->offset + strlen(word->text);
}

static inline bool entity_is_for_host(const Entity *entity)
{
    return entity->is_function && !entity->is_kernel && !entity->is_for_device &&
           !entity->shapes_users;
}
