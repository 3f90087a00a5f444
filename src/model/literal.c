#include "model/literal.h"

#define MAX_DEPTH 64

static json_t *parse_value(const char **at, int depth);

static bool accept_token(const char **at, const char *token)
{
    while (g_ascii_isspace(**at))
        (*at)++;
    bool found = g_str_has_prefix(*at, token);
    *at += found ? strlen(token) : 0;
    return found;
}

static json_t *parse_string(const char **at, char quote)
{
    const char *end = strchr(*at, quote);
    if (!end)
        return NULL;
    g_autofree char *text = g_strndup(*at, end - *at);
    *at = end + 1;
    return json_text(text);
}

static bool parse_member(const char **at, json_t *container, int depth)
{
    g_autoptr(json_t) first = parse_value(at, depth);
    if (json_is_array(container))
        return json_array_append(container, first) == 0;
    return json_is_string(first) && accept_token(at, ":") &&
           json_object_set_new(container, json_string_value(first), parse_value(at, depth)) == 0;
}

static json_t *parse_members(const char **at, json_t *container, const char *close, int depth)
{
    bool more = true;
    while (!accept_token(at, close)) {
        if (!more || !parse_member(at, container, depth + 1)) {
            json_decref(container);
            return NULL;
        }
        more = accept_token(at, ",");
    }
    return container;
}

static json_t *parse_value(const char **at, int depth)
{
    if (depth > MAX_DEPTH)
        return NULL;
    if (accept_token(at, "{"))
        return parse_members(at, json_object(), "}", depth);
    if (accept_token(at, "["))
        return parse_members(at, json_array(), "]", depth);
    if (accept_token(at, "("))
        return parse_members(at, json_array(), ")", depth);
    if (accept_token(at, "'") || accept_token(at, "\""))
        return parse_string(at, (*at)[-1]);
    if (accept_token(at, "True"))
        return json_true();
    if (accept_token(at, "False"))
        return json_false();
    if (!g_ascii_isdigit(**at))
        return NULL;
    char *end = NULL;
    int64_t value = g_ascii_strtoll(*at, &end, 10);
    *at = end;
    accept_token(at, "L"); /* as Python 2 wrote long integers */
    return json_integer(value);
}

json_t *literal_parse(const char *text, size_t size)
{
    g_autofree char *copy = g_strndup(text, size);
    const char *at = copy;
    return parse_value(&at, 0);
}
