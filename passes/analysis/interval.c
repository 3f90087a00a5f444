#include "analysis/interval.h"

Interval interval_of_width(unsigned bits)
{
    Wide half = (Wide)1 << (MIN(bits, 64) - 1);
    return bits == 1 ? (Interval){0, 1} : (Interval){-half, half - 1};
}

Interval interval_join(Interval a, Interval b)
{
    if (interval_is_empty(a) || interval_is_empty(b))
        return interval_is_empty(a) ? b : a;
    return (Interval){MIN(a.low, b.low), MAX(a.high, b.high)};
}

Interval interval_meet(Interval a, Interval b)
{
    Interval both = {MAX(a.low, b.low), MIN(a.high, b.high)};
    return interval_is_empty(both) ? NO_VALUES : both;
}

Interval interval_fit(Interval a, unsigned bits)
{
    return interval_within(a, interval_of_width(bits)) ? a : interval_of_width(bits);
}

Interval interval_unsigned(Interval a, unsigned bits)
{
    return a.low >= 0 ? a : (Interval){0, ((Wide)1 << bits) - 1};
}

static Interval spanning(Wide a, Wide b, Wide c, Wide d)
{
    return (Interval){MIN(MIN(a, b), MIN(c, d)), MAX(MAX(a, b), MAX(c, d))};
}

static Interval product(Interval a, Interval b)
{
    return spanning(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
}

/* All ones, up to the top bit of a number that is not negative. */
static Wide smeared(Wide number)
{
    return number ? (Wide)(UINT64_MAX >> __builtin_clzll((uint64_t)number)) : 0;
}

static Interval bitwise(LLVMOpcode opcode, Interval a, Interval b, unsigned bits)
{
    if (a.low == a.high && b.low == b.high) {
        Wide value = opcode == LLVMAnd  ? a.low & b.low
                     : opcode == LLVMOr ? a.low | b.low
                                        : a.low ^ b.low;
        return (Interval){value, value};
    }
    if (opcode != LLVMAnd && a.low >= 0 && b.low >= 0)
        return (Interval){opcode == LLVMOr ? MAX(a.low, b.low) : 0,
                          MIN(a.high + b.high, smeared(a.high | b.high))};
    if (opcode != LLVMAnd || (a.low < 0 && b.low < 0))
        return interval_of_width(bits);
    bool keeps_all = b.low == b.high && a.low >= 0 && (b.low & smeared(a.high)) == smeared(a.high);
    return keeps_all ? a
                     : (Interval){0, a.low < 0   ? b.high
                                     : b.low < 0 ? a.high
                                                 : MIN(a.high, b.high)};
}

static Interval shifted(LLVMOpcode opcode, Interval a, Interval by, unsigned bits)
{
    if (by.low < 0 || by.high >= bits)
        return interval_of_width(bits);
    if (opcode == LLVMShl)
        return product(a, (Interval){(Wide)1 << by.low, (Wide)1 << by.high});
    a = opcode == LLVMLShr ? interval_unsigned(a, bits) : a;
    return spanning(a.low >> by.low, a.low >> by.high, a.high >> by.low, a.high >> by.high);
}

static Interval divided(LLVMOpcode opcode, Interval a, Interval b, unsigned bits)
{
    if (b.low <= 0)
        return interval_of_width(bits);
    a = opcode == LLVMUDiv || opcode == LLVMURem ? interval_unsigned(a, bits) : a;
    if (opcode == LLVMUDiv || opcode == LLVMSDiv)
        return spanning(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high);
    if (a.low == a.high && b.low == b.high)
        return (Interval){a.low % b.low, a.low % b.low};
    return (Interval){MAX(MIN(a.low, 0), 1 - b.high), MIN(MAX(a.high, 0), b.high - 1)};
}

Interval interval_operate(LLVMOpcode opcode, Interval a, Interval b, unsigned bits)
{
    if (interval_is_empty(a) || interval_is_empty(b))
        return NO_VALUES;
    if (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor)
        return bitwise(opcode, a, b, bits);
    if (bits == 1)
        return interval_of_width(bits);
    if (opcode == LLVMAdd)
        return (Interval){a.low + b.low, a.high + b.high};
    if (opcode == LLVMSub)
        return (Interval){a.low - b.high, a.high - b.low};
    if (opcode == LLVMMul)
        return product(a, b);
    return (ir_is_division(opcode) ? divided : shifted)(opcode, a, b, bits);
}

Interval interval_extreme(LLVMIntPredicate predicate, Interval a, Interval b, unsigned bits)
{
    if (interval_is_empty(a) || interval_is_empty(b))
        return NO_VALUES;
    if (predicate < LLVMIntSGT) {
        a = interval_unsigned(a, bits);
        b = interval_unsigned(b, bits);
    }
    return interval_fit(predicate == LLVMIntSLT || predicate == LLVMIntULT
                            ? (Interval){MIN(a.low, b.low), MIN(a.high, b.high)}
                            : (Interval){MAX(a.low, b.low), MAX(a.high, b.high)},
                        bits);
}

Interval interval_where(Interval a, LLVMIntPredicate predicate, Interval b)
{
    if (interval_is_empty(a) || interval_is_empty(b))
        return NO_VALUES;
    switch (predicate) {
    case LLVMIntEQ:
        return interval_meet(a, b);
    case LLVMIntNE:
        return b.low == b.high ? (Interval){a.low + (a.low == b.low), a.high - (a.high == b.low)}
                               : a;
    case LLVMIntSLT:
    case LLVMIntSLE:
        return interval_meet(a, (Interval){a.low, b.high - (predicate == LLVMIntSLT)});
    case LLVMIntSGT:
    case LLVMIntSGE:
        return interval_meet(a, (Interval){b.low + (predicate == LLVMIntSGT), a.high});
    case LLVMIntULT:
    case LLVMIntULE:
        return b.low < 0 ? a : interval_meet(a, (Interval){0, b.high - (predicate == LLVMIntULT)});
    default:
        return a.low < 0 || b.low < 0
                   ? a
                   : interval_meet(a, (Interval){b.low + (predicate == LLVMIntUGT), a.high});
    }
}

LLVMIntPredicate predicate_negated(LLVMIntPredicate predicate)
{
    static const LLVMIntPredicate negated[] = {LLVMIntNE,  LLVMIntEQ,  LLVMIntULE, LLVMIntULT,
                                               LLVMIntUGE, LLVMIntUGT, LLVMIntSLE, LLVMIntSLT,
                                               LLVMIntSGE, LLVMIntSGT};
    return negated[predicate - LLVMIntEQ];
}

LLVMIntPredicate predicate_swapped(LLVMIntPredicate predicate)
{
    static const LLVMIntPredicate swapped[] = {LLVMIntEQ,  LLVMIntNE,  LLVMIntULT, LLVMIntULE,
                                               LLVMIntUGT, LLVMIntUGE, LLVMIntSLT, LLVMIntSLE,
                                               LLVMIntSGT, LLVMIntSGE};
    return swapped[predicate - LLVMIntEQ];
}
