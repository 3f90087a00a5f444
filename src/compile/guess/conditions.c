#include "compile/guess/conditions.h"

#include "compile/guess/text.h"

/* An #if with its #elif and #else lines, as far as they have been read. */
typedef struct {
    char *first;   /* its condition */
    char *current; /* NULL after #else */
} Chain;

static void chain_clear(void *chain)
{
    g_free(((Chain *)chain)->first);
    g_free(((Chain *)chain)->current);
}

static void follow(GArray *open, const char *directive, const char *rest)
{
    g_autofree char *condition =
        g_strconcat(g_str_equal(directive, "ifndef") ? "!" : "",
                    g_str_has_suffix(directive, "def") ? "defined " : "", rest, NULL);
    if (g_str_has_prefix(directive, "if")) {
        g_array_append_val(open, ((Chain){g_strdup(condition), g_strdup(condition)}));
    } else if (open->len && g_str_equal(directive, "endif")) {
        g_array_set_size(open, open->len - 1);
    } else if (open->len) {
        Chain *chain = &g_array_index(open, Chain, open->len - 1);
        g_free(chain->current);
        chain->current = g_str_equal(directive, "else") ? NULL : g_strdup(condition);
    }
}

static GArray *chains_at(const char *text, size_t offset)
{
    GArray *open = g_array_new(false, false, sizeof(Chain));
    g_array_set_clear_func(open, chain_clear);
    g_autofree char *before = g_strndup(text, offset);
    g_autoptr(GPtrArray) lines =
        text_matches(before, "^[ \\t]*#[ \\t]*(ifdef|ifndef|if|elif|else|endif)\\b[ \\t]*(.*)");
    for (size_t i = 0; i < lines->len; i++) {
        const Match *line = lines->pdata[i];
        follow(open, line->groups[1], line->groups[2]);
    }
    return open;
}

/* One test of one macro. Those of the compiler's own, such as cl_khr_fp64, are not the host's. */
static bool settle_test(const char *test, bool outcome, GPtrArray *definitions)
{
    g_autoptr(GPtrArray) found = text_matches(
        test, "^[\\s(]*(!?)[\\s(]*(defined\\b)?[\\s(]*((?!cl_|__|CL_VERSION)[A-Za-z_]\\w*)[\\s)]*"
              "(?:([=!<>]=|[<>])\\s*(\\w+))?[\\s)]*$");
    if (found->len == 0)
        return false;
    GStrv groups = ((Match *)found->pdata[0])->groups;
    const char *name = groups[3];
    const char *relation = groups[4];
    const char *value = groups[5];
    outcome ^= *groups[1] == '!';
    bool holds_for_value = g_str_equal(relation, "==") || g_str_has_suffix(relation, "<=") ||
                           g_str_equal(relation, ">=");
    int64_t step = (*relation == '<') == outcome ? -1 : 1;
    if (!*relation && outcome)
        g_ptr_array_add(definitions, g_strconcat(name, *groups[2] ? "" : "=1", NULL));
    else if (*relation && holds_for_value == outcome)
        g_ptr_array_add(definitions, g_strconcat(name, "=", value, NULL));
    else if (*relation && g_ascii_isdigit(*value))
        g_ptr_array_add(definitions, g_strdup_printf("%s=%" G_GINT64_FORMAT, name,
                                                     g_ascii_strtoll(value, NULL, 0) + step));
    return true;
}

/* One test settles `a || b` as true and `a && b` as false. Otherwise each must have the outcome. */
static void settle(const char *condition, bool outcome, GPtrArray *definitions)
{
    bool one_is_enough = strstr(condition, outcome ? "||" : "&&");
    g_auto(GStrv) tests = g_regex_split_simple("&&|\\|\\|", condition, G_REGEX_RAW, 0);
    for (char **test = tests; *test; test++)
        if (settle_test(*test, outcome, definitions) && one_is_enough)
            return;
}

void conditions_to_reach(const char *text, size_t offset, GPtrArray *definitions)
{
    g_autoptr(GArray) open = chains_at(text, offset);
    for (size_t i = 0; i < open->len; i++) {
        const Chain *chain = &g_array_index(open, Chain, i);
        settle(chain->current ? chain->current : chain->first, chain->current, definitions);
    }
}

void conditions_to_avoid(const char *text, size_t offset, GPtrArray *definitions)
{
    g_autoptr(GArray) open = chains_at(text, offset);
    size_t before = definitions->len;
    for (size_t i = open->len; i-- > 0 && definitions->len == before;) {
        const Chain *chain = &g_array_index(open, Chain, i);
        settle(chain->current ? chain->current : chain->first, !chain->current, definitions);
    }
}

void conditions_to_define(const char *text, const char *name, GPtrArray *definitions)
{
    g_autoptr(GPtrArray) own = text_matches(
        text, DEFINE "%s\\b|\\btypedef\\b[^;#]*\\b%s\\s*;|\\w[ \\t*]+%s\\s*\\([^;{}]*\\)\\s*\\{",
        name, name, name);
    if (own->len)
        conditions_to_reach(text, ((Match *)own->pdata[0])->offset, definitions);
}

void conditions_to_enter(const char *text, size_t offset, GPtrArray *definitions)
{
    g_autoptr(GArray) open = chains_at(text, offset);
    if (open->len)
        settle(g_array_index(open, Chain, open->len - 1).first, true, definitions);
}
