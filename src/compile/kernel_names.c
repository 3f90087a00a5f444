#include "compile/kernel_names.h"

#include "compile/source.h"

/* How closely a name fits. */
typedef enum { FITS_NOT, FITS_PART, FITS_WHOLE } Fit;

/* Without spaces, and without the suffixes of numbers. */
static char *squeezed(const char *name)
{
    g_autoptr(GRegex) spare = g_regex_new("\\s+|\\b\\d+\\K[uUlL]+\\b|^::", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(spare, name, -1, 0, "", 0, NULL);
}

static Fit fit_of(const Signature *kernel, const char *name)
{
    if (kernel->is_asked_for || g_str_equal(kernel->name, name))
        return FITS_WHOLE;
    if (!signature_language(kernel)->has_templates)
        return FITS_NOT;
    g_autofree char *whole = squeezed(kernel->name);
    g_autofree char *part = squeezed(name);
    if (g_str_equal(whole, part))
        return FITS_WHOLE;
    size_t scope_end = strcspn(whole, "<(");
    for (const char *at = whole; at && at < whole + scope_end; at = strstr(at, "::")) {
        at += *at == ':' ? strlen("::") : 0;
        if (*part && g_str_has_prefix(at, part) && strchr("<(", at[strlen(part)]))
            return FITS_PART;
    }
    return FITS_NOT;
}

/* Those that fit best. Without a name, all but the templates that nothing instantiates. */
static GPtrArray *candidates(const Unit *unit, const char *name)
{
    GPtrArray *found = g_ptr_array_new();
    for (Fit fit = FITS_WHOLE; found->len == 0 && fit > FITS_NOT; fit--)
        FOR_EACH (kernel, unit, kernels)
            if ((name ? fit_of(kernel, name) : kernel->is_template ? FITS_PART : FITS_WHOLE) == fit)
                g_ptr_array_add(found, kernel);
    return found;
}

bool kernel_names_have(const Unit *unit, const char *name)
{
    g_autoptr(GPtrArray) found = candidates(unit, name);
    return found->len > 0;
}

bool kernel_name_is_instance(const char *name)
{
    return name && strchr(name, '<') && !strpbrk(name, ";{}#\"\\/\r\n");
}

static char *listed(const Unit *unit, const GPtrArray *only)
{
    GString *names = g_string_new(NULL);
    FOR_EACH (kernel, unit, kernels)
        if (!only || g_ptr_array_find((GPtrArray *)only, kernel, NULL))
            g_string_append_printf(names, strchr(kernel->name, ' ') ? "%s'%s'" : "%s%s",
                                   names->len ? ", " : "", kernel->name);
    return g_string_free(names, false);
}

Signature *kernel_names_find(const Unit *unit, const Job *job, const char *name, GError **error)
{
    g_autoptr(GPtrArray) found = candidates(unit, name);
    if (found->len == 1)
        return found->pdata[0];
    const char *file = source_name(job->files->pdata[0]);
    g_autofree char *names = listed(unit, name && found->len ? found : NULL);
    if (unit->n_kernels == 0)
        error_set(
            error, STATUS_INPUT_ERROR, file, 0,
            "%s: the file defines no kernel; a kernel starts with %s, and an #if may need a -D",
            file, languages[job_language(job)].kernel_keyword);
    else if (name && found->len)
        error_set(error, STATUS_INPUT_ERROR, file, 0, "%s: '%s' can mean any of: %s", file, name,
                  names);
    else if (name)
        error_set(error, STATUS_INPUT_ERROR, file, 0, "%s: no kernel '%s'; this file defines: %s",
                  file, name, names);
    else
        error_set(error, STATUS_INPUT_ERROR, file, 0,
                  "%s: choose a kernel with -k; this file defines: %s", file, names);
    return NULL;
}
