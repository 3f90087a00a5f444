/* LLVM's intrinsics, in terms of OpenCL's built-ins. */
#include "backend/printer.h"

typedef enum { ON_FLOATS, ON_UNSIGNED, ON_SIGNED } Operands;

static const struct {
    const char *intrinsic;
    const char *builtin;
    unsigned arity;
    Operands operands;
    bool any_width; /* right also when the type has spare bits */
} direct[] = {
    {"smax", "max", 2, ON_SIGNED, true},
    {"smin", "min", 2, ON_SIGNED, true},
    {"umax", "max", 2, ON_UNSIGNED, true},
    {"umin", "min", 2, ON_UNSIGNED, true},
    {"abs", "abs", 1, ON_SIGNED, true},
    {"ctpop", "popcount", 1, ON_UNSIGNED, true},
    {"ctlz", "clz", 1, ON_UNSIGNED, false},
    {"usub.sat", "sub_sat", 2, ON_UNSIGNED, true},
    {"uadd.sat", "add_sat", 2, ON_UNSIGNED, false},
    {"sadd.sat", "add_sat", 2, ON_SIGNED, false},
    {"ssub.sat", "sub_sat", 2, ON_SIGNED, false},
    {"expect", "", 1, ON_UNSIGNED, true},
    {"fma", "fma", 3, ON_FLOATS, true},
    {"fabs", "fabs", 1, ON_FLOATS, true},
    {"sqrt", "sqrt", 1, ON_FLOATS, true},
    {"copysign", "copysign", 2, ON_FLOATS, true},
    {"minnum", "fmin", 2, ON_FLOATS, true},
    {"maxnum", "fmax", 2, ON_FLOATS, true},
    {"floor", "floor", 1, ON_FLOATS, true},
    {"ceil", "ceil", 1, ON_FLOATS, true},
    {"trunc", "trunc", 1, ON_FLOATS, true},
    {"rint", "rint", 1, ON_FLOATS, true},
    {"nearbyint", "rint", 1, ON_FLOATS, true},
    {"round", "round", 1, ON_FLOATS, true},
    {"sin", "sin", 1, ON_FLOATS, true},
    {"cos", "cos", 1, ON_FLOATS, true},
    {"exp", "exp", 1, ON_FLOATS, true},
    {"exp2", "exp2", 1, ON_FLOATS, true},
    {"log", "log", 1, ON_FLOATS, true},
    {"log2", "log2", 1, ON_FLOATS, true},
    {"log10", "log10", 1, ON_FLOATS, true},
    {"pow", "pow", 2, ON_FLOATS, true},
    {"canonicalize", "", 1, ON_FLOATS, true},
};

static const char *direct_text(Printer *printer, LLVMValueRef call, size_t row)
{
    const char *args = NULL;
    for (unsigned i = 0; i < direct[row].arity; i++) {
        const char *arg = direct[row].operands == ON_SIGNED
                              ? signed_text(printer, LLVMGetOperand(call, i))
                              : operand_text(printer, call, i);
        args = args ? text(printer, "%s, %s", args, arg) : arg;
    }
    const char *result = text(printer, "%s(%s)", direct[row].builtin, args);
    return direct[row].operands == ON_FLOATS ? result
                                             : wrapped_text(printer, LLVMTypeOf(call), result);
}

/* Reverses the order of the groups of `group` bits. */
static const char *reversed_text(Printer *printer, LLVMValueRef call, unsigned group)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    const char *result = literal_text(printer, type, 0);
    for (unsigned at = 0; at < width_of(type); at += group)
        result =
            text(printer, "%s | (%s >> %u & %s) << %u", result, operand_text(printer, call, 0), at,
                 literal_text(printer, type, (1U << group) - 1), width_of(type) - group - at);
    return wrapped_text(printer, type, result);
}

static const char *funnel_text(Printer *printer, LLVMValueRef call, bool left)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    const char *high = operand_text(printer, call, 0);
    const char *low = operand_text(printer, call, 1);
    const char *by = text(printer, "(%s %% %s)", operand_text(printer, call, 2),
                          literal_text(printer, type, width_of(type)));
    const char *rest =
        text(printer, "(%s - %s)", literal_text(printer, type, width_of(type) - 1), by);
    return wrapped_text(printer, type,
                        left ? text(printer, "%s << %s | %s >> 1 >> %s", high, by, low, rest)
                             : text(printer, "%s << 1 << %s | %s >> %s", high, rest, low, by));
}

static const char *trailing_zeros_text(Printer *printer, LLVMValueRef call)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    const char *x = operand_text(printer, call, 0);
    const char *below = text(printer, "~%s & (%s - %s)", x, x, literal_text(printer, type, 1));
    return text(printer, "popcount(%s)", wrapped_text(printer, type, below));
}

/* `name` is such as "smul.with.overflow". */
static const char *overflow_text(Printer *printer, LLVMValueRef call, const char *name)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, 0));
    bool is_signed = name[0] == 's';
    bool product = name[1] == 'm';
    const char *held = is_signed ? signed_type_text(printer, type) : type_text(printer, type);
    const char *a = operand_text(printer, call, 0);
    const char *b = operand_text(printer, call, 1);
    const char *result = text(printer, "(%s)((ulong)%s %s %s)", held, a,
                              product          ? "*"
                              : name[1] == 'a' ? "+"
                                               : "-",
                              b);
    const char *args = text(printer, "(%s)%s, (%s)%s", held, a, held, b);
    const char *overflowed = product
                                 ? text(printer, "mul_hi(%s) != (%s < 0 ? -1 : 0)", args, result)
                                 : text(printer, "%.3s_sat(%s) != %s", name + 1, args, result);
    return text(printer, "(%s)(%s, %s)", type_text(printer, LLVMTypeOf(call)), result, overflowed);
}

/* -1, 0 or 1. */
static const char *ordering_text(Printer *printer, LLVMValueRef call, bool is_signed)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    const char *(*read)(Printer *, LLVMValueRef) = is_signed ? signed_text : value_text;
    const char *a = read(printer, LLVMGetOperand(call, 0));
    const char *b = read(printer, LLVMGetOperand(call, 1));
    /* A vector comparison gives -1 for true. */
    return wrapped_text(printer, type,
                        ir_is_vector(type) ? text(printer, "convert_%s((%s < %s) - (%s > %s))",
                                                  signed_type_text(printer, type), a, b, a, b)
                                           : text(printer, "(%s > %s) - (%s < %s)", a, b, a, b));
}

/* Tests the bits, since a device may flush subnormal numbers, or assume that there is no NaN. */
static const char *class_test_text(Printer *printer, LLVMValueRef call)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, 0));
    LLVMTypeRef bits = kernel_int_type(printer->kernel, width_of(type));
    bits = ir_is_vector(type) ? LLVMVectorType(bits, ir_lanes(type)) : bits;
    uint64_t sign = UINT64_C(1) << (width_of(type) - 1);
    uint64_t normal = UINT64_C(1) << (width_of(type) == 16 ? 10 : width_of(type) == 32 ? 23 : 52);
    uint64_t infinity = sign - normal;
    uint64_t quiet = infinity + normal / 2;
    /* The first and last bit pattern of each class, with its bit in the mask. */
    const struct {
        unsigned bit;
        uint64_t first, last;
    } classes[] = {
        {0, infinity + 1, quiet - 1},
        {0, sign + infinity + 1, sign + quiet - 1},
        {1, quiet, sign - 1},
        {1, sign + quiet, sign + (sign - 1)},
        {2, sign + infinity, sign + infinity},
        {3, sign + normal, sign + infinity - 1},
        {4, sign + 1, sign + normal - 1},
        {5, sign, sign},
        {6, 0, 0},
        {7, 1, normal - 1},
        {8, normal, infinity - 1},
        {9, infinity, infinity},
    };
    const char *x =
        text(printer, "as_%s(%s)", type_text(printer, bits), operand_text(printer, call, 0));
    const char *test = text(printer, "(%s != %s)", x, x);
    for (size_t i = 0; i < G_N_ELEMENTS(classes); i++)
        if (LLVMConstIntGetZExtValue(LLVMGetOperand(call, 1)) >> classes[i].bit & 1)
            test = text(printer, "%s | ((%s >= %s) & (%s <= %s))", test, x,
                        literal_text(printer, bits, classes[i].first), x,
                        literal_text(printer, bits, classes[i].last));
    return truth_text(printer, LLVMTypeOf(call), test);
}

const char *intrinsic_text(Printer *printer, LLVMValueRef call, const char *name)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, 0));
    bool exact = held_width(type) == width_of(type);
    if (is_wide(type) || held_lanes(type) > MAX_NATIVE_LANES)
        return refuse(printer, text(printer, "llvm.%s on so large a type", name));
    for (size_t row = 0; row < G_N_ELEMENTS(direct); row++)
        if (g_str_equal(name, direct[row].intrinsic) && (exact || direct[row].any_width))
            return direct_text(printer, call, row);
    if (g_str_equal(name, "bswap") || g_str_equal(name, "bitreverse"))
        return reversed_text(printer, call, name[1] == 's' ? 8 : 1);
    if (g_str_equal(name, "fshl") || g_str_equal(name, "fshr"))
        return funnel_text(printer, call, name[3] == 'l');
    if (g_str_equal(name, "scmp") || g_str_equal(name, "ucmp"))
        return ordering_text(printer, call, name[0] == 's');
    if (g_str_equal(name, "is.fpclass"))
        return class_test_text(printer, call);
    if (g_str_equal(name, "cttz"))
        return trailing_zeros_text(printer, call);
    if (g_str_has_suffix(name, ".with.overflow") && exact && !ir_is_vector(type))
        return overflow_text(printer, call, name);
    return refuse(printer, text(printer, "llvm.%s", name));
}
