#include "plain.h"

Wide plain_unsigned(Wide value, unsigned bits)
{
    return value & (((Wide)1 << bits) - 1);
}

Wide plain_wrapped(Wide value, unsigned bits)
{
    Wide low = plain_unsigned(value, bits);
    return bits > 1 && low >> (bits - 1) ? low - ((Wide)1 << bits) : low;
}

static Wide as_signed(Wide value, unsigned bits)
{
    return bits == 1 ? -value : value;
}

Wide plain_operate(LLVMOpcode opcode, Wide a, Wide b, unsigned bits)
{
    Wide unsigned_a = plain_unsigned(a, bits);
    Wide unsigned_b = plain_unsigned(b, bits);
    unsigned count = unsigned_b % bits;
    if (ir_is_division(opcode) && b == 0)
        return 0;
    switch (opcode) {
    case LLVMAdd:
        return a + b;
    case LLVMSub:
        return a - b;
    case LLVMMul:
        return a * b;
    case LLVMUDiv:
        return unsigned_a / unsigned_b;
    case LLVMSDiv:
        return as_signed(a, bits) / as_signed(b, bits);
    case LLVMURem:
        return unsigned_a % unsigned_b;
    case LLVMSRem:
        return as_signed(a, bits) % as_signed(b, bits);
    case LLVMShl:
        return a * ((Wide)1 << count);
    case LLVMLShr:
        return unsigned_a >> count;
    case LLVMAShr:
        return a >> count;
    case LLVMAnd:
        return a & b;
    case LLVMOr:
        return a | b;
    default:
        g_assert_cmpint(opcode, ==, LLVMXor);
        return a ^ b;
    }
}

bool plain_compare(LLVMIntPredicate predicate, Wide a, Wide b, unsigned bits)
{
    Wide (*read)(Wide, unsigned) = predicate >= LLVMIntSGT ? as_signed : plain_unsigned;
    Wide difference = read(a, bits) - read(b, bits);
    switch (predicate) {
    case LLVMIntEQ:
        return difference == 0;
    case LLVMIntNE:
        return difference != 0;
    case LLVMIntUGT:
    case LLVMIntSGT:
        return difference > 0;
    case LLVMIntUGE:
    case LLVMIntSGE:
        return difference >= 0;
    case LLVMIntULT:
    case LLVMIntSLT:
        return difference < 0;
    default:
        return difference <= 0;
    }
}

Wide plain_random(GRand *random, unsigned bits)
{
    int kind = g_rand_int_range(random, 0, 8);
    Wide value = g_rand_int_range(random, -2, 3);
    if (kind < 5)
        value += g_rand_int_range(random, 0, 10);
    else if (kind == 5)
        value += (Wide)1 << (bits - 1);
    else
        value += (kind == 6 ? 1 : -1) * ((Wide)1 << g_rand_int_range(random, 0, (int)bits));
    return plain_wrapped(value, bits);
}

unsigned seeds_to_run(unsigned usual)
{
    const char *effort = g_getenv("OCLUDE_TEST_EFFORT");
    return usual * (effort ? MAX(g_ascii_strtoull(effort, NULL, 10), 1) : 1);
}
