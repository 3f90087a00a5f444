/* Integer arithmetic as a machine does it, for holding the analyses against. As in an Interval,
 * values are read as signed, but for i1. */
#pragma once
#include "analysis/interval.h"

Wide plain_wrapped(Wide value, unsigned bits);
Wide plain_unsigned(Wide value, unsigned bits);
/* Before it wraps. A division by zero gives zero, as it does behind its guard, and a shift takes
 * its count modulo the width. */
Wide plain_operate(LLVMOpcode opcode, Wide a, Wide b, unsigned bits);
bool plain_compare(LLVMIntPredicate predicate, Wide a, Wide b, unsigned bits);

/* Mostly small, or next to a power of two, where arithmetic starts to wrap. */
Wide plain_random(GRand *random, unsigned bits);

/* How many seeds a property test runs: `usual`, times OCLUDE_TEST_EFFORT. */
unsigned seeds_to_run(unsigned usual);
