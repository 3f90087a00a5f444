#include "compile/guess/evidence.h"

#include "compile/guess/completion.h"
#include "compile/guess/text.h"

static void add_once(GPtrArray *offers, const char *start, const char *format, va_list args)
    G_GNUC_PRINTF(3, 0);

static void add_once(GPtrArray *offers, const char *start, const char *format, va_list args)
{
    g_autofree char *rest = g_strdup_vprintf(format, args);
    g_autofree char *option = g_strconcat(start, rest, NULL);
    if (!g_ptr_array_find_with_equal_func(offers, option, g_str_equal, NULL))
        g_ptr_array_add(offers, g_steal_pointer(&option));
}

void offer(GPtrArray *offers, const char *name, const char *format, ...)
{
    g_autofree char *start = g_strconcat("-D", name, "=", NULL);
    va_list args;
    va_start(args, format);
    add_once(offers, start, format, args);
    va_end(args);
}

void offer_declaration(GPtrArray *offers, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_once(offers, GUESSED_DECLARATION, format, args);
    va_end(args);
}

void offer_each(GPtrArray *offers, const char *name, const char *const *values)
{
    for (; *values; values++)
        offer(offers, name, "%s", *values);
}

void offer_by_name(GPtrArray *offers, const char *name, const NameRule *rules)
{
    g_autofree char *bare = g_strndup(name, strcspn(name, "("));
    while (rules->pattern && !text_has(bare, "(?i)%s", rules->pattern))
        rules++;
    if (rules->pattern)
        offer(offers, name, "%s", rules->value);
}

char *macro_head(const char *name, unsigned n_parameters)
{
    GString *head = g_string_append_c(g_string_new(name), '(');
    for (unsigned i = 0; i < n_parameters; i++)
        g_string_append_printf(head, "%sx%u", i ? "," : "", i);
    return g_string_free(g_string_append_c(head, ')'), false);
}
