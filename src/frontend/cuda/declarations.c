#include "frontend/cuda/declarations.h"

#include "frontend/mentions.h"

#include <stdlib.h>

/* Deeper nesting is left unread, which only makes the edits coarser. */
#define MOST_DEPTH 64

static bool is_any(const Word *word, const char *const *texts)
{
    return g_strv_contains(texts, word->text);
}
#define IS_ANY(word, ...) is_any(word, (const char *const[]){__VA_ARGS__, NULL})

/* R"x(...)x", from its quote on. */
static const char *raw_string_end(const char *quote)
{
    size_t length = strcspn(quote + 1, "(\n");
    g_autofree char *closer = g_strdup_printf(")%.*s\"", (int)length, quote + 1);
    const char *end = strstr(quote, closer);
    return end ? end + strlen(closer) : quote + 1;
}

static const char *word_after(const char *at)
{
    const char *end = g_str_has_prefix(at, "::") ? at + 2 : token_end(at);
    while (g_ascii_isdigit(*at) && *end == '\'' && g_ascii_isalnum(end[1]))
        end = token_end(end + 1);
    return starts_name(*at) && end[-1] == 'R' && *end == '"' ? raw_string_end(end) : end;
}

static void read_words(Entities *entities, const char *text, const Region *region)
{
    for (const char *at = text + region->start; at < text + region->end;) {
        const char *end = *at == '#' ? at + strcspn(at, "\n") : MAX(word_after(at), at + 1);
        if (*at != '#' && !g_ascii_isspace(*at))
            *list_add(entities, words) =
                (Word){at - text, g_string_chunk_insert_len(entities->strings, at, end - at)};
        at = end;
    }
}

/* The bracket that closes this one. For any other word that word, and at most the last. */
static const Word *closing(const Word *word, const Word *end)
{
    int depth = 0;
    for (; word + 1 < end; word++) {
        depth += IS_ANY(word, "(", "[", "{") - IS_ANY(word, ")", "]", "}");
        if (depth <= 0)
            break;
    }
    return word;
}

/* The same for the angle bracket of a template. One that is not closed is a comparison. */
static const Word *closing_angle(const Word *open, const Word *end)
{
    int depth = 0;
    for (const Word *word = open; word < end && !IS_ANY(word, ";", "{"); word++) {
        depth += word_is(word, "<") - word_is(word, ">");
        if (depth == 0)
            return word;
        word = closing(word, end);
    }
    return open;
}

/* What is known while one declaration is read. */
typedef struct {
    Entity *entity;
    const Word *end;
    const Word *last_name;
    const Word *class_key;
    bool has_initialiser;
    bool has_colon; /* before base classes, or a constructor's initialisers */
} Reading;

static void read_scope(Entities *entities, const Word *word, const Word *end, const Entity *around,
                       int depth);

static const Word *read_attribute(Reading *reading, const Word *keyword)
{
    const Word *close = closing(keyword + 1, reading->end);
    for (const Word *word = keyword; word_is(keyword, "__attribute__") && word < close; word++) {
        reading->entity->is_kernel |= word_is(word, "global");
        reading->entity->is_for_device |= IS_ANY(word, "device", "constant", "shared");
    }
    reading->entity->shapes_users |= word_is(keyword, "decltype");
    return close;
}

/* Up to the parenthesis of its parameters. */
static const Word *read_operator(Reading *reading, const Word *word)
{
    reading->last_name = word;
    for (word++; word + 1 < reading->end && !word_is(word + 1, "(") && !word_is(word + 1, ";");)
        word++;
    return word;
}

/* Each of these returns the last word that it has read. */
static const Word *read_word(Reading *reading, const Word *word)
{
    Entity *entity = reading->entity;
    const Word *end = reading->end;
    if (reading->has_initialiser || word + 1 == end)
        return closing(word, end);
    if (word_is(word + 1, "(") && IS_ANY(word, "__attribute__", "__declspec", "alignas", "decltype",
                                         "noexcept", "throw", "__asm__", "asm", "requires"))
        return read_attribute(reading, word);
    if (word_is(word, "operator"))
        return read_operator(reading, word);
    if (word_is(word, "<"))
        return closing_angle(word, end);

    entity->is_template |= word_is(word, "template");
    entity->shapes_users |= IS_ANY(word, "constexpr", "consteval", "auto", "virtual");
    reading->has_initialiser = word_is(word, "=");
    reading->has_colon |= word_is(word, ":");
    if (IS_ANY(word, "struct", "class", "union", "enum") && !reading->class_key)
        reading->class_key = word;
    if (word_is(word, "(") && !reading->has_colon) {
        entity->is_function = true;
        entity->name = reading->last_name;
    } else if (starts_name(*word->text) && !reading->has_colon && !word_is(word, "final")) {
        reading->last_name = word;
    }
    return closing(word, end);
}

static bool opens_body(const Reading *reading, const Word *brace)
{
    bool initialises_member =
        reading->has_colon && (starts_name(*brace[-1].text) || word_is(brace - 1, ">"));
    return reading->entity->is_function && !reading->has_initialiser && !initialises_member;
}

static const Word *read_entity(Entities *entities, Entity *entity, const Word *end, int depth)
{
    Reading reading = {entity, end};
    const Word *word = entity->first;
    for (; !word_is(word, ";"); word++) {
        if (word_is(word, "{") && word > entity->first && opens_body(&reading, word)) {
            entity->body = word;
            return closing(word, end);
        }
        if (word_is(word, "{") && reading.class_key && !entity->is_function &&
            !reading.has_initialiser && !word_is(reading.class_key, "enum")) {
            entity->name = entity->name ? entity->name : reading.last_name;
            read_scope(entities, word + 1, closing(word, end),
                       &(Entity){.scope = entity->scope, .owner = entity}, depth + 1);
        }
        word = read_word(&reading, word);
        if (word + 1 >= end)
            break;
    }
    entity->name = entity->name ? entity->name : reading.last_name;
    return MIN(word, end - 1);
}

/* The brace of `namespace a::b {` or `extern "C" {`, or NULL. Adds the names to `scope`. */
static const Word *opening_of_scope(const Word *word, const Word *end, GString *scope)
{
    if (word + 2 < end && word_is(word, "extern") && *word[1].text == '"' && word_is(word + 2, "{"))
        return word + 2;
    word += word_is(word, "inline");
    if (word == end || !word_is(word, "namespace"))
        return NULL;
    for (word++; word < end && !IS_ANY(word, "{", "=", ";"); word = closing(word, end) + 1)
        if (starts_name(*word->text) && !word_is(word, "__attribute__"))
            g_string_append_printf(scope, "%s::", word->text);
    return word < end && word_is(word, "{") ? word : NULL;
}

/* `around` has what the entities in it share: their scope and their owner. */
static void read_scope(Entities *entities, const Word *word, const Word *end, const Entity *around,
                       int depth)
{
    for (; word < end && depth < MOST_DEPTH; word++) {
        g_autoptr(GString) scope = g_string_new(around->scope);
        const Word *brace = opening_of_scope(word, end, scope);
        if (brace) {
            word = closing(brace, end);
            read_scope(entities, brace + 1, word,
                       &(Entity){.scope = g_string_chunk_insert(entities->strings, scope->str)},
                       depth + 1);
        } else if (!IS_ANY(word, ";", ":", "public", "private", "protected")) {
            Entity *entity = g_new(Entity, 1);
            *entity = (Entity){word, .scope = around->scope, .owner = around->owner};
            g_ptr_array_add(entities->entities, entity);
            word = entity->last = read_entity(entities, entity, end, depth);
        }
    }
}

Entities *entities_read(const Preprocessed *source)
{
    Entities *entities = g_new(Entities, 1);
    *entities =
        (Entities){g_string_chunk_new(4096), .entities = g_ptr_array_new_with_free_func(g_free)};
    FOR_EACH (region, source, regions)
        if (region->owner == REGION_USER)
            read_words(entities, source->text->str, region);
    if (entities->words)
        read_scope(entities, entities->words, entities->words + entities->n_words,
                   &(Entity){.scope = ""}, 0);
    return entities;
}

void entities_free(Entities *entities)
{
    if (!entities)
        return;
    g_ptr_array_unref(entities->entities);
    g_free(entities->words);
    g_string_chunk_free(entities->strings);
    g_free(entities);
}

Entity *entities_find(const Entities *entities, size_t offset)
{
    for (size_t i = entities->entities->len; i-- > 0;) {
        Entity *entity = entities->entities->pdata[i];
        if (entity->first->offset <= offset && offset <= word_end(entity->last))
            return entity;
    }
    return NULL;
}

bool entity_mentions(const Entity *entity, GHashTable *names)
{
    for (const Word *word = entity->first; word <= entity->last; word++)
        if (g_hash_table_contains(names, word->text))
            return true;
    return false;
}

/* A declarator's name is outside of brackets and initialisers, and one of a few words follows it.
 */
static bool declares_among(const Word *word, const Word *end, GHashTable *names)
{
    bool is_enum = false;
    for (bool is_initialiser = false; word + 1 < end; word = closing(word, end) + 1) {
        is_enum |= word_is(word, "enum");
        is_initialiser = word_is(word, "=") || (is_initialiser && !word_is(word, ","));
        if (word_is(word, "<") && !is_initialiser)
            word = closing_angle(word, end);
        if (is_enum && word_is(word, "{") &&
            declares_among(word + 1, closing(word, end) + 1, names))
            return true;
        if (!is_initialiser && word + 1 < end && g_hash_table_contains(names, word->text) &&
            starts_name(*word->text) && !IS_ANY(word, "struct", "union", "enum") &&
            IS_ANY(word + 1, ",", ";", "=", "[", "{", "}", ":"))
            return true;
    }
    return false;
}

bool entity_declares(const Entity *entity, GHashTable *names)
{
    return (entity->name && g_hash_table_contains(names, entity->name->text)) ||
           (!entity->is_function && declares_among(entity->first, entity->last + 1, names));
}

SourceLine entity_place(const Entity *entity, const Preprocessed *source)
{
    const char *text = source->text->str;
    int lines = 0;
    for (size_t at = (entity->name ? entity->name : entity->first)->offset; at-- > 0;) {
        lines += text[at] == '\n';
        if ((at > 0 && text[at - 1] != '\n') || !g_str_has_prefix(text + at, "# "))
            continue;
        char *quote = NULL;
        int first = (int)strtol(text + at + 2, &quote, 10);
        g_autofree char *file = g_strndup(quote + 2, token_end(quote + 1) - quote - 3);
        return (SourceLine){g_strcompress(file), first + lines - 1};
    }
    return (SourceLine){0};
}
