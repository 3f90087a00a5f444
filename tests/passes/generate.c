#include "generate.h"

#include "plain.h"

#define MAX_DEPTH 3
#define PICK(generator, ...)                                                                       \
    ((const char *[]){__VA_ARGS__})[below(generator, G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))]

typedef struct {
    unsigned bits;
    char text[24];
} Value;

typedef struct {
    GRand *random;
    GString *text;
    GArray *scope; /* Value; those that dominate the current block */
    unsigned names;
    unsigned block;
    unsigned usual_bits;
} Generator;

static unsigned below(Generator *generator, size_t limit)
{
    return g_rand_int_range(generator->random, 0, (int)limit);
}

#define emit(generator, ...) g_string_append_printf((generator)->text, __VA_ARGS__)

static Value named(Generator *generator, unsigned bits)
{
    Value value = {bits};
    g_snprintf(value.text, sizeof value.text, "%%v%u", generator->names++);
    return value;
}

static Value literal(unsigned bits, Wide number)
{
    Value value = {bits};
    g_snprintf(value.text, sizeof value.text, "%ld", (long)number);
    return value;
}

static Value G_GNUC_PRINTF(3, 4)
    define(Generator *generator, unsigned bits, const char *format, ...)
{
    Value value = named(generator, bits);
    va_list args;
    va_start(args, format);
    g_autofree char *operation = g_strdup_vprintf(format, args);
    va_end(args);
    emit(generator, "  %s = %s\n", value.text, operation);
    g_array_append_val(generator->scope, value);
    return value;
}

static Value cast(Generator *generator, Value value, unsigned bits)
{
    if (value.bits == bits)
        return value;
    return define(generator, bits, "%s i%u %s to i%u",
                  bits < value.bits ? "trunc" : PICK(generator, "sext", "zext"), value.bits,
                  value.text, bits);
}

/* Recent values are likelier, so that chains form and branches bear on what follows them. */
static Value variable(Generator *generator, unsigned bits)
{
    size_t count = generator->scope->len;
    Value value = {0};
    for (int tries = 0; tries < 2 && value.bits <= 1; tries++)
        value = g_array_index(generator->scope, Value,
                              count - 1 - below(generator, below(generator, 3) ? 5 : count));
    return cast(generator, value, bits);
}

static Value operand(Generator *generator, unsigned bits)
{
    return below(generator, 2) ? variable(generator, bits)
                               : literal(bits, plain_random(generator->random, bits));
}

static unsigned some_width(Generator *generator)
{
    return below(generator, 4) ? generator->usual_bits : 8U << below(generator, 4);
}

static Value compare(Generator *generator, Value a, Value b)
{
    return define(
        generator, 1, "icmp %s i%u %s, %s",
        PICK(generator, "eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"), a.bits,
        a.text, b.text);
}

static Value condition(Generator *generator)
{
    unsigned kind = below(generator, 12);
    if (kind == 0)
        return variable(generator, 1);
    if (kind > 3) {
        Value a = variable(generator, some_width(generator));
        return compare(generator, a, operand(generator, a.bits));
    }
    Value a = condition(generator);
    Value b = condition(generator);
    if (kind == 1)
        return define(generator, 1, "%s i1 %s, %s", PICK(generator, "and", "or", "xor"), a.text,
                      b.text);
    const char *fixed = PICK(generator, "true", "false");
    return define(generator, 1, "select i1 %s, i1 %s, i1 %s", a.text, kind == 2 ? b.text : fixed,
                  kind == 2 ? fixed : b.text);
}

static void add_arithmetic(Generator *generator)
{
    Value a = variable(generator, some_width(generator));
    Value b = operand(generator, a.bits);
    /* Flags promise what a faulty kernel does not keep. */
    const char *opcode =
        PICK(generator, "add", "add", "add nsw", "add nuw", "sub", "sub nsw", "mul", "udiv", "sdiv",
             "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor");
    bool swaps = below(generator, 6) == 0;
    define(generator, a.bits, "%s i%u %s, %s", opcode, a.bits, swaps ? b.text : a.text,
           swaps ? a.text : b.text);
}

static void add_call(Generator *generator)
{
    Value a = variable(generator, 32);
    Value b = operand(generator, 32);
    Value c = operand(generator, 32);
    if (below(generator, 3))
        define(generator, 32, "call i32 @%s(i32 %s, i32 %s)",
               PICK(generator, "llvm.smin.i32", "llvm.smax.i32", "llvm.umin.i32", "llvm.umax.i32",
                    "_Z3minii", "_Z3maxii", "_Z3minjj", "_Z3maxjj", "_Z5mul24ii"),
               a.text, b.text);
    else
        define(generator, 32, "call i32 @%s(i32 %s, i32 %s, i32 %s)",
               PICK(generator, "_Z5clampiii", "_Z5clampjjj", "_Z5mad24iii"), a.text, b.text,
               c.text);
}

static void add_select(Generator *generator)
{
    Value a = variable(generator, some_width(generator));
    Value b = operand(generator, a.bits);
    Value test = below(generator, 2) ? compare(generator, a, operand(generator, a.bits))
                                     : condition(generator);
    bool swaps = below(generator, 2);
    define(generator, a.bits, "select i1 %s, i%u %s, i%u %s", test.text, a.bits,
           swaps ? b.text : a.text, a.bits, swaps ? a.text : b.text);
}

static void add_access(Generator *generator)
{
    bool loads = below(generator, 3) == 0;
    Value index = variable(generator, 64);
    Value address = named(generator, 0);
    emit(generator, "  %s = getelementptr i32, ptr addrspace(1) %%%s, i64 %s\n", address.text,
         loads ? "in" : "out", index.text);
    if (loads)
        define(generator, 32, "load i32, ptr addrspace(1) %s, align 4", address.text);
    else
        emit(generator, "  store i32 1, ptr addrspace(1) %s, align 4\n", address.text);
}

static void start_block(Generator *generator, unsigned block)
{
    emit(generator, "b%u:\n", block);
    generator->block = block;
}

static void add_statements(Generator *generator, unsigned depth);

/* With one arm, the other edge leads straight to the join. */
static void add_branch(Generator *generator, unsigned depth)
{
    unsigned bits = some_width(generator);
    Value before = operand(generator, bits);
    Value values[] = {before, before};
    Value test = condition(generator);
    unsigned from[] = {generator->block, generator->block};
    unsigned join = generator->names++;
    unsigned arms[] = {generator->names++, generator->names++};
    unsigned missing = below(generator, 3);
    emit(generator, "  br i1 %s, label %%b%u, label %%b%u\n", test.text,
         missing == 0 ? join : arms[0], missing == 1 ? join : arms[1]);
    for (unsigned arm = 0, outer = generator->scope->len; arm < 2; arm++) {
        if (arm == missing)
            continue;
        start_block(generator, arms[arm]);
        add_statements(generator, depth + 1);
        values[arm] = operand(generator, bits);
        from[arm] = generator->block;
        emit(generator, "  br label %%b%u\n", join);
        g_array_set_size(generator->scope, outer);
    }
    start_block(generator, join);
    define(generator, bits, "phi i%u [%s, %%b%u], [%s, %%b%u]", bits, values[0].text, from[0],
           values[1].text, from[1]);
}

/* A counter and one more value go round. The test stands at the top or at the bottom. */
static void add_loop(Generator *generator, unsigned depth)
{
    unsigned bits = some_width(generator);
    Value start = operand(generator, bits);
    Value first = operand(generator, bits);
    Value limit = operand(generator, bits);
    bool rises = below(generator, 3);
    Value step = below(generator, 6)
                     ? literal(bits, (Wide)(rises ? 1 : -1) * (1 + below(generator, 3)))
                     : operand(generator, bits);
    const char *stays = rises ? PICK(generator, "slt", "slt", "sle", "ult", "ule", "ne")
                              : PICK(generator, "sgt", "sgt", "sge", "ugt");
    Value next = named(generator, bits);
    Value carried = named(generator, bits);
    unsigned header = generator->names++;
    unsigned body = generator->names++;
    unsigned latch = generator->names++;
    unsigned end = generator->names++;
    unsigned before = generator->block;
    bool tests_first = below(generator, 2);

    emit(generator, "  br label %%b%u\n", header);
    start_block(generator, header);
    define(generator, bits, "phi i%u [%s, %%b%u], [%s, %%b%u]", bits, first.text, before,
           carried.text, latch);
    Value counter = define(generator, bits, "phi i%u [%s, %%b%u], [%s, %%b%u]", bits, start.text,
                           before, next.text, latch);
    size_t outer = generator->scope->len;
    if (tests_first) {
        Value test =
            define(generator, 1, "icmp %s i%u %s, %s", stays, bits, counter.text, limit.text);
        emit(generator, "  br i1 %s, label %%b%u, label %%b%u\n", test.text, body, end);
        start_block(generator, body);
    }
    add_statements(generator, depth + 1);
    Value last = variable(generator, bits);
    emit(generator, "  br label %%b%u\n", latch);
    start_block(generator, latch);
    emit(generator, "  %s = freeze i%u %s\n", carried.text, bits, last.text);
    emit(generator, "  %s = add nsw i%u %s, %s\n", next.text, bits, counter.text, step.text);
    if (tests_first) {
        emit(generator, "  br label %%b%u\n", header);
        g_array_set_size(generator->scope, outer);
    } else {
        Value test = define(generator, 1, "icmp %s i%u %s, %s", stays, bits, next.text, limit.text);
        emit(generator, "  br i1 %s, label %%b%u, label %%b%u\n", test.text, header, end);
        g_array_append_val(generator->scope, next);
    }
    start_block(generator, end);
}

static void add_statements(Generator *generator, unsigned depth)
{
    for (unsigned left = (depth ? 1 : 4) + below(generator, 4); left > 0; left--) {
        unsigned kind = below(generator, depth < MAX_DEPTH - 1 ? 12 : 9);
        if (kind < 4)
            add_arithmetic(generator);
        else if (kind < 7)
            add_access(generator);
        else if (kind < 9)
            (kind == 7 ? add_call : add_select)(generator);
        else
            (kind == 11 ? add_loop : add_branch)(generator, depth);
    }
}

static const char preamble[] = "target triple = \"spir64\"\n"
                               "declare i32 @llvm.smin.i32(i32, i32)\n"
                               "declare i32 @llvm.smax.i32(i32, i32)\n"
                               "declare i32 @llvm.umin.i32(i32, i32)\n"
                               "declare i32 @llvm.umax.i32(i32, i32)\n"
                               "declare i32 @_Z3minii(i32, i32)\n"
                               "declare i32 @_Z3maxii(i32, i32)\n"
                               "declare i32 @_Z3minjj(i32, i32)\n"
                               "declare i32 @_Z3maxjj(i32, i32)\n"
                               "declare i32 @_Z5mul24ii(i32, i32)\n"
                               "declare i32 @_Z5mad24iii(i32, i32, i32)\n"
                               "declare i32 @_Z5clampiii(i32, i32, i32)\n"
                               "declare i32 @_Z5clampjjj(i32, i32, i32)\n"
                               "declare i64 @_Z13get_global_idj(i32)\n"
                               "declare i64 @_Z12get_local_idj(i32)\n"
                               "declare i64 @_Z12get_group_idj(i32)\n"
                               "declare i64 @_Z15get_global_sizej(i32)\n"
                               "declare i64 @_Z14get_local_sizej(i32)\n"
                               "declare i64 @_Z14get_num_groupsj(i32)\n"
                               "declare i64 @_Z17get_global_offsetj(i32)\n"
                               "define spir_kernel void @k(ptr addrspace(1) %in, "
                               "ptr addrspace(1) %out, i8 %v0, i16 %v1, i32 %v2, i64 %v3) {\n";

char *generate_kernel(GRand *random)
{
    g_autoptr(GArray) scope = g_array_new(false, false, sizeof(Value));
    Generator *generator = &(Generator){random, g_string_new(preamble), scope};
    generator->usual_bits = 8U << below(generator, 4);
    for (unsigned bits = 8; bits <= 64; bits *= 2) {
        Value scalar = named(generator, bits);
        g_array_append_val(scope, scalar);
    }
    start_block(generator, generator->names++);
    const char *size = PICK(generator, "_Z15get_global_sizej", "_Z14get_local_sizej",
                            "_Z14get_num_groupsj", "_Z17get_global_offsetj");
    const char *id =
        PICK(generator, "_Z13get_global_idj", "_Z12get_local_idj", "_Z12get_group_idj");
    define(generator, 64, "call i64 @%s(i32 %u)", size, below(generator, 2));
    define(generator, 64, "call i64 @%s(i32 %u)", id, below(generator, 2));
    define(generator, 64, "call i64 @_Z13get_global_idj(i32 0)");
    add_statements(generator, 0);
    emit(generator, "  ret void\n}\n");
    return g_string_free(generator->text, false);
}
