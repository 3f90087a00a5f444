/* oclude-compile: the helper that holds libclang and LLVM, which must never meet an OpenCL driver
 * in one process. */
#include "bitcode.h"
#include "frontend/clang.h"
#include "frontend/original.h"
#include "frontend/parse.h"
#include "model/compile_protocol.h"
#include "pipeline.h"

static GBytes *run_clang(const SourceRequest *request, const char *action, GError **error)
{
    ClangRun run;
    return clang_start(&run, request->command, action, request->source, error)
               ? clang_finish(&run, NULL, error)
               : NULL;
}

static void scan_text(Unit *unit, GBytes *text)
{
    original_find_vendor_macros(text, unit);
    /* What the result then depends on is in no file that the cache could check. */
    static const char *const unrecorded[] = {"__has_include", "__DATE__", "__TIME"};
    size_t size = 0;
    const char *data = g_bytes_get_data(text, &size);
    for (size_t i = 0; size && i < G_N_ELEMENTS(unrecorded); i++)
        if (g_strstr_len(data, (gssize)size, unrecorded[i]))
            unit->is_volatile = true;
}

static void note_include(void *data, const char *name, const char *includer, const char *path,
                         GBytes *contents)
{
    Unit *unit = data;
    *list_add(unit, includes) =
        (Include){g_strdup(name), g_strdup(includer), g_strdup(path),
                  g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, contents)};
    scan_text(unit, contents);
}

static bool add_original(const Parse *parse, const SourceRequest *request, Unit *unit,
                         GError **error)
{
    scan_text(unit, request->source);
    parse_visit_includes(parse, note_include, unit);
    g_autoptr(GBytes) expanded =
        unit->n_includes
            ? run_clang(request, "-E -w -frewrite-includes -fuse-line-directives", error)
            : g_bytes_ref(request->source);
    unit->original = expanded ? original_assemble(expanded, request->definitions, unit) : NULL;
    return unit->original;
}

/* clang and libclang work side by side. */
static bool handle_compile(void *state G_GNUC_UNUSED, void *asked, void *reply, GError **error)
{
    const SourceRequest *request = asked;
    Unit *unit = reply;
    ClangRun run;
    if (!clang_start(&run, request->command, BITCODE_ACTION, request->source, error))
        return false;
    g_autoptr(GError) parse_error = NULL;
    g_autoptr(Parse) parse = parse_new(request->command + 1, request->source, &parse_error);
    g_autofree char *warnings = NULL;
    unit->bitcode = clang_finish(&run, &warnings, error);
    if (!unit->bitcode) {
        if (parse)
            parse_explain(parse, error);
        return false;
    }
    if (!parse)
        return fail_with(error, &parse_error);
    unit->warnings = *warnings ? g_steal_pointer(&warnings) : NULL;
    return bitcode_describe(unit->bitcode, unit, error) &&
           parse_describe_kernels(parse, unit, error) && add_original(parse, request, unit, error);
}

/* Takes the text, which may be NULL. */
static bool reply_with(TextReply *reply, char *text)
{
    reply->text = text ? g_bytes_new_take(text, strlen(text)) : NULL;
    return text;
}

static bool handle_preprocess(void *state G_GNUC_UNUSED, void *request, void *reply, GError **error)
{
    g_autoptr(GBytes) output = run_clang(request, "-E -w", error);
    ((TextReply *)reply)->text = output ? clang_skip_builtins(output) : NULL;
    return output;
}

static bool handle_dump_ast(void *state G_GNUC_UNUSED, void *asked, void *reply, GError **error)
{
    const SourceRequest *request = asked;
    g_autoptr(Parse) parse = parse_new(request->command + 1, request->source, error);
    return parse && reply_with(reply, parse_dump(parse));
}

static bool handle_disassemble(void *state G_GNUC_UNUSED, void *request, void *reply,
                               GError **error)
{
    return reply_with(reply, bitcode_text(((BitcodeRequest *)request)->bitcode, error));
}

static bool handle_instrument(void *state G_GNUC_UNUSED, void *asked, void *facts, GError **error)
{
    BitcodeRequest *request = asked;
    return pipeline_instrument(request->bitcode, signature_number_inputs(request->signature),
                               &request->plan, facts, error);
}

int main(void)
{
    static const Handler handlers[] = {
        {&compile_operation, handle_compile},       {&preprocess_operation, handle_preprocess},
        {&dump_ast_operation, handle_dump_ast},     {&disassemble_operation, handle_disassemble},
        {&instrument_operation, handle_instrument},
    };
    channel_serve(handlers, G_N_ELEMENTS(handlers), NULL);
    return 0;
}
