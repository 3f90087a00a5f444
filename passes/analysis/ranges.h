/* The least and the greatest value of each integer in one launch, whose sizes and scalars are
 * known. Checks and branches are dropped on its word, so it trusts no flag of the IR: arithmetic
 * that may wrap can give anything. */
#pragma once
#include "analysis/interval.h"
#include "ir/kernel.h"

typedef struct Ranges Ranges;

/* Of the kernel as it stands, for `kernel->specialisation`. */
Ranges *ranges_new(Kernel *kernel);
void ranges_free(Ranges *ranges);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranges, ranges_free)

/* What `value` can be when `place` runs, after the branches that lead there. */
Interval ranges_at(const Ranges *ranges, LLVMValueRef value, LLVMValueRef place);
/* False for an instruction that no work-item of the launch gets to. */
bool ranges_reaches(const Ranges *ranges, LLVMValueRef instruction);
/* Whether the value is made before the block of the instruction, on every way there. */
bool ranges_precedes(const Ranges *ranges, LLVMValueRef value, LLVMValueRef instruction);
/* Whether an add, sub or mul never overflows as a signed operation. */
bool ranges_never_wraps(const Ranges *ranges, LLVMValueRef instruction);
