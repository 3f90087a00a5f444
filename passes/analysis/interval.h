/* Arithmetic on intervals of integers. Values are read as signed, but for i1, which is 0 or 1. */
#pragma once
#include "ir/ir.h"

__extension__ typedef __int128 Wide;

/* Empty when low > high: no execution gets there. */
typedef struct {
    Wide low;
    Wide high;
} Interval;

#define NO_VALUES ((Interval){1, 0})

static inline bool interval_is_empty(Interval a)
{
    return a.low > a.high;
}

static inline bool interval_within(Interval a, Interval outer)
{
    return interval_is_empty(a) || (a.low >= outer.low && a.high <= outer.high);
}

Interval interval_of_width(unsigned bits);
Interval interval_join(Interval a, Interval b);
Interval interval_meet(Interval a, Interval b);
/* Itself if it fits the width, and else all values. */
Interval interval_fit(Interval a, unsigned bits);
Interval interval_unsigned(Interval a, unsigned bits);

/* The result before it wraps, of any binary operator. */
Interval interval_operate(LLVMOpcode opcode, Interval a, Interval b, unsigned bits);
/* LLVMIntSLT and LLVMIntULT give the minimum, and the other two the maximum. */
Interval interval_extreme(LLVMIntPredicate predicate, Interval a, Interval b, unsigned bits);

/* The part of `a` for which `a predicate b` can hold. */
Interval interval_where(Interval a, LLVMIntPredicate predicate, Interval b);
LLVMIntPredicate predicate_negated(LLVMIntPredicate predicate);
LLVMIntPredicate predicate_swapped(LLVMIntPredicate predicate);
