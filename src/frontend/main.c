/* oclude-compile: the helper that holds libclang and LLVM, which must never meet an OpenCL driver
 * in one process. */
#include "bitcode.h"
#include "frontend/clang.h"
#include "frontend/compile.h"
#include "frontend/parse.h"
#include "pipeline.h"

static bool handle_compile(void *state G_GNUC_UNUSED, void *request, void *unit, GError **error)
{
    return compile_unit(request, unit, error);
}

/* Takes the text, which may be NULL. */
static bool reply_with(TextReply *reply, char *text)
{
    reply->text = text ? g_bytes_new_take(text, strlen(text)) : NULL;
    return text;
}

static bool handle_preprocess(void *state G_GNUC_UNUSED, void *asked, void *reply, GError **error)
{
    const SourceRequest *request = asked;
    g_autoptr(GBytes) text = compile_text(request, error);
    g_autoptr(GBytes) output = text ? clang_run(request->command, "-E -w", text, error) : NULL;
    ((TextReply *)reply)->text = output ? clang_skip_builtins(output) : NULL;
    return output;
}

static bool handle_dump_ast(void *state G_GNUC_UNUSED, void *asked, void *reply, GError **error)
{
    const SourceRequest *request = asked;
    g_autoptr(GBytes) text = compile_text(request, error);
    g_autoptr(Parse) parse = text ? parse_new(request->command + 1, text, error) : NULL;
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
