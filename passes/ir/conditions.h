/* An instruction that runs only if a condition holds, and else gives zero. Until lower.c makes a
 * branch of it, it stays in its block, where the counters and the traces expect it:
 *
 *     call void @oc_only_if(i1 %fits)
 *     %x = load i32, ptr %p, !oclude.conditional !{}
 *
 * Code may come between the two, and such pairs nest like brackets. No pass of LLVM's may run on a
 * function that has one. */
#pragma once

#include "ir/kernel.h"

/* NULL for an instruction that always runs. */
LLVMValueRef condition_of(const Kernel *kernel, LLVMValueRef instruction);
/* The same, and the instruction always runs afterwards. */
LLVMValueRef condition_take(Kernel *kernel, LLVMValueRef instruction);
/* Makes the instruction wait on `condition` too, which may be NULL. Moves the builder. */
void condition_add(Kernel *kernel, LLVMValueRef instruction, LLVMValueRef condition);
/* Has `added` run only when `instruction` does, and leaves the builder before that. */
void condition_share(Kernel *kernel, LLVMValueRef instruction, LLVMValueRef added);
