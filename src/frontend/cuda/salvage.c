#include "frontend/cuda/salvage.h"

#include "frontend/parse.h"

#define MOST_ERRORS_SHOWN 5

/* clang's words for what is valid CUDA that oclude cannot run, and oclude's own. */
static const struct {
    const char *pattern;
    const char *words;
} unsupported[] = {
    {"^(?:call to |no matching .*)?'(.*?)(?:<.*>)?' is unavailable: (.*)",
     "'\\1' is not supported: \\2"},
    {"^call to unavailable (?:member )?function ('.*'): (.*)", "\\1 is not supported: \\2"},
    {"__global__ function ('.*') in __(?:global|device)__ function|^call to global function|"
     "^device-side kernel call",
     "launching a kernel from the device is not supported"},
    {"' in asm$|^invalid operand in inline asm", "inline PTX is not supported"},
};

void losses_clear(Losses *losses)
{
    FOR_EACH (loss, losses, losses) {
        g_free(loss->name);
        g_free(loss->place.file);
        g_error_free(loss->cause);
    }
    g_free(losses->losses);
}

static void empty_body(Preprocessed *source, const Entity *function)
{
    preprocessed_blank(source, word_end(function->body), function->last->offset);
}

/* The templates of kernels, and the templates that mention one of those, and so on. */
static GHashTable *find_launching_templates(const Entities *entities)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 0; i < entities->entities->len; i++) {
            const Entity *entity = entities->entities->pdata[i];
            if (entity->is_template && entity->name &&
                (entity->is_kernel || entity_mentions(entity, names)))
                has_grown |= g_hash_table_add(names, (char *)entity->name->text);
        }
    }
    return names;
}

void salvage_drop_host_code(Preprocessed *source, bool keeps_launchers)
{
    g_autoptr(Entities) entities = entities_read(source);
    g_autoptr(GHashTable) launching = find_launching_templates(entities);
    for (size_t i = 0; i < entities->entities->len; i++) {
        const Entity *entity = entities->entities->pdata[i];
        if (entity->body && entity_is_for_host(entity) &&
            !(keeps_launchers && entity_mentions(entity, launching)))
            empty_body(source, entity);
    }
}

typedef struct {
    Preprocessed *source;
    const Entities *entities;
    const Parse *parse;
    Losses *losses;
    GHashTable *blamed;    /* Entity or Region -> 1 + the number of its Loss */
    GHashTable *launching; /* names */
    GPtrArray *instances;  /* of those, that emptied functions had asked for */
} Round;

static GError *describe(const ParseError *found)
{
    GError *error = NULL;
    for (size_t i = 0; !error && i < G_N_ELEMENTS(unsupported); i++) {
        g_autoptr(GRegex) pattern = g_regex_new(unsupported[i].pattern, G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(pattern, found->message, 0, &match))
            continue;
        g_autofree char *words = g_match_info_expand_references(match, unsupported[i].words, NULL);
        error_set(&error, STATUS_UNSUPPORTED, found->file, found->line, "%s:%d: %s", found->file,
                  found->line, words);
    }
    if (!error)
        error_set(&error, STATUS_COMPILE_ERROR, found->file, found->line, "%s:%d: error: %s",
                  found->file, found->line, found->message);
    return error;
}

/* An error about a name that an earlier round has removed only follows from that one's. */
static GError *root_cause(const Losses *losses, const ParseError *found)
{
    FOR_EACH (loss, losses, losses) {
        g_autofree char *quoted = g_strdup_printf("'%s'", loss->name);
        if (!loss->is_for_host && strstr(found->message, quoted) &&
            g_regex_match_simple("undeclared|unknown type|no (type|member|template) named",
                                 found->message, G_REGEX_RAW, 0))
            return g_error_copy(loss->cause);
    }
    return describe(found);
}

/* Takes the cause. */
static void add_loss(Round *round, const void *culprit, const Entity *entity, GError *cause)
{
    Loss *loss = list_add(round->losses, losses);
    *loss = (Loss){g_strconcat(entity && entity->is_kernel ? entity->scope : "",
                               entity && entity->name ? entity->name->text : "", NULL),
                   entity ? entity_place(entity, round->source) : (SourceLine){0},
                   entity && entity->is_kernel && entity->body,
                   entity && entity_is_for_host(entity), cause};
    g_hash_table_insert(round->blamed, (void *)culprit, GSIZE_TO_POINTER(round->losses->n_losses));
}

static void remove_entity(Round *round, const Entity *entity, GError *cause);

/* Whether the word is the `f` of `n::f`, where the namespace n has an `f` and is not this one's. */
static bool names_a_namesake(const Entities *entities, const Word *word, const Entity *entity)
{
    if (word < entities->words + 2 || !word_is(word - 1, "::"))
        return false;
    g_autofree char *space = g_strconcat(word[-2].text, "::", NULL);
    for (size_t i = 0; !strstr(entity->scope, space) && i < entities->entities->len; i++) {
        const Entity *other = entities->entities->pdata[i];
        if (other->name && word_is(other->name, word->text) &&
            g_str_has_suffix(other->scope, space))
            return true;
    }
    return false;
}

static bool may_use(const Entities *entities, const Entity *user, const Entity *used)
{
    for (const Word *word = user->first; word <= user->last; word++) {
        bool declares_namesake = word == user->name && !g_str_equal(user->scope, used->scope);
        if (word_is(word, used->name->text) && !declares_namesake &&
            !names_a_namesake(entities, word, used))
            return true;
    }
    return false;
}

/* Without one overload or specialisation, a call would take another. An operator has no name to go
 * by, so every kernel might use it. */
static void remove_users(Round *round, const Entity *removed, const GError *cause)
{
    bool is_operator = g_str_equal(removed->name->text, "operator");
    for (size_t i = 0; i < round->entities->entities->len; i++) {
        const Entity *user = round->entities->entities->pdata[i];
        if (user->is_function && !entity_is_for_host(user) &&
            (is_operator ? user->is_kernel : may_use(round->entities, user, removed)))
            remove_entity(round, user, g_error_copy(cause));
    }
}

/* Takes the cause. */
static void remove_entity(Round *round, const Entity *entity, GError *cause)
{
    /* Any other member can change the layout of its class, or which constructor runs. */
    while (entity->owner && !entity_is_for_host(entity))
        entity = entity->owner;
    if (g_hash_table_contains(round->blamed, entity)) {
        g_error_free(cause);
        return;
    }
    add_loss(round, entity, entity, cause);
    preprocessed_blank(round->source, entity->first->offset, word_end(entity->last));
    if (entity->name && !entity->is_kernel && !entity_is_for_host(entity) &&
        (entity->is_function || entity->is_template))
        remove_users(round, entity, cause);
}

static void blame_entity(Round *round, const Entity *entity, size_t offset, GError *cause)
{
    if (!entity_is_for_host(entity) || !entity->body || offset <= entity->body->offset) {
        remove_entity(round, entity, cause);
        return;
    }
    add_loss(round, entity, entity, cause);
    parse_list_instances(round->parse, entity->body->offset, entity->last->offset, round->launching,
                         round->instances);
    empty_body(round->source, entity);
}

static void add_error(Loss *loss, const ParseError *found)
{
    size_t count = 1;
    for (const char *at = loss->cause->message; (at = strchr(at, '\n')); at++)
        count++;
    g_autoptr(GError) next = describe(found);
    if (count < MOST_ERRORS_SHOWN && status_of(next) == status_of(loss->cause) &&
        !strstr(loss->cause->message, next->message))
        error_append(&loss->cause, "\n%s", next->message);
}

/* An error in a system header belongs to the user's code that has instantiated it, if any. */
static void blame(Round *round, const ParseError *found)
{
    ParseError placed = *found;
    FOR_EACH (note, found, instantiations)
        if (preprocessed_region(round->source, placed.offset)->owner != REGION_USER)
            placed = (ParseError){found->message, note->file, note->line, note->offset};
    const Region *region = preprocessed_region(round->source, placed.offset);
    const Entity *entity =
        region->owner == REGION_USER ? entities_find(round->entities, placed.offset) : NULL;
    size_t known = GPOINTER_TO_SIZE(
        g_hash_table_lookup(round->blamed, entity ? (const void *)entity : (const void *)region));
    if (known) {
        add_error(&round->losses->losses[known - 1], &placed);
    } else if (entity) {
        blame_entity(round, entity, placed.offset, root_cause(round->losses, &placed));
    } else if (region->owner == REGION_SYSTEM) {
        add_loss(round, region, NULL, describe(&placed));
        preprocessed_blank(round->source, region->start, region->end);
    }
}

bool salvage_drop_errors(Preprocessed *source, GStrv command, Losses *losses)
{
    g_autoptr(GBytes) text = preprocessed_bytes(source);
    g_autoptr(Parse) parse = parse_new(command + 1, text, NULL);
    if (!parse)
        return false;
    g_auto(ParseErrors) found = parse_list_errors(parse);
    g_autoptr(Entities) entities = entities_read(source);
    g_autoptr(GHashTable) blamed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) launching = find_launching_templates(entities);
    g_autoptr(GPtrArray) instances = g_ptr_array_new_with_free_func(g_free);
    Round round = {source, entities, parse, losses, blamed, launching, instances};
    FOR_EACH (each, &found, errors)
        blame(&round, each);
    /* Each stands alone, so that an error in one costs no other. */
    for (size_t i = 0; i < instances->len; i++) {
        g_autofree char *line = g_strdup_printf("auto __oclude_use_%zu = &%s;", source->text->len,
                                                (char *)instances->pdata[i]);
        preprocessed_append(source, line);
    }
    return g_hash_table_size(blamed);
}
