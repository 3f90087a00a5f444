/* Marks what a feature trace must tell about the bitcode as clang wrote it, before
 * flattening changes that: how many instructions ran, and which way each branch went. */
#include "passes.h"

static bool interrupts_block(LLVMValueRef instruction)
{
    return LLVMIsATerminatorInst(instruction) || ir_defined_callee(instruction) ||
           builtin_waits(instruction);
}

static void mark_block(Kernel *kernel, LLVMBasicBlockRef block, unsigned *n_branches)
{
    uint64_t run = 0;
    FOR_INSTRUCTIONS (instruction, block) {
        run += !ir_is_debug(instruction);
        if (!interrupts_block(instruction))
            continue;
        LLVMPositionBuilderBefore(kernel->builder, instruction);
        kernel_call(kernel, "oc_work", NULL, kernel_int(kernel, 64, run));
        run = 0;
        if (ir_is_conditional(instruction))
            kernel_call(kernel, "oc_branch", NULL, kernel_int(kernel, 64, (*n_branches)++),
                        LLVMGetCondition(instruction));
    }
}

void feature_trace_mark(Kernel *kernel)
{
    unsigned n_branches = 0;
    for (size_t i = 0; i < kernel->functions->len; i++)
        FOR_BLOCKS (block, kernel->functions->pdata[i])
            mark_block(kernel, block, &n_branches);
}
