/* Arithmetic, comparisons, casts and vector operations. */
#include "backend/printer.h"

#include <inttypes.h>

static const struct {
    const char *symbol;
    bool is_signed;
} operators[] = {
    [LLVMAdd] = {"+", false},  [LLVMSub] = {"-", false},  [LLVMMul] = {"*", false},
    [LLVMUDiv] = {"/", false}, [LLVMSDiv] = {"/", true},  [LLVMURem] = {"%", false},
    [LLVMSRem] = {"%", true},  [LLVMShl] = {"<<", false}, [LLVMLShr] = {">>", false},
    [LLVMAShr] = {">>", true}, [LLVMAnd] = {"&", false},  [LLVMOr] = {"|", false},
    [LLVMXor] = {"^", false},  [LLVMFAdd] = {"+", false}, [LLVMFSub] = {"-", false},
    [LLVMFMul] = {"*", false}, [LLVMFDiv] = {"/", false},
};

static const char *refuse_opcode(Printer *printer, LLVMValueRef value)
{
    return refuse(printer,
                  text(printer, "this '%s' instruction", ir_opcode_name(ir_opcode(value))));
}

static const char *integer_operand(Printer *printer, LLVMValueRef user, unsigned index,
                                   bool is_signed)
{
    LLVMValueRef operand = LLVMGetOperand(user, index);
    return is_signed ? signed_text(printer, operand) : value_text(printer, operand);
}

static const char *binary_text(Printer *printer, LLVMValueRef value)
{
    LLVMOpcode opcode = ir_opcode(value);
    LLVMTypeRef type = LLVMTypeOf(value);
    const char *a = integer_operand(printer, value, 0, operators[opcode].is_signed);
    const char *b = integer_operand(printer, value, 1, operators[opcode].is_signed);
    if (held_lanes(type) > MAX_NATIVE_LANES || (is_wide(type) && ir_is_division(opcode)))
        return refuse_opcode(printer, value);
    if (ir_is_float(type))
        return text(printer, "(%s %s %s)", a, operators[opcode].symbol, b);
    if (is_wide(type))
        return wrapped_text(printer, type,
                            text(printer, "oc_wide_%s(%s, %s)", ir_opcode_name(opcode), a, b));
    if (held_width(type) >= 32 && g_hash_table_contains(printer->kernel->exact, value))
        return wrapped_text(printer, type,
                            text(printer, "%s %s %s", integer_operand(printer, value, 0, true),
                                 operators[opcode].symbol,
                                 integer_operand(printer, value, 1, true)));
    /* C would widen a short to int, whose product can overflow. */
    bool widen = !ir_is_vector(type) && held_width(type) < 32 && !operators[opcode].is_signed;
    return wrapped_text(
        printer, type,
        text(printer, "%s%s %s %s", widen ? "(uint)" : "", a, operators[opcode].symbol, b));
}

/* Converts by value to a type with as many lanes. */
static const char *converted(Printer *printer, LLVMTypeRef like, const char *name, const char *from)
{
    return text(printer, ir_is_vector(like) ? "convert_%s(%s)" : "((%s)(%s))", name, from);
}

const char *truth_text(Printer *printer, LLVMTypeRef type, const char *comparison)
{
    return converted(printer, type, type_text(printer, type),
                     ir_is_vector(type) ? text(printer, "-(%s)", comparison) : comparison);
}

static const char *integer_comparison(Printer *printer, LLVMValueRef value)
{
    static const char *const symbols[] = {"==", "!=", ">", ">=", "<", "<=", ">", ">=", "<", "<="};
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(value);
    const char *symbol = symbols[predicate - LLVMIntEQ];
    LLVMValueRef first = LLVMGetOperand(value, 0);
    bool is_signed = predicate >= LLVMIntSGT && !ir_is_pointer(first);
    const char *a = integer_operand(printer, value, 0, is_signed);
    const char *b = integer_operand(printer, value, 1, is_signed);
    if (is_wide(LLVMTypeOf(first)))
        return text(printer, "%s.y == %s.y ? %s.x %s %s.x : %s.y %s %s.y", a, b, a, symbol, b, a,
                    symbol, b);
    return text(printer, "%s %s %s", a, symbol, b);
}

/* The predicates from 8 on are the negations of those below, in reverse order. */
static const char *float_comparison(Printer *printer, LLVMValueRef value)
{
    static const char *const symbols[] = {NULL, "==", ">", ">=", "<", "<="};
    unsigned predicate = LLVMGetFCmpPredicate(value);
    unsigned ordered = predicate > LLVMRealORD ? LLVMRealPredicateTrue - predicate : predicate;
    const char *a = operand_text(printer, value, 0);
    const char *b = operand_text(printer, value, 1);
    const char *comparison =
        ordered == LLVMRealPredicateFalse ? text(printer, "%s < %s", a, a)
        : ordered == LLVMRealONE          ? text(printer, "(%s < %s) | (%s > %s)", a, b, a, b)
        : ordered == LLVMRealORD          ? text(printer, "(%s == %s) & (%s == %s)", a, a, b, b)
                                          : text(printer, "%s %s %s", a, symbols[ordered], b);
    return ordered == predicate ? comparison : text(printer, "!(%s)", comparison);
}

static const char *resize_text(Printer *printer, LLVMValueRef value, bool is_signed)
{
    LLVMTypeRef to = LLVMTypeOf(value);
    LLVMTypeRef from = LLVMTypeOf(LLVMGetOperand(value, 0));
    const char *source = integer_operand(printer, value, 0, is_signed);
    if (is_wide(from) && !is_wide(to))
        source = text(printer, "%s.x", source);
    else if (is_wide(to) && !is_wide(from))
        source = text(printer, "(ulong2)((ulong)%s, %s < 0 ? ~0UL : 0UL)", source, source);
    return wrapped_text(printer, to, converted(printer, to, type_text(printer, to), source));
}

static const char *space_cast_text(Printer *printer, LLVMValueRef value)
{
    LLVMValueRef source = LLVMGetOperand(value, 0);
    if (ir_space(value) == SPACE_GENERIC)
        return LLVMIsNull(source) ? "0UL"
                                  : text(printer, "((ulong)%s + oc_tag(%d))",
                                         value_text(printer, source), ir_space(source));
    if (ir_space(source) != SPACE_GENERIC)
        return refuse_opcode(printer, value);
    const char *generic = value_text(printer, source);
    return text(printer, "((%s)(%s ? %s - oc_tag(%d) : 0))", type_text(printer, LLVMTypeOf(value)),
                generic, generic, ir_space(value));
}

static const char *cast_text(Printer *printer, LLVMValueRef value)
{
    LLVMTypeRef to = LLVMTypeOf(value);
    LLVMOpcode opcode = ir_opcode(value);
    const char *source = integer_operand(printer, value, 0, opcode == LLVMSIToFP);
    if (is_wide(to) || is_wide(LLVMTypeOf(LLVMGetOperand(value, 0))))
        return refuse_opcode(printer, value);
    if (opcode == LLVMIntToPtr || opcode == LLVMPtrToInt)
        source = text(printer, "(ulong)%s", source);
    source = converted(
        printer, to, opcode == LLVMFPToSI ? signed_type_text(printer, to) : type_text(printer, to),
        source);
    return ir_is_float(to) || opcode == LLVMIntToPtr ? source : wrapped_text(printer, to, source);
}

static const char *address_text(Printer *printer, LLVMValueRef gep)
{
    g_autoptr(GArray) terms = g_array_new(false, false, sizeof(GepTerm));
    g_autoptr(GString) offset = g_string_new(NULL);
    int64_t constant = ir_gep_terms(printer->kernel->layout, gep, terms);
    for (size_t i = 0; i < terms->len; i++) {
        const GepTerm *term = &g_array_index(terms, GepTerm, i);
        g_string_append_printf(offset, "(long)%s * %" PRId64 "L + ",
                               signed_text(printer, term->index), term->stride);
    }
    return text(printer, "(%s + (%s%" PRId64 "L))", operand_text(printer, gep, 0), offset->str,
                constant);
}

static const char *select_text(Printer *printer, LLVMValueRef value)
{
    LLVMValueRef condition = LLVMGetOperand(value, 0);
    const char *chosen = operand_text(printer, value, 1);
    const char *other = operand_text(printer, value, 2);
    if (!ir_is_vector(LLVMTypeOf(condition)))
        return text(printer, "(%s ? %s : %s)", value_text(printer, condition), chosen, other);
    return text(printer, "select(%s, %s, -convert_%s(%s))", other, chosen,
                signed_type_text(printer, LLVMTypeOf(value)), value_text(printer, condition));
}

/* The lanes of a shuffle, or of an insertion at a constant position. */
static const char *rearranged_text(Printer *printer, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned source_lanes = ir_lanes(LLVMTypeOf(LLVMGetOperand(value, 0)));
    g_autofree const char **lanes = g_new(const char *, ir_lanes(type));
    for (unsigned i = 0; i < ir_lanes(type); i++) {
        if (ir_opcode(value) == LLVMInsertElement) {
            lanes[i] = i == LLVMConstIntGetZExtValue(LLVMGetOperand(value, 2))
                           ? operand_text(printer, value, 1)
                           : lane_text(printer, LLVMGetOperand(value, 0), i);
            continue;
        }
        int from = MAX(LLVMGetMaskValue(value, i), 0);
        lanes[i] =
            lane_text(printer, LLVMGetOperand(value, from / source_lanes), from % source_lanes);
    }
    return vector_text(printer, type, lanes);
}

static bool is_exact(LLVMTypeRef type)
{
    return held_width(type) == width_of(type) && held_lanes(type) == ir_lanes(type) &&
           ir_lanes(type) != 3 && ir_lanes(type) <= MAX_NATIVE_LANES;
}

/* Casts between a mask of i1 lanes and an integer, as any() and all() become. */
static const char *mask_cast_text(Printer *printer, LLVMValueRef value)
{
    LLVMValueRef source = LLVMGetOperand(value, 0);
    LLVMTypeRef to = LLVMTypeOf(value);
    if (ir_is_vector(to) == ir_is_vector(LLVMTypeOf(source)) || is_wide(to) ||
        is_wide(LLVMTypeOf(source)) || ir_is_float(to) || ir_is_float(LLVMTypeOf(source)))
        return refuse_opcode(printer, value);
    if (ir_is_vector(to)) {
        g_autofree const char **lanes = g_new(const char *, ir_lanes(to));
        for (unsigned i = 0; i < ir_lanes(to); i++)
            lanes[i] = wrapped_text(
                printer, ir_scalar(to),
                text(printer, "%s >> %u", value_text(printer, source), i * width_of(to)));
        return vector_text(printer, to, lanes);
    }
    const char *bits = "0UL";
    for (unsigned i = 0; i < ir_lanes(LLVMTypeOf(source)); i++)
        bits = text(printer, "%s | (ulong)%s << %u", bits, lane_text(printer, source, i),
                    i * width_of(LLVMTypeOf(source)));
    return wrapped_text(printer, to, bits);
}

static bool has_packed_lanes(LLVMTypeRef type)
{
    return ir_is_vector(type) && held_width(type) != width_of(type);
}

/* NULL when it takes a union. */
static const char *bitcast_text(Printer *printer, LLVMValueRef value)
{
    LLVMTypeRef to = LLVMTypeOf(value);
    LLVMTypeRef from = LLVMTypeOf(LLVMGetOperand(value, 0));
    if (ir_is_pointer(value))
        return operand_text(printer, value, 0);
    if (has_packed_lanes(to) || has_packed_lanes(from))
        return mask_cast_text(printer, value);
    if (is_exact(to) && is_exact(from))
        return text(printer, "as_%s(%s)", type_text(printer, to), operand_text(printer, value, 0));
    return NULL;
}

/* NULL for the few operations that take more than an expression. */
static const char *expression_text(Printer *printer, LLVMValueRef value)
{
    LLVMOpcode opcode = ir_opcode(value);
    if (opcode < G_N_ELEMENTS(operators) && operators[opcode].symbol)
        return binary_text(printer, value);
    switch (opcode) {
    case LLVMFRem:
        return text(printer, "fmod(%s, %s)", operand_text(printer, value, 0),
                    operand_text(printer, value, 1));
    case LLVMFNeg:
        return text(printer, "(-%s)", operand_text(printer, value, 0));
    case LLVMFreeze:
        return operand_text(printer, value, 0);
    case LLVMICmp:
        return truth_text(printer, LLVMTypeOf(value), integer_comparison(printer, value));
    case LLVMFCmp:
        return truth_text(printer, LLVMTypeOf(value), float_comparison(printer, value));
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
        return resize_text(printer, value, opcode == LLVMSExt);
    case LLVMFPToUI:
    case LLVMFPToSI:
    case LLVMUIToFP:
    case LLVMSIToFP:
    case LLVMFPTrunc:
    case LLVMFPExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
        return cast_text(printer, value);
    case LLVMAddrSpaceCast:
        return space_cast_text(printer, value);
    case LLVMBitCast:
        return bitcast_text(printer, value);
    case LLVMGetElementPtr:
        return address_text(printer, value);
    case LLVMSelect:
        return select_text(printer, value);
    case LLVMExtractElement:
        if (!LLVMIsAConstantInt(LLVMGetOperand(value, 1)))
            return NULL;
        return lane_text(printer, LLVMGetOperand(value, 0),
                         LLVMConstIntGetZExtValue(LLVMGetOperand(value, 1)));
    case LLVMInsertElement:
        return LLVMIsAConstantInt(LLVMGetOperand(value, 2)) ? rearranged_text(printer, value)
                                                            : NULL;
    case LLVMShuffleVector:
        return LLVMIsAInstruction(value) ? rearranged_text(printer, value)
                                         : refuse_opcode(printer, value);
    case LLVMExtractValue:
        return text(printer, "%s.s%u", operand_text(printer, value, 0), LLVMGetIndices(value)[0]);
    default:
        return refuse_opcode(printer, value);
    }
}

const char *operation_text(Printer *printer, LLVMValueRef value)
{
    const char *expression = expression_text(printer, value);
    return expression ? expression : refuse_opcode(printer, value);
}

static const char *indexed_lane_statement(Printer *printer, LLVMValueRef instruction,
                                          const char *result)
{
    LLVMTypeRef vector = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    bool inserts = ir_opcode(instruction) == LLVMInsertElement;
    const char *lane = text(printer, "u.s[%s %% %u]",
                            operand_text(printer, instruction, 1 + inserts), ir_lanes(vector));
    return text(printer, "{ union { %s v; %s s[%u]; } u; u.v = %s; %s }",
                type_text(printer, vector), type_text(printer, ir_scalar(vector)), ir_lanes(vector),
                operand_text(printer, instruction, 0),
                inserts ? text(printer, "%s = %s; %s = u.v;", lane,
                               operand_text(printer, instruction, 1), result)
                        : text(printer, "%s = %s;", result, lane));
}

const char *operation_statement(Printer *printer, LLVMValueRef instruction, const char *result)
{
    const char *expression = expression_text(printer, instruction);
    if (expression)
        return text(printer, "%s = %s;", result, expression);
    if (ir_opcode(instruction) != LLVMBitCast)
        return indexed_lane_statement(printer, instruction, result);

    LLVMTypeRef to = LLVMTypeOf(instruction);
    bool is_integer = LLVMGetTypeKind(to) == LLVMIntegerTypeKind;
    return text(printer, "{ union { %s from; %s to; } u; u.to = %s; u.from = %s; %s = %s; }",
                type_text(printer, LLVMTypeOf(LLVMGetOperand(instruction, 0))),
                type_text(printer, to), zero_text(printer, to),
                operand_text(printer, instruction, 0), result,
                is_integer ? wrapped_text(printer, to, "u.to") : "u.to");
}
