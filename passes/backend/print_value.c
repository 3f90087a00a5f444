/* Types, constants and operands. */
#include "backend/printer.h"
#include "ir/constants.h"

#include <inttypes.h>

const char *text(Printer *printer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *made = g_strdup_vprintf(format, args);
    va_end(args);
    g_ptr_array_add(printer->texts, made);
    return made;
}

const char *refuse(Printer *printer, const char *what)
{
    Place place =
        printer->current ? ir_place(printer->current) : ir_own_place(printer->kernel->function);
    if (!printer->error)
        (void)fail_in(&printer->error, STATUS_UNSUPPORTED, place,
                      "oclude cannot print %s as OpenCL C; another -O level may avoid it", what);
    return "0";
}

static const char *refuse_type(Printer *printer, LLVMTypeRef type)
{
    char *name = LLVMPrintTypeToString(type);
    const char *placeholder = refuse(printer, text(printer, "a value of type %s", name));
    LLVMDisposeMessage(name);
    return placeholder;
}

bool first_mention(Printer *printer, const char *name)
{
    return g_hash_table_add(printer->declared, (void *)name);
}

unsigned width_of(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(ir_scalar(type))) {
    case LLVMIntegerTypeKind:
        return LLVMGetIntTypeWidth(ir_scalar(type));
    case LLVMHalfTypeKind:
        return 16;
    case LLVMFloatTypeKind:
        return 32;
    default:
        return 64;
    }
}

static unsigned power_of_two_from(unsigned number)
{
    return number <= 1 ? 1 : 1U << g_bit_storage(number - 1);
}

unsigned held_width(LLVMTypeRef type)
{
    return MAX(8, power_of_two_from(width_of(type)));
}

unsigned held_lanes(LLVMTypeRef type)
{
    unsigned lanes = ir_lanes(type);
    return !ir_is_vector(type) || lanes == 3 ? lanes : MAX(2, power_of_two_from(lanes));
}

bool is_wide(LLVMTypeRef type)
{
    return width_of(type) > 64;
}

const char *space_text(Space space)
{
    static const char *const names[] = {"__private", "__global", "__constant", "__local", ""};
    return names[space];
}

static const char *with_lanes(Printer *printer, const char *scalar, unsigned lanes)
{
    if (lanes <= MAX_NATIVE_LANES)
        return lanes == 1 ? scalar : text(printer, "%s%u", scalar, lanes);
    /* The optimiser takes vectors apart by casting them to longer ones. */
    const char *name = text(printer, "oc_%s%u", scalar, lanes);
    if (first_mention(printer, name))
        g_string_append_printf(printer->types, "    typedef struct { %s s[%u]; } %s;\n", scalar,
                               lanes, name);
    return name;
}

static const char *integer_name(LLVMTypeRef type)
{
    static const char *const names[] = {"uchar", "ushort", "uint", "ulong"};
    return names[g_bit_nth_lsf(MIN(held_width(type), 64) / 8, -1)];
}

/* What llvm.uadd.with.overflow and its kin return; held as a vector of two. */
static bool is_overflow_pair(LLVMTypeRef type)
{
    return LLVMCountStructElementTypes(type) == 2 &&
           LLVMGetTypeKind(LLVMStructGetTypeAtIndex(type, 0)) == LLVMIntegerTypeKind &&
           width_of(LLVMStructGetTypeAtIndex(type, 0)) <= 64 &&
           width_of(LLVMStructGetTypeAtIndex(type, 1)) == 1;
}

const char *type_text(Printer *printer, LLVMTypeRef type)
{
    unsigned lanes = held_lanes(type);
    /* Nothing looks into an event, and an image or sampler is named where it is used. */
    if (version_is_handle(type))
        return "ulong";
    switch (LLVMGetTypeKind(ir_scalar(type))) {
    case LLVMIntegerTypeKind:
        if (is_wide(type))
            return lanes == 1 && width_of(type) <= 128 ? "ulong2" : refuse_type(printer, type);
        return with_lanes(printer, integer_name(type), lanes);
    case LLVMHalfTypeKind:
        printer->uses_half = true;
        return with_lanes(printer, printer->kernel->plan->emulates_half ? "ushort" : "half", lanes);
    case LLVMFloatTypeKind:
        return with_lanes(printer, "float", lanes);
    case LLVMDoubleTypeKind:
        printer->uses_double = true;
        return with_lanes(printer, "double", lanes);
    case LLVMPointerTypeKind:
        if (lanes > 1 || LLVMGetPointerAddressSpace(type) > SPACE_GENERIC)
            return refuse_type(printer, type);
        if (LLVMGetPointerAddressSpace(type) == SPACE_GENERIC)
            return "ulong";
        return text(printer, "%s uchar *", space_text(LLVMGetPointerAddressSpace(type)));
    case LLVMStructTypeKind:
        if (is_overflow_pair(type))
            return with_lanes(printer, integer_name(LLVMStructGetTypeAtIndex(type, 0)), 2);
        return refuse_type(printer, type);
    default:
        return refuse_type(printer, type);
    }
}

const char *signed_type_text(Printer *printer, LLVMTypeRef type)
{
    return with_lanes(printer, integer_name(type) + 1, held_lanes(type));
}

const char *literal_text(Printer *printer, LLVMTypeRef type, uint64_t number)
{
    if (!ir_is_vector(type) && held_width(type) >= 32)
        return text(printer, "%" PRIu64 "%s", number, held_width(type) == 32 ? "U" : "UL");
    return text(printer, "((%s)(%" PRIu64 "UL))", type_text(printer, type), number);
}

const char *zero_text(Printer *printer, LLVMTypeRef type)
{
    return text(printer, held_lanes(type) > MAX_NATIVE_LANES ? "((%s){{0}})" : "((%s)(0))",
                type_text(printer, type));
}

const char *vector_text(Printer *printer, LLVMTypeRef type, const char *const *lanes)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < held_lanes(type); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "",
                               i < ir_lanes(type) ? lanes[i] : zero_text(printer, ir_scalar(type)));
    return text(printer, held_lanes(type) > MAX_NATIVE_LANES ? "((%s){{%s}})" : "((%s)(%s))",
                type_text(printer, type), list->str);
}

const char *wrapped_text(Printer *printer, LLVMTypeRef type, const char *expression)
{
    unsigned spare = held_width(type) - width_of(type);
    if (is_wide(type))
        return text(printer, "((%s) & (ulong2)(~0UL, ~0UL >> %u))", expression, spare);
    const char *name = type_text(printer, type);
    expression = text(printer, ir_is_vector(type) ? "as_%s(%s)" : "((%s)(%s))", name, expression);
    if (spare == 0)
        return expression;
    return text(printer, "((%s)(%s & %s))", name, expression,
                literal_text(printer, type, UINT64_MAX >> (64 - width_of(type))));
}

static const char *constant_text(Printer *printer, LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsAConstantExpr(constant))
        return operation_text(printer, constant);
    if (LLVMIsAConstantInt(constant) && is_wide(type)) {
        uint64_t halves[2];
        constant_halves(constant, halves);
        return text(printer, "((ulong2)(%" PRIu64 "UL, %" PRIu64 "UL))", halves[0], halves[1]);
    }
    if (LLVMIsAConstantInt(constant))
        return literal_text(printer, type, LLVMConstIntGetZExtValue(constant));
    if (LLVMIsUndef(constant) || LLVMIsNull(constant))
        return zero_text(printer, type);
    if (ir_is_vector(type)) {
        g_autofree const char **lanes = g_new0(const char *, ir_lanes(type));
        for (unsigned i = 0; i < ir_lanes(type); i++)
            lanes[i] = value_text(printer, LLVMGetAggregateElement(constant, i));
        return vector_text(printer, type, lanes);
    }
    if (LLVMIsAConstantFP(constant))
        return text(printer, "as_%s((%s)0x%" PRIx64 "UL)", type_text(printer, type),
                    integer_name(type), constant_bits(printer->kernel, constant));
    if (LLVMIsAConstantStruct(constant) && is_overflow_pair(type))
        return text(printer, "((%s)(%s, %s))", type_text(printer, type),
                    operand_text(printer, constant, 0), operand_text(printer, constant, 1));
    return refuse_type(printer, type);
}

const char *value_text(Printer *printer, LLVMValueRef value)
{
    if (printer->stand_ins && g_hash_table_contains(printer->stand_ins, value))
        return g_hash_table_lookup(printer->stand_ins, value);
    const char *name = g_hash_table_lookup(printer->names, unmerged(printer->kernel, value));
    if (name)
        return name;
    return LLVMIsAConstant(value)
               ? constant_text(printer, value)
               : refuse(printer, "an image, sampler or array chosen at run time");
}

const char *operand_text(Printer *printer, LLVMValueRef user, unsigned index)
{
    return value_text(printer, LLVMGetOperand(user, index));
}

const char *signed_text(Printer *printer, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (is_wide(type))
        return refuse(printer, "a signed operation on more than 64 bits");
    const char *name = signed_type_text(printer, type);
    const char *held = value_text(printer, value);
    unsigned spare = held_width(type) - width_of(type);
    if (spare == 0)
        return text(printer, ir_is_vector(type) ? "as_%s(%s)" : "((%s)%s)", name, held);
    if (ir_is_vector(type))
        return text(printer, "(as_%s(%s << %u) >> %u)", name, held, spare, spare);
    return text(printer, "((%s)((%s)(%s << %u) >> %u))", name, name, held, spare, spare);
}

const char *lane_text(Printer *printer, LLVMValueRef vector, unsigned lane)
{
    LLVMTypeRef type = LLVMTypeOf(vector);
    if (lane >= ir_lanes(type))
        return zero_text(printer, ir_scalar(type));
    if (LLVMIsAConstant(vector) && !LLVMIsAConstantExpr(vector))
        return value_text(printer, LLVMGetAggregateElement(vector, lane));
    return text(printer, held_lanes(type) > MAX_NATIVE_LANES ? "%s.s[%u]" : "%s.s%x",
                value_text(printer, vector), lane);
}
