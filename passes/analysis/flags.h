/* Where a work-item may hand data to another through a flag: it writes, passes a fence and sets the
 * flag atomically, and the other goes on once it has seen that. */
#pragma once

#include "ir/kernel.h"

typedef struct Flags Flags;

Flags *flags_find(Kernel *kernel);
void flags_free(Flags *flags);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flags, flags_free)

/* Both give a set of FlagScope, for an instruction that was there when the flags were found. */
unsigned flags_released_after(const Flags *flags, LLVMValueRef instruction);
unsigned flags_acquired_before(const Flags *flags, LLVMValueRef instruction);
