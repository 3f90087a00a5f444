/* QUIRK_COPIES_KERNELS. The kernel's body becomes a function that knows nothing of work-groups: it
 * reads its ids from a frame, and returns at each barrier, to go on there at the next call. The
 * driver compiles it once, as ordinary code. What is left of the kernel is one small loop. */
#include "backend/printer.h"

static const char outlined_code[] =
#include "outlined.inc"
    ;

void outline_init(Outline *outline)
{
    *outline = (Outline){g_string_new(NULL), g_string_new(NULL), g_string_new(NULL),
                         g_string_new(NULL), g_string_new(NULL)};
}

void outline_clear(Outline *outline)
{
    GString *texts[] = {outline->parameters, outline->arguments, outline->lent, outline->members,
                        outline->aliases};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_string_free(texts[i], true);
}

/* Not static, because of QUIRK_LOSES_FOLDED_LOCAL_ADDRESSES. */
static void append_body_heading(GString *source, const Outline *outline)
{
    g_string_append_printf(
        source, "__attribute__((noinline)) void oc_body(__private oc_Frame *restrict oc_frame%s)",
        outline->parameters->str);
}

void append_outlined(GString *source, const Printer *printer, const char *heading, const char *gate,
                     const char *statements)
{
    const Outline *outline = &printer->outline;
    bool resumes = is_resumable(printer->kernel);
    g_string_append_printf(source, "%stypedef struct {\n    OC_FRAME_HEAD;\n%s} oc_Frame;\n",
                           printer->types->str, outline->members->str);
    append_body_heading(source, outline);
    g_string_append_printf(
        source, ";\n%s{\n%s%s    oc_open_frame();\n    %s(oc_body(&oc_frame%s));\n}\n", heading,
        outline->lent->str, gate, resumes ? "oc_run_in_steps" : "", outline->arguments->str);
    g_string_append_printf(source, "%s\n%s", outlined_code, outline->aliases->str);
    append_body_heading(source, outline);
    g_string_append_printf(source, "\n{\n%s%s%s%s}\n", printer->locals->str,
                           resumes ? "    switch (oc_take_step()) {\n    case 0:;\n" : "",
                           statements, resumes ? "    }\n" : "");
}
