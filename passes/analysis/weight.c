#include "analysis/weight.h"

/* Each becomes a test, a call and some blocks. */
#define INSTRUMENT_WEIGHT 12
/* Drivers inline these, once per lane. */
#define FUNCTION_WEIGHT 30
#define LONG_FUNCTION_WEIGHT 80
#define LONG_FUNCTIONS "pow* rootn sin cos tan sincos *gamma* erf* fmod remainder remquo"
#define CHEAP_FUNCTIONS "llvm.* fabs fmin fmax floor ceil trunc rint copysign native_* half_*"

static uint64_t instruction_weight(LLVMValueRef instruction)
{
    unsigned lanes = ir_lanes(LLVMTypeOf(instruction));
    const Builtin *builtin = builtin_of(instruction);
    if (builtin->kind == BUILTIN_MATH && !builtin_matches(builtin->call.name, CHEAP_FUNCTIONS))
        return (uint64_t)lanes * (builtin_matches(builtin->call.name, LONG_FUNCTIONS)
                                      ? LONG_FUNCTION_WEIGHT
                                      : FUNCTION_WEIGHT);
    if (builtin->kind == BUILTIN_NONE && LLVMIsACallInst(instruction))
        return builtin_matches(ir_name(LLVMGetCalledValue(instruction)),
                               "oc_tally* oc_only_if oc_anchor oc_seal")
                   ? 0
                   : INSTRUMENT_WEIGHT;
    return 1;
}

uint64_t weight_of_block(LLVMBasicBlockRef block)
{
    uint64_t weight = 0;
    FOR_INSTRUCTIONS (instruction, block)
        weight += instruction_weight(instruction);
    return weight;
}

uint64_t weight_of_kernel(const Kernel *kernel)
{
    uint64_t weight = 0;
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function)
        weight += instruction_weight(instruction);
    return weight;
}
