#include "base/quoting.h"

#include <glib.h>
#include <stdbool.h>

char *quoted_for_c(const char *text)
{
    g_autofree char *escaped = g_strescape(text, NULL);
    GString *literal = g_string_new(NULL);
    g_string_printf(literal, "\"%s\"", escaped);
    g_string_replace(literal, "?", "\\?", 0); /* or it could form a trigraph */
    return g_string_free(literal, false);
}

char *quoted_for_shell(const char *text)
{
    bool is_safe = !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=:,./@")];
    return is_safe ? g_strdup(text) : g_shell_quote(text);
}
