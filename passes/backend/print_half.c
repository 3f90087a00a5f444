/* half arithmetic for a device without it. Moving such values needs nothing but another name for
 * their type. All else widens its operands to float, and rounds its result; see half.cl. */
#include "backend/printer.h"

static const char half_code[] =
#include "half.inc"
    ;

/* Built-ins that only move bits, and so take ushort for half. */
#define MOVING "select bitselect shuffle shuffle2 vload? vload16 vstore? vstore16"

/* Where the same built-in on floats would give another result. */
static const struct {
    const char *patterns;
    const char *printed;
} replaced[] = {
    {"fma mad llvm.fma llvm.fmuladd", "oc_half_fma"},
    {"nextafter", "oc_half_nextafter"},
    {"isnormal", "oc_half_isnormal"},
    {"read_imageh", "read_imagef"},
    {"write_imageh", "write_imagef"},
};

static bool is_half(LLVMValueRef value)
{
    return LLVMGetTypeKind(ir_scalar(LLVMTypeOf(value))) == LLVMHalfTypeKind;
}

static const char *lanes_text(Printer *printer, LLVMTypeRef type)
{
    return ir_is_vector(type) ? text(printer, "%u", held_lanes(type)) : "";
}

/* Each width is defined when it is first used, once in a file of several kernels. */
static void define(Printer *printer, const char *functions, LLVMTypeRef type)
{
    if (held_lanes(type) > MAX_NATIVE_LANES)
        refuse(printer, "arithmetic on so long a vector of halves");
    if (first_mention(printer, "half.cl"))
        g_string_append(printer->globals, half_code);
    const char *lanes = lanes_text(printer, type);
    const char *guard = text(printer, "OC_HAS_%s%s", functions, lanes);
    if (first_mention(printer, guard))
        g_string_append_printf(printer->globals, "#ifndef %s\n#define %s\nOC_%s(%s)\n#endif\n",
                               guard, guard, functions, lanes);
}

static const char *widened(Printer *printer, LLVMValueRef value)
{
    define(printer, "HALF_FUNCTIONS", LLVMTypeOf(value));
    return text(printer, "oc_widen(%s)", value_text(printer, value));
}

/* `mode` is such as "_rtz", or empty. */
static const char *narrowed(Printer *printer, LLVMTypeRef type, const char *floats,
                            const char *mode)
{
    define(printer, "HALF_FUNCTIONS", type);
    return text(printer, "oc_narrow%s(%s)", mode, floats);
}

/* An integer that a float cannot hold is far past the largest half. */
static const char *converted_to_half(Printer *printer, LLVMValueRef source, const char *number,
                                     const char *mode)
{
    LLVMTypeRef type = LLVMTypeOf(source);
    if (LLVMGetTypeKind(ir_scalar(type)) != LLVMDoubleTypeKind)
        return narrowed(printer, type,
                        text(printer, "convert_float%s(%s)", lanes_text(printer, type), number),
                        mode);
    define(printer, "HALF_FUNCTIONS", type);
    define(printer, "HALF_FROM_DOUBLE", type);
    return narrowed(printer, type, text(printer, "oc_odd_float(%s)", number), mode);
}

/* What the printer makes of the instruction when its half operands are floats. */
static const char *in_floats(Printer *printer, LLVMValueRef instruction)
{
    g_autoptr(GHashTable) widths = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (is_half(LLVMGetOperand(instruction, i)))
            g_hash_table_insert(widths, LLVMGetOperand(instruction, i),
                                (char *)widened(printer, LLVMGetOperand(instruction, i)));
    printer->stand_ins = widths;
    const char *expression =
        LLVMIsACallInst(instruction)
            ? intrinsic_text(printer, instruction,
                             builtin_of(instruction)->call.name + strlen("llvm."))
            : operation_text(printer, instruction);
    printer->stand_ins = NULL;
    return expression;
}

static const char *half_argument(Printer *printer, LLVMValueRef call, unsigned index, bool moves)
{
    LLVMValueRef operand = LLVMGetOperand(call, index);
    const Demangled *callee = &builtin_of(call)->call;
    if (is_half(operand))
        return moves ? value_text(printer, operand) : widened(printer, operand);
    Param param = callee->params[index];
    if (param.is_pointer && g_str_has_prefix(param.type, "half")) {
        if (!moves)
            return "&oc_second";
        g_strlcpy(param.type, "ushort", sizeof param.type);
    }
    return argument_text(printer, operand, &param);
}

static const char *call_text(Printer *printer, LLVMValueRef call, bool moves)
{
    const char *name = builtin_of(call)->call.name;
    for (size_t i = 0; i < G_N_ELEMENTS(replaced); i++)
        if (builtin_matches(name, replaced[i].patterns))
            name = replaced[i].printed;
    if (g_str_has_prefix(name, "llvm."))
        return in_floats(printer, call);
    printer->needs_newer_language |= builtin_kind(call) == BUILTIN_COLLECTIVE;
    g_autoptr(GString) args = g_string_new(NULL);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        g_string_append_printf(args, "%s%s", i ? ", " : "", half_argument(printer, call, i, moves));
    return text(printer, "%s(%s)", name, args->str);
}

/* fract, modf and sincos. A fraction must stay below 1 when it is rounded. */
static const char *two_results_statement(Printer *printer, LLVMValueRef call, const char *result)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMValueRef pointer = LLVMGetOperand(call, 1);
    const char *first = call_text(printer, call, false);
    if (g_str_equal(builtin_of(call)->call.name, "fract"))
        first = text(printer, "(oc_first = %s, oc_first > 0x1.ffcp-1f ? 0x1.ffcp-1f : oc_first)",
                     first);
    return text(printer, "{ float%s oc_first, oc_second; %s = %s; *(%s %s *)%s = %s; }",
                lanes_text(printer, type), result, narrowed(printer, type, first, ""),
                space_text(ir_space(pointer)), type_text(printer, type),
                value_text(printer, pointer), narrowed(printer, type, "oc_second", ""));
}

static const char *half_call_statement(Printer *printer, LLVMValueRef call, const char *result)
{
    const Builtin *builtin = builtin_of(call);
    const char *name = builtin->call.name;
    LLVMTypeRef type = LLVMTypeOf(call);
    if (g_str_equal(name, "llvm.is.fpclass") || builtin->kind == BUILTIN_NONE)
        return NULL;
    if (builtin->kind == BUILTIN_PRINTF || g_str_has_prefix(name, "atom"))
        return text(printer, "%s;", refuse(printer, text(printer, "%s of a half", name)));
    if (builtin_matches(name, "fract modf sincos"))
        return two_results_statement(printer, call, result);

    bool moves = builtin_matches(name, MOVING);
    const char *value = NULL;
    if (g_str_has_prefix(name, "convert_half")) {
        const char *mode = strstr(name, "_rt");
        value = converted_to_half(printer, LLVMGetOperand(call, 0),
                                  half_argument(printer, call, 0, false), mode ? mode : "");
    } else if (g_str_equal(name, "nan")) {
        value = literal_text(printer, type, 0x7e00);
    } else {
        value = call_text(printer, call, moves);
        if (is_half(call) && !moves)
            value = narrowed(printer, type, value, "");
        /* A comparison of vectors gives lanes as wide as theirs. */
        else if (result && ir_is_vector(type) && !ir_is_float(type))
            value = text(printer, "convert_%s(%s)", type_text(printer, type), value);
    }
    return result ? text(printer, "%s = %s;", result, value) : text(printer, "%s;", value);
}

static const char *half_operation_text(Printer *printer, LLVMValueRef instruction)
{
    LLVMValueRef source = LLVMGetOperand(instruction, 0);
    switch (ir_opcode(instruction)) {
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFRem:
        return narrowed(printer, LLVMTypeOf(instruction), in_floats(printer, instruction), "");
    case LLVMFNeg:
        return text(printer, "%s ^ %s", value_text(printer, source),
                    literal_text(printer, LLVMTypeOf(source), 0x8000));
    case LLVMFCmp:
    case LLVMFPExt:
    case LLVMFPToUI:
    case LLVMFPToSI:
        return in_floats(printer, instruction);
    case LLVMSIToFP:
        return converted_to_half(printer, source, signed_text(printer, source), "");
    case LLVMUIToFP:
    case LLVMFPTrunc:
        return converted_to_half(printer, source, value_text(printer, source), "");
    default:
        return NULL;
    }
}

const char *half_statement(Printer *printer, LLVMValueRef instruction, const char *result)
{
    bool has_half = is_half(instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        has_half |= is_half(LLVMGetOperand(instruction, i));
    if (!has_half || !printer->kernel->plan->emulates_half)
        return NULL;
    if (LLVMIsACallInst(instruction))
        return half_call_statement(printer, instruction, result);
    const char *expression = half_operation_text(printer, instruction);
    return expression ? text(printer, "%s = %s;", result, expression) : NULL;
}
