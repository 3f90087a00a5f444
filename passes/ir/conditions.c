#include "ir/conditions.h"

static LLVMValueRef marker_of(const Kernel *kernel, LLVMValueRef instruction)
{
    LLVMValueRef at = instruction;
    if (!kernel_has_tag(kernel, at, TAG_CONDITIONAL))
        return NULL;
    for (int open = 1; open > 0;) {
        at = LLVMGetPreviousInstruction(at);
        open += kernel_has_tag(kernel, at, TAG_CONDITIONAL) - kernel_is_call(at, "oc_only_if");
    }
    return at;
}

LLVMValueRef condition_of(const Kernel *kernel, LLVMValueRef instruction)
{
    LLVMValueRef marker = marker_of(kernel, instruction);
    return marker ? LLVMGetOperand(marker, 0) : NULL;
}

LLVMValueRef condition_take(Kernel *kernel, LLVMValueRef instruction)
{
    LLVMValueRef marker = marker_of(kernel, instruction);
    if (!marker)
        return NULL;
    LLVMValueRef condition = LLVMGetOperand(marker, 0);
    LLVMInstructionEraseFromParent(marker);
    kernel_set_tag(kernel, instruction, TAG_CONDITIONAL, false);
    return condition;
}

void condition_add(Kernel *kernel, LLVMValueRef instruction, LLVMValueRef condition)
{
    if (!condition)
        return;
    LLVMValueRef earlier = condition_take(kernel, instruction);
    LLVMPositionBuilderBefore(kernel->builder, instruction);
    kernel_call(kernel, "oc_only_if", NULL,
                earlier ? LLVMBuildAnd(kernel->builder, earlier, condition, "") : condition);
    kernel_set_tag(kernel, instruction, TAG_CONDITIONAL, true);
}

void condition_share(Kernel *kernel, LLVMValueRef instruction, LLVMValueRef added)
{
    condition_add(kernel, added, condition_of(kernel, instruction));
    LLVMPositionBuilderBefore(kernel->builder, instruction);
}
