/* oclude-compile: the helper that holds libclang and LLVM, which must never meet an OpenCL driver
 * in one process. */
#include "bitcode.h"
#include "frontend/clang.h"
#include "frontend/parse.h"
#include "frontend/texts.h"
#include "model/compile_protocol.h"
#include "pipeline.h"

/* Each run of clang would read the clock for itself. */
static GStrv with_clock_stopped(GStrv command)
{
    static const char *const formats[] = {"-D__DATE__=\"%b %e %Y\"", "-D__TIME__=\"%T\"",
                                          "-D__TIMESTAMP__=\"%a %b %e %T %Y\""};
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, command[0], "-Wno-builtin-macro-redefined", NULL);
    struct tm now;
    localtime_r(&(time_t){time(NULL)}, &now);
    for (size_t i = 0; !g_getenv("SOURCE_DATE_EPOCH") && i < G_N_ELEMENTS(formats); i++) {
        char option[64];
        if (strftime(option, sizeof option, formats[i], &now))
            g_strv_builder_add(builder, option);
    }
    g_strv_builder_addv(builder, (const char **)command + 1);
    return g_strv_builder_end(builder);
}

/* libclang and the preprocessor work while clang makes the bitcode. */
static bool handle_compile(void *state G_GNUC_UNUSED, void *asked, void *reply, GError **error)
{
    SourceRequest request = *(SourceRequest *)asked;
    g_auto(GStrv) command = with_clock_stopped(request.command);
    request.command = command;
    Unit *unit = reply;
    ClangRun run;
    if (!clang_start(&run, command, BITCODE_ACTION, request.source, error))
        return false;
    g_autoptr(GError) failure = NULL;
    g_autoptr(Parse) parse = parse_new(command + 1, request.source, &failure);
    bool has_texts = parse && texts_describe(parse, &request, unit, &failure);
    g_autofree char *warnings = NULL;
    unit->bitcode = clang_finish(&run, &warnings, error);
    if (!unit->bitcode) {
        if (parse)
            parse_explain(parse, error);
        return false;
    }
    if (!has_texts)
        return fail_with(error, &failure);
    unit->warnings = *warnings ? g_steal_pointer(&warnings) : NULL;
    return bitcode_describe(unit->bitcode, unit, error) &&
           parse_describe_kernels(parse, unit, error);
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
    g_autoptr(GBytes) output = clang_run(request->command, "-E -w", request->source, error);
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
