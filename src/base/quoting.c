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
