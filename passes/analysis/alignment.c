#include "analysis/alignment.h"

/* The table holds how far each instruction has fallen from this optimistic start. */
#define ALL_ZERO 64U

static unsigned zeros_of(GHashTable *analysis, LLVMValueRef value)
{
    int64_t constant = 0;
    if (ir_constant(value, &constant))
        return constant ? (unsigned)__builtin_ctzll(constant) : ALL_ZERO;
    if (!LLVMIsAInstruction(value))
        return 0;
    return ALL_ZERO - GPOINTER_TO_UINT(g_hash_table_lookup(analysis, value));
}

static unsigned operand_zeros(GHashTable *analysis, LLVMValueRef instruction, unsigned index)
{
    return zeros_of(analysis, LLVMGetOperand(instruction, index));
}

static unsigned evaluate(GHashTable *analysis, LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    unsigned zeros = ALL_ZERO;
    int64_t shift = 0;
    switch (opcode) {
    case LLVMMul:
        return operand_zeros(analysis, instruction, 0) + operand_zeros(analysis, instruction, 1);
    case LLVMShl:
        ir_constant(LLVMGetOperand(instruction, 1), &shift);
        return operand_zeros(analysis, instruction, 0) +
               (shift > 0 && shift < LLVMGetIntTypeWidth(LLVMTypeOf(instruction)) ? shift : 0);
    case LLVMAnd:
        zeros = operand_zeros(analysis, instruction, 0);
        return MAX(zeros, operand_zeros(analysis, instruction, 1));
    case LLVMAdd:
    case LLVMSub:
    case LLVMOr:
    case LLVMSExt:
    case LLVMZExt:
    case LLVMTrunc:
    case LLVMPHI:
    case LLVMSelect:
        for (int i = opcode == LLVMSelect; i < LLVMGetNumOperands(instruction); i++)
            zeros = MIN(zeros, operand_zeros(analysis, instruction, i));
        return zeros;
    default:
        return 0;
    }
}

GHashTable *alignment_analyse(LLVMValueRef function)
{
    GHashTable *analysis = g_hash_table_new(NULL, NULL);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_ALL_INSTRUCTIONS (instruction, function) {
            if (LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMIntegerTypeKind)
                continue;
            unsigned zeros = evaluate(analysis, instruction);
            if (zeros < zeros_of(analysis, instruction)) {
                g_hash_table_insert(analysis, instruction, GUINT_TO_POINTER(ALL_ZERO - zeros));
                changed = true;
            }
        }
    }
    return analysis;
}

bool alignment_holds(GHashTable *analysis, LLVMValueRef offset, unsigned alignment)
{
    return zeros_of(analysis, offset) >= (unsigned)__builtin_ctz(alignment);
}
