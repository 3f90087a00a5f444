/* oclude-compile: the helper that holds libclang and LLVM, which must never meet an OpenCL driver
 * in one process. */
#include "bitcode.h"
#include "frontend/clang.h"
#include "frontend/compile.h"
#include "frontend/cuda/compile.h"
#include "frontend/cuda/native.h"
#include "frontend/parse.h"
#include "pipeline.h"

static GBytes *preprocess_opencl(const SourceRequest *request, GError **error)
{
    g_autoptr(GBytes) text = compile_text(request, error);
    g_autoptr(GBytes) output = text ? clang_run(request->command, "-E -w", text, error) : NULL;
    return output ? clang_skip_builtins(output) : NULL;
}

static const struct {
    bool (*compile)(const SourceRequest *request, Unit *unit, GError **error);
    GBytes *(*text)(const SourceRequest *request, GError **error); /* for the request's command */
    GBytes *(*preprocess)(const SourceRequest *request, GError **error);
} front_ends[N_LANGUAGES] = {
    [LANGUAGE_OPENCL] = {compile_unit, compile_text, preprocess_opencl},
    [LANGUAGE_CUDA] = {compile_cuda_unit, compile_cuda_text, compile_cuda_own_text},
};

static bool handle_compile(void *state G_GNUC_UNUSED, void *asked, void *unit, GError **error)
{
    const SourceRequest *request = asked;
    return front_ends[request->language].compile(request, unit, error);
}

/* Takes the text, which may be NULL. */
static bool reply_with(TextReply *reply, char *text)
{
    reply->text = text ? g_bytes_new_take(text, strlen(text)) : NULL;
    return text;
}

static bool handle_diagnose(void *state G_GNUC_UNUSED, void *asked, void *reply, GError **error)
{
    const SourceRequest *request = asked;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)request->command + 1);
    g_strv_builder_add_many(builder, "-ferror-limit=0", "-fno-spell-checking", "-w", NULL);
    g_auto(GStrv) options = g_strv_builder_end(builder);
    g_autoptr(Parse) parse = parse_new(options, request->source, error);
    if (parse)
        parse_diagnose(parse, reply);
    return parse;
}

static bool handle_native(void *state G_GNUC_UNUSED, void *request, void *reply, GError **error)
{
    GBytes *text = ((TextReply *)reply)->text = native_text(request, error);
    return text;
}

static bool handle_preprocess(void *state G_GNUC_UNUSED, void *asked, void *reply, GError **error)
{
    const SourceRequest *request = asked;
    GBytes *text = front_ends[request->language].preprocess(request, error);
    ((TextReply *)reply)->text = text;
    return text;
}

static bool handle_dump_ast(void *state G_GNUC_UNUSED, void *asked, void *reply, GError **error)
{
    const SourceRequest *request = asked;
    g_autoptr(GBytes) text = front_ends[request->language].text(request, error);
    g_autoptr(Parse) parse = text ? parse_new(request->command + 1, text, error) : NULL;
    return parse && reply_with(reply, parse_dump(parse));
}

static bool handle_disassemble(void *state G_GNUC_UNUSED, void *request, void *reply,
                               GError **error)
{
    return reply_with(reply, bitcode_text(((BitcodeRequest *)request)->bitcode, error));
}

static bool handle_excerpt(void *state G_GNUC_UNUSED, void *asked, void *reply, GError **error)
{
    const ExcerptRequest *request = asked;
    GBytes *bitcode = bitcode_excerpt(request->bitcode, request->symbols, error);
    ((TextReply *)reply)->text = bitcode;
    return bitcode;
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
        {&instrument_operation, handle_instrument}, {&native_operation, handle_native},
        {&diagnose_operation, handle_diagnose},     {&excerpt_operation, handle_excerpt},
    };
    channel_serve(handlers, G_N_ELEMENTS(handlers), NULL);
    return 0;
}
