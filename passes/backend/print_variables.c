/* Where the kernel's variables live. In a kernel with a resumable body (print_outlined.c), those
 * that outlast a barrier are its caller's, and macros give them their usual names. */
#include "backend/printer.h"

bool is_resumable(const Kernel *kernel)
{
    return kernel->is_outlined && kernel->barriers != BARRIERS_NONE;
}

static const char *or_empty(const char *maybe)
{
    return maybe ? maybe : "";
}

static const char *declaration_text(Printer *printer, Declared variable, const char *prefix)
{
    const char *aligned = variable.alignment
                              ? text(printer, " __attribute__((aligned(%u)))", variable.alignment)
                              : "";
    return text(printer, "    %s %s%s%s%s", variable.type, prefix, variable.name,
                or_empty(variable.extents), aligned);
}

/* The caller declares it, and passes its address. */
static void lend(Printer *printer, Declared variable)
{
    Outline *outline = &printer->outline;
    g_string_append_printf(outline->lent, "%s;\n", declaration_text(printer, variable, "oc_lent_"));
    g_string_append_printf(outline->parameters, ", %s (*oc_lent_%s)%s", variable.type,
                           variable.name, or_empty(variable.extents));
    g_string_append_printf(outline->arguments, ", &oc_lent_%s", variable.name);
    g_string_append_printf(outline->aliases, "#define %s (*oc_lent_%s)\n", variable.name,
                           variable.name);
}

static void keep_in_frame(Printer *printer, Declared variable)
{
    Outline *outline = &printer->outline;
    g_string_append_printf(outline->members, "%s;\n", declaration_text(printer, variable, ""));
    g_string_append_printf(outline->aliases, "#define %s (oc_frame->%s)\n", variable.name,
                           variable.name);
}

void declare_variable(Printer *printer, Declared variable)
{
    const Kernel *kernel = printer->kernel;
    if (variable.storage == STORAGE_SHARED
            ? kernel->is_outlined
            : variable.storage == STORAGE_ADDRESSED && is_resumable(kernel))
        lend(printer, variable);
    else if (is_resumable(kernel))
        keep_in_frame(printer, variable);
    else
        g_string_append_printf(printer->locals, "%s%s;\n", declaration_text(printer, variable, ""),
                               variable.storage == STORAGE_VALUE ? " = {0}" : "");
}

void declare_values_of(Printer *printer, const char *type, const char *names)
{
    g_auto(GStrv) each = g_strsplit(names, " ", -1);
    for (char **name = each; *name; name++)
        declare_variable(printer, (Declared){STORAGE_VALUE, type, *name});
}
