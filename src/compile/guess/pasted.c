#include "compile/guess/pasted.h"

#include "compile/guess/text.h"
#include "compile/guess/values.h"

#define MOST_ENDINGS 4
#define BEFORE_WIDTH "(vload|vstore|" SCALAR_TYPE ")$"

/* Such a macro may paste its own name together, and is then reported under that name. */
static bool is_pasted_macro(const char *code, const char *name)
{
    return text_has(code, DEFINE "%s[ \\t]+\\w+\\(", name);
}

/* A word that the code hands to a macro, and that is no variable or parameter. */
static bool may_be_missing(const char *code, const char *word)
{
    return strstr(code, word) && g_ascii_isalpha(*word) &&
           text_has(code, "[(,]\\s*%s\\s*[,)]|" DEFINE "\\w+[ \\t]+%s\\s*$", word, word) &&
           !text_has(word, "^" SCALAR_TYPE "\\d*$") && !is_pasted_macro(code, word) &&
           !text_has(code, DEFINE "\\w+\\([^)]*\\b%s\\b", word) &&
           !text_has(code, DECLARING "%s\\s*[=;,)]", word);
}

/* The longest counts. */
char *pasted_part(const char *code, const char *name)
{
    if (!strstr(code, "##") || (text_has(code, "\\b%s\\b", name) && !is_pasted_macro(code, name)))
        return NULL;
    size_t whole = strlen(name);
    for (size_t length = whole - 1; length > 0; length--) {
        for (size_t start = 0; start + length <= whole; start++) {
            g_autofree char *part = g_strndup(name + start, length);
            g_autofree char *before = g_strndup(name, start);
            if (!g_ascii_isalpha(name[start + length]) && may_be_missing(code, part) &&
                (text_has(part, "[A-Z]") || text_has(before, BEFORE_WIDTH)))
                return g_steal_pointer(&part);
        }
    }
    return NULL;
}

GPtrArray *pasted_values(const Evidence *evidence, const char *name, const char *part)
{
    g_autofree char *before = g_strndup(name, g_strrstr(name, part) - name);
    if (text_has(before, "^(|convert_|as_)$"))
        return values_for(evidence, part, USE_TYPE);
    GPtrArray *offers = g_ptr_array_new_with_free_func(g_free);
    if (text_has(before, "^(read|write)_image$"))
        OFFER_EACH(offers, part, "f", "i", "ui");
    if (text_has(before, BEFORE_WIDTH))
        OFFER_EACH(offers, part, "4", "2", "8", "16", "");
    g_autoptr(GPtrArray) endings =
        text_matches(evidence->code, "(?:" DEFINE "|" DECLARING ")%s(\\w+)%s\\b", before,
                     name + strlen(before) + strlen(part));
    for (size_t i = 0; i < MIN(endings->len, MOST_ENDINGS); i++)
        offer(offers, part, "%s", ((Match *)endings->pdata[i])->groups[1]);
    g_ptr_array_extend_and_steal(offers, values_for(evidence, part, USE_UNKNOWN));
    return offers;
}
