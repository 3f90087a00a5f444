#include "tune/space.h"

#include "model/number.h"

/* Restrictions cut most spaces down early; this bounds those that they do not. */
#define MAX_VISITS 50000000

typedef struct {
    SearchSpace *space;
    const char *names[MAX_PARAMETERS];
    uint16_t choices[MAX_PARAMETERS];
    GPtrArray *restrictions;
    size_t *depths; /* per restriction: the last parameter that it needs */
    json_t *bound;
    size_t visits;
} Walk;

char *space_value_text(const json_t *value)
{
    if (!json_is_real(value))
        return json_is_string(value)
                   ? g_strdup(json_string_value(value))
                   : g_strdup_printf("%" JSON_INTEGER_FORMAT,
                                     json_is_true(value) ? 1 : json_integer_value(value));
    GString *text = g_string_new(NULL);
    number_append(text, &(Type){.kind = TYPE_FLOAT, .size = sizeof(double)},
                  (Number){.real = json_real_value(value)});
    return g_string_free(g_string_append(text, strpbrk(text->str, ".e") ? "" : ".0"), false);
}

static json_t *listed_values(const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    json_t *values = json_array();
    for (char **word = words; *word; word++) {
        g_autoptr(json_t) number = json_loads(g_strstrip(*word), JSON_DECODE_ANY, NULL);
        if (**word)
            json_array_append_new(values,
                                  json_is_number(number) ? json_incref(number) : json_text(*word));
    }
    return values;
}

/* A line break would add lines to the source. */
static bool is_definable(const json_t *value)
{
    const char *text = json_string_value(value);
    return text ? !strpbrk(text, "\r\n") && !g_str_has_suffix(text, "\\")
                : json_is_number(value) || json_is_boolean(value);
}

bool space_check_name(const char *name, GError **error)
{
    return g_regex_match_simple("^\\s*[A-Za-z_][A-Za-z0-9_]*\\s*$", name, G_REGEX_RAW, 0) ||
           fail(error, STATUS_INPUT_ERROR, "'%s' is no name for a macro", name);
}

bool space_add_parameter(json_t *parameters, const char *setting, GError **error)
{
    const char *text = strchr(setting, '=');
    if (!text)
        return fail(error, STATUS_INPUT_ERROR, "'%s' has no values; write NAME=1,2", setting);
    g_autofree char *name = g_strstrip(g_strndup(setting, text++ - setting));
    if (!space_check_name(name, error))
        return false;
    if (json_object_get(parameters, name) || json_object_size(parameters) == MAX_PARAMETERS)
        return fail(error, STATUS_INPUT_ERROR,
                    "%s is given twice, or is past the limit of %d parameters", name,
                    MAX_PARAMETERS);
    bool is_expression = g_regex_match_simple("^\\s*(\\[|range\\(|list\\()", text, G_REGEX_RAW, 0);
    g_autoptr(json_t) values =
        is_expression ? expression_value(text, NULL, error) : listed_values(text);
    if (!values)
        return false;
    if (json_array_size(values) == 0 || json_array_size(values) > MAX_VALUES)
        return fail(error, STATUS_INPUT_ERROR, "%s needs from 1 to %d values", name, MAX_VALUES);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < json_array_size(values); i++) {
        json_t *value = json_array_get(values, i);
        if (!is_definable(value))
            return fail(error, STATUS_INPUT_ERROR,
                        "the values of %s must be numbers, or texts on one line", name);
        if (g_hash_table_add(seen, space_value_text(value)))
            json_array_append(json_put_array(parameters, name), value);
    }
    return true;
}

static bool is_allowed(Walk *walk, size_t depth, bool *allowed, GError **error)
{
    *allowed = true;
    for (size_t i = 0; *allowed && i < walk->restrictions->len; i++) {
        if (walk->depths[i] != depth)
            continue;
        g_autoptr(json_t) value =
            expression_evaluate(walk->restrictions->pdata[i], walk->bound, error);
        if (!value)
            return false;
        *allowed = value_is_true(value);
    }
    return true;
}

static bool walk_from(Walk *walk, size_t depth, GError **error)
{
    SearchSpace *space = walk->space;
    if (depth == space->width) {
        g_array_append_vals(space->choices, walk->choices, space->width);
        return ++space->size <= MAX_CONFIGURATIONS ||
               fail(error, STATUS_INPUT_ERROR,
                    "the space is past the limit of %d configurations; narrow it with --where",
                    MAX_CONFIGURATIONS);
    }
    const json_t *values = json_object_get(space->parameters, walk->names[depth]);
    for (size_t i = 0; i < json_array_size(values); i++) {
        if (++walk->visits > MAX_VISITS)
            return fail(error, STATUS_INPUT_ERROR,
                        "there are over %d combinations to test; give fewer values, or the "
                        "restricted parameters first",
                        MAX_VISITS);
        walk->choices[depth] = (uint16_t)i;
        json_object_set(walk->bound, walk->names[depth], json_array_get(values, i));
        bool allowed = false;
        if (!is_allowed(walk, depth, &allowed, error) ||
            (allowed && !walk_from(walk, depth + 1, error)))
            return false;
    }
    return true;
}

static SearchSpace *empty_space(json_t *parameters)
{
    SearchSpace space = {json_incref(parameters), json_object_size(parameters), 0,
                         g_array_new(false, false, sizeof(uint16_t))};
    return g_memdup2(&space, sizeof space);
}

SearchSpace *space_new(json_t *parameters, const GPtrArray *restrictions, GError **error)
{
    g_autoptr(SearchSpace) space = empty_space(parameters);
    g_autoptr(GPtrArray) parsed = g_ptr_array_new_with_free_func((GDestroyNotify)expression_free);
    g_autofree size_t *depths = g_new0(size_t, restrictions->len + 1);
    g_autoptr(json_t) bound = json_object();
    Walk walk = {space, .restrictions = parsed, .depths = depths, .bound = bound};
    size_t width = 0;
    for (void *at = json_object_iter(parameters); at; at = json_object_iter_next(parameters, at))
        walk.names[width++] = json_object_iter_key(at);
    for (size_t i = 0; i < restrictions->len; i++) {
        g_ptr_array_add(parsed, expression_parse(restrictions->pdata[i], error));
        if (!parsed->pdata[i])
            return NULL;
        for (size_t k = 0; k < width; k++)
            depths[i] = expression_mentions(parsed->pdata[i], walk.names[k]) ? k : depths[i];
    }
    bool is_made = walk_from(&walk, 0, error) &&
                   (space->size > 0 ||
                    fail(error, STATUS_INPUT_ERROR, "the restrictions leave no configuration"));
    return is_made ? g_steal_pointer(&space) : NULL;
}

static bool add_choice(SearchSpace *space, json_t *values, json_t *value)
{
    size_t at = 0;
    while (at < json_array_size(values) && !json_equal(json_array_get(values, at), value))
        at++;
    if (at == json_array_size(values))
        json_array_append(values, value);
    g_array_append_val(space->choices, (uint16_t){(uint16_t)at});
    return is_definable(value) && at < MAX_VALUES;
}

SearchSpace *space_of_configurations(const GPtrArray *configurations, GError **error)
{
    g_autoptr(json_t) parameters = json_object();
    const char *name = NULL;
    json_t *value = NULL;
    json_t *first = configurations->len ? configurations->pdata[0] : NULL;
    json_object_foreach (first, name, value)
        json_put_array(parameters, name);
    g_autoptr(SearchSpace) space = empty_space(parameters);
    bool is_valid = space->width > 0 && space->width <= MAX_PARAMETERS;
    for (; is_valid && space->size < configurations->len; space->size++) {
        const json_t *configuration = configurations->pdata[space->size];
        is_valid = json_object_size(configuration) == space->width;
        json_object_foreach (parameters, name, value)
            is_valid = is_valid && add_choice(space, value, json_object_get(configuration, name));
    }
    is_valid = is_valid || fail(error, STATUS_INPUT_ERROR,
                                "there are no results, or they have different parameters");
    return is_valid ? g_steal_pointer(&space) : NULL;
}

void space_free(SearchSpace *space)
{
    if (!space)
        return;
    json_decref(space->parameters);
    g_array_unref(space->choices);
    g_free(space);
}

json_t *space_configuration(const SearchSpace *space, size_t index)
{
    const uint16_t *choice = space_choices(space, index);
    json_t *configuration = json_object();
    const char *name = NULL;
    json_t *values = NULL;
    json_object_foreach (space->parameters, name, values)
        json_object_set(configuration, name, json_array_get(values, *choice++));
    return configuration;
}
