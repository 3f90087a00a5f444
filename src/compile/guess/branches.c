#include "compile/guess/branches.h"

#include "compile/guess/conditions.h"
#include "compile/guess/missing.h"
#include "compile/guess/text.h"

#define MARK "no branch is taken at"

typedef struct {
    size_t body;         /* where its first branch starts */
    bool has_statements; /* in that branch */
    unsigned n_branches;
    bool has_else;
} Chain;

/* The code, with an #error in a new #else of each such chain. So clang tells which of them it
 * passes. NULL if there is none. */
static GBytes *with_marks(const char *code)
{
    g_autoptr(GPtrArray) lines = text_matches(code, "^[ \\t]*#[ \\t]*(if|elif|else|endif).*\\n?");
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(Chain));
    g_autoptr(GString) marked = g_string_new(NULL);
    size_t copied = 0;
    for (size_t i = 0; i < lines->len; i++) {
        const Match *line = lines->pdata[i];
        if (g_str_equal(line->groups[1], "if")) {
            g_array_append_val(open, ((Chain){line->offset + strlen(line->groups[0])}));
            continue;
        }
        if (open->len == 0)
            continue;
        Chain *chain = &g_array_index(open, Chain, open->len - 1);
        if (chain->n_branches++ == 0)
            chain->has_statements = memchr(code + chain->body, ';', line->offset - chain->body);
        chain->has_else |= g_str_equal(line->groups[1], "else");
        if (!g_str_equal(line->groups[1], "endif"))
            continue;
        if (chain->n_branches > 1 && chain->has_statements && !chain->has_else) {
            g_string_append_len(marked, code + copied, (gssize)(line->offset - copied));
            g_string_append_printf(marked, "#else\n#error " MARK " %zu\n", chain->body);
            copied = line->offset;
        }
        g_array_set_size(open, open->len - 1);
    }
    if (!copied)
        return NULL;
    g_string_append(marked, code + copied);
    return g_string_free_to_bytes(g_steal_pointer(&marked));
}

bool branches_choose(Guesser *guesser, const Diagnostics *errors G_GNUC_UNUSED)
{
    g_autofree char *source = guesser_source(guesser);
    g_autofree char *code = text_without_comments(source);
    g_autoptr(GBytes) marked = with_marks(code);
    g_auto(Diagnostics) marks = {0};
    if (!marked || !guesser_try_text(guesser, marked, &marks))
        return false;
    FOR_EACH (mark, &marks, errors) {
        g_autofree char *body = text_find(mark->message, "^" MARK " (\\d+)");
        g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
        if (body)
            conditions_to_enter(code, g_ascii_strtoull(body, NULL, 10), wanted);
        if (wanted->len && missing_add_flags(guesser, wanted))
            return true;
    }
    return false;
}
