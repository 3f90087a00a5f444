#include "compile.h"

#include "bitcode.h"
#include "compile/command.h"
#include "frontend/clang.h"
#include "frontend/parse.h"
#include "ir/ir.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/IRReader.h>

static void describe_argument(LLVMValueRef param, Arg *arg)
{
    bool is_pointer = ir_is_pointer(param);
    g_free(arg->name);
    arg->name = g_strdup(ir_name(param));
    arg->space = is_pointer ? ir_space(param) : SPACE_PRIVATE;
    arg->kind = !is_pointer ? ARG_VALUE : arg->space == SPACE_LOCAL ? ARG_LOCAL : ARG_BUFFER;
    arg->type = type_new(TYPE_INT, is_pointer ? 4 : LLVMGetIntTypeWidth(LLVMTypeOf(param)) / 8);
}

Unit compile_assembly(const char *text)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (LLVMParseIRInContext(context,
                             LLVMCreateMemoryBufferWithMemoryRangeCopy(text, strlen(text), "k.ll"),
                             &module, &message) ||
        LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
        g_error("%s\n%s", message, text);
    LLVMDisposeMessage(message);

    LLVMMemoryBufferRef written = LLVMWriteBitcodeToMemoryBuffer(module);
    Unit unit = {g_bytes_new(LLVMGetBufferStart(written), LLVMGetBufferSize(written))};
    LLVMDisposeMemoryBuffer(written);
    g_assert_true(bitcode_describe(unit.bitcode, &unit, NULL));
    FOR_EACH (kernel, &unit, kernels) {
        LLVMValueRef function = LLVMGetNamedFunction(module, kernel->name);
        for (size_t i = 0; i < kernel->n_args; i++)
            describe_argument(LLVMGetParam(function, i), &kernel->args[i]);
        signature_number_inputs(kernel);
    }
    LLVMContextDispose(context);
    return unit;
}

Unit compile_opencl(const char *text, const char *language, int level)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    Job job = {none,
               .definitions = none,
               .include_folders = none,
               .cl_options = none,
               .language = language,
               .level = level};
    g_auto(GStrv) command = command_for_clang(&job, NULL, ALLOW_ALL, &error);
    g_autoptr(GBytes) source = g_bytes_new(text, strlen(text));
    ClangRun run;
    if (!command || !clang_start(&run, command, BITCODE_ACTION, source, &error))
        g_error("%s", error->message);
    g_autoptr(Parse) parse = parse_new(command + 1, source, NULL);
    Unit unit = {clang_finish(&run, NULL, &error)};
    if (!unit.bitcode || !bitcode_describe(unit.bitcode, &unit, &error) ||
        !parse_describe_kernels(parse, &unit, &error))
        g_error("%s", error->message);
    FOR_EACH (kernel, &unit, kernels)
        signature_number_inputs(kernel);
    return unit;
}
