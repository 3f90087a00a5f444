/* The calls of CUDA's library that a header cannot settle: printf, and those that are refused only
 * in a kernel that reaches them. */
#include "cuda/module.h"
#include "ir/builtins.h"

/* What clang makes of __attribute__((error("message"))). */
#define REFUSAL "dontcall-error"
/* Flags, width and precision; the length; the conversion. */
#define SPECIFIER                                                                                  \
    "%([-+ #0]*(?:\\*|\\d*)(?:\\.(?:\\*|\\d*))?)(hh|h|ll|[lzjtL]|)([diouxXcspaAeEfFgG%]|)"
#define MOST_STEPS 32

typedef struct {
    Kernel *kernel;
    LLVMValueRef call;
    unsigned next;        /* of its arguments */
    GPtrArray *arguments; /* of the new call */
    const char *obstacle;
} Translation;

/* Its only value, if this is a variable as -O0 keeps them: stored once, and otherwise only loaded.
 */
static LLVMValueRef only_value(LLVMValueRef address)
{
    LLVMValueRef variable = LLVMIsAAddrSpaceCastInst(address) ? LLVMGetOperand(address, 0) : NULL;
    if (!LLVMIsAAllocaInst(variable) || LLVMGetNextUse(LLVMGetFirstUse(variable)))
        return NULL;
    LLVMValueRef value = NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsALoadInst(user))
            continue;
        if (value || !LLVMIsAStoreInst(user) || LLVMGetOperand(user, 0) == address)
            return NULL;
        value = LLVMGetOperand(user, 0);
    }
    return value;
}

static bool keeps_address(const Kernel *kernel, LLVMValueRef pointer)
{
    g_autoptr(GArray) terms = g_array_new(false, false, sizeof(GepTerm));
    return ir_opcode(pointer) == LLVMAddrSpaceCast ||
           (ir_opcode(pointer) == LLVMGetElementPtr &&
            ir_gep_terms(kernel->layout, pointer, terms) == 0 && !terms->len);
}

static LLVMValueRef origin_of(const Kernel *kernel, LLVMValueRef pointer)
{
    for (unsigned step = 0; step < MOST_STEPS; step++) {
        LLVMValueRef earlier = LLVMIsALoadInst(pointer) ? only_value(LLVMGetOperand(pointer, 0))
                               : keeps_address(kernel, pointer) ? LLVMGetOperand(pointer, 0)
                                                                : NULL;
        if (!earlier)
            break;
        pointer = earlier;
    }
    return pointer;
}

/* NULL unless it points at a constant string. */
static char *literal_at(const Kernel *kernel, LLVMValueRef pointer)
{
    LLVMValueRef variable = LLVMIsAGlobalVariable(origin_of(kernel, pointer));
    LLVMValueRef bytes =
        variable && LLVMIsGlobalConstant(variable) ? LLVMGetInitializer(variable) : NULL;
    if (bytes && LLVMIsNull(bytes))
        return g_strdup("");
    if (!LLVMIsAConstantDataArray(bytes) || !LLVMIsConstantString(bytes))
        return NULL;
    size_t length = 0;
    const char *string = LLVMGetAsString(bytes, &length);
    return g_strndup(string, length);
}

static LLVMValueRef add_literal(Kernel *kernel, const char *string)
{
    LLVMValueRef bytes = LLVMConstStringInContext(kernel->context, string, strlen(string), false);
    LLVMValueRef variable =
        LLVMAddGlobalInAddressSpace(kernel->module, LLVMTypeOf(bytes), ".str", SPACE_CONSTANT);
    LLVMSetInitializer(variable, bytes);
    LLVMSetGlobalConstant(variable, true);
    LLVMSetAlignment(variable, 1);
    return variable;
}

/* A literal, or a choice between literals, in constant memory. NULL for any other string. */
static LLVMValueRef build_string(Kernel *kernel, LLVMValueRef pointer, unsigned depth)
{
    g_autofree char *literal = literal_at(kernel, pointer);
    LLVMValueRef choice = origin_of(kernel, pointer);
    if (literal)
        return add_literal(kernel, literal);
    /* A variable may hold the choice of an earlier turn of a loop. */
    if (choice != pointer || depth > 4 || !(LLVMIsASelectInst(choice) || LLVMIsAPHINode(choice)))
        return NULL;
    unsigned count = ir_pointer_source_count(choice);
    g_autofree LLVMValueRef *strings = g_new0(LLVMValueRef, count + 2);
    for (unsigned i = 0; i < count; i++)
        if (!(strings[i] = build_string(kernel, ir_pointer_source(choice, i), depth + 1)))
            return NULL;
    LLVMPositionBuilderBefore(kernel->builder, choice);
    if (LLVMIsASelectInst(choice))
        return LLVMBuildSelect(kernel->builder, LLVMGetOperand(choice, 0), strings[0], strings[1],
                               "");
    LLVMValueRef phi =
        LLVMBuildPhi(kernel->builder, kernel_pointer_type(kernel, SPACE_CONSTANT), "");
    for (unsigned i = 0; i < count; i++)
        LLVMAddIncoming(phi, &strings[i], &(LLVMBasicBlockRef){LLVMGetIncomingBlock(choice, i)}, 1);
    return phi;
}

/* A driver may stop at an argument of the wrong type, where CUDA prints its bits. */
static LLVMValueRef build_as(Kernel *kernel, LLVMValueRef value, LLVMTypeRef type)
{
    LLVMBuilderRef builder = kernel->builder;
    LLVMTypeRef word = kernel_int_type(kernel, 64);
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    if (LLVMTypeOf(value) == type)
        return value;
    value = kind == LLVMPointerTypeKind   ? LLVMBuildPtrToInt(builder, value, word, "")
            : kind == LLVMDoubleTypeKind  ? LLVMBuildBitCast(builder, value, word, "")
            : kind == LLVMIntegerTypeKind ? LLVMBuildIntCast2(builder, value, word, false, "")
                                          : LLVMConstNull(word);
    return LLVMBuildTruncOrBitCast(builder, value, type, "");
}

static LLVMValueRef next_argument(Translation *translation)
{
    return translation->next < LLVMGetNumArgOperands(translation->call)
               ? LLVMGetOperand(translation->call, translation->next++)
               : kernel_int(translation->kernel, 64, 0);
}

/* OpenCL has no '*'. */
static void append_layout(Translation *translation, const char *layout, GString *format)
{
    for (const char *at = layout; *at; at++) {
        int64_t number = 0;
        if (*at != '*')
            g_string_append_c(format, *at);
        else if (!ir_constant(next_argument(translation), &number))
            translation->obstacle = "a width or precision that is no constant";
        else if (number < 0 && at > layout && at[-1] == '.')
            g_string_truncate(format, format->len - 1);
        else
            g_string_append_printf(format, "%d", (int)number);
    }
}

static gboolean translate_specifier(const GMatchInfo *match, GString *format, void *data)
{
    Translation *translation = data;
    Kernel *kernel = translation->kernel;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    const char *length = parts[2];
    char conversion = *parts[3];
    if (!conversion || conversion == '%') {
        g_string_append_printf(format, "%%%s", conversion ? "%" : parts[0]);
        return false;
    }
    g_string_append(format, conversion == 'p' ? "%#" : "%");
    append_layout(translation, parts[1], format);
    LLVMValueRef argument = next_argument(translation);
    LLVMPositionBuilderBefore(kernel->builder, translation->call);
    if (conversion == 's') {
        argument = build_string(kernel, argument, 0);
        translation->obstacle = argument ? translation->obstacle : "a string that is no literal";
    } else if (strchr("aAeEfFgG", conversion)) {
        argument = build_as(kernel, argument, LLVMDoubleTypeInContext(kernel->context));
    } else {
        bool is_long = conversion == 'p' || (conversion != 'c' && *length && *length != 'h');
        argument = build_as(kernel, argument, kernel_int_type(kernel, is_long ? 64 : 32));
        g_string_append(format, is_long ? "l" : conversion == 'c' ? "" : length);
    }
    g_string_append_c(format, conversion == 'p' ? 'x' : conversion);
    g_ptr_array_add(translation->arguments, argument);
    return false;
}

static bool translate_printf(Kernel *kernel, LLVMValueRef call, GError **error)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    g_autoptr(GRegex) specifier = g_regex_new(SPECIFIER, G_REGEX_RAW, 0, NULL);
    g_autofree char *given = literal_at(kernel, LLVMGetOperand(call, 0));
    Translation translation = {kernel, call, 1, arguments,
                               given ? NULL : "a format that is no literal"};
    g_autofree char *format = g_regex_replace_eval(specifier, given ? given : "", -1, 0, 0,
                                                   translate_specifier, &translation, NULL);
    if (translation.obstacle)
        return fail_in(error, STATUS_UNSUPPORTED, ir_place(call),
                       "'printf' with %s is not supported", translation.obstacle);
    g_ptr_array_insert(arguments, 0, add_literal(kernel, format));
    LLVMTypeRef type = LLVMFunctionType(
        LLVMTypeOf(call), &(LLVMTypeRef){kernel_pointer_type(kernel, SPACE_CONSTANT)}, 1, true);
    LLVMValueRef callee = LLVMGetNamedFunction(kernel->module, "printf.cl");
    callee = callee ? callee : LLVMAddFunction(kernel->module, "printf.cl", type);
    LLVMPositionBuilderBefore(kernel->builder, call);
    LLVMBuildCall2(kernel->builder, type, callee, (LLVMValueRef *)arguments->pdata, arguments->len,
                   "");
    /* CUDA's returns the number of arguments. */
    LLVMReplaceAllUsesWith(call, kernel_int(kernel, 32, translation.next - 1));
    LLVMInstructionEraseFromParent(call);
    return true;
}

bool library_lower_calls(Kernel *kernel, GError **error)
{
    g_autoptr(GPtrArray) instructions = ir_instructions(kernel->function);
    for (size_t i = 0; i < instructions->len; i++) {
        LLVMValueRef call = LLVMIsACallInst(instructions->pdata[i]);
        LLVMValueRef callee = call ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
        if (!callee)
            continue;
        LLVMAttributeRef refusal = LLVMGetStringAttributeAtIndex(
            callee, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, REFUSAL, strlen(REFUSAL));
        if (refusal) {
            unsigned length = 0;
            const char *message = LLVMGetStringAttributeValue(refusal, &length);
            return fail_in(error, STATUS_UNSUPPORTED, ir_place(call), "%.*s", (int)length, message);
        }
        if (builtin_kind(call) == BUILTIN_PRINTF && !translate_printf(kernel, call, error))
            return false;
    }
    return true;
}
