#include "features/private_arrays.h"

/* A compiler keeps so small an array in registers, and selects among them. */
#define SELECTED_BYTES 16

static LLVMValueRef condition_ending(LLVMBasicBlockRef block)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    return ir_is_conditional(branch) ? LLVMGetOperand(branch, 0) : NULL;
}

static void visit(LLVMValueRef value, GHashTable *seen, GPtrArray *open)
{
    if (value && !LLVMIsAConstant(value) && g_hash_table_add(seen, value))
        g_ptr_array_add(open, value);
}

/* Whether it rests on more than constants, and the counters of loops with constant bounds. */
static bool is_computed(LLVMValueRef index)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (visit(index, seen, open); open->len;) {
        LLVMValueRef value = g_ptr_array_steal_index(open, open->len - 1);
        if (!LLVMIsAInstruction(value) || LLVMIsALoadInst(value) || LLVMIsACallInst(value))
            return true;
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            visit(LLVMGetOperand(value, i), seen, open);
        /* A loop's way back decides how far its counter goes. Its way in does not. */
        for (unsigned i = 0; LLVMIsAPHINode(value) && i < LLVMCountIncoming(value); i++)
            if (!LLVMIsAConstant(LLVMGetIncomingValue(value, i)))
                visit(condition_ending(LLVMGetIncomingBlock(value, i)), seen, open);
    }
    return false;
}

/* Lists the variable and all pointers that come of it, and says whether any has a computed index.
 */
static bool follow(LLVMValueRef variable, GHashTable *seen, GPtrArray *pointers)
{
    bool is_in_memory = false;
    visit(variable, seen, pointers);
    for (size_t i = 0; i < pointers->len; i++) {
        LLVMValueRef pointer = pointers->pdata[i];
        for (int k = 1; LLVMIsAGetElementPtrInst(pointer) && k < LLVMGetNumOperands(pointer); k++)
            is_in_memory = is_in_memory || is_computed(LLVMGetOperand(pointer, k));
        for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
            LLVMValueRef user = LLVMGetUser(use);
            if (ir_is_pointer(user) && !LLVMIsALoadInst(user) && !LLVMIsACallInst(user))
                visit(user, seen, pointers);
        }
    }
    return is_in_memory;
}

/* Then every index comes out of a variable. clang names those that hold parameters so. */
static bool is_unoptimised(const Kernel *kernel)
{
    FOR_INSTRUCTIONS (instruction, LLVMGetEntryBasicBlock(kernel->function))
        if (LLVMIsAAllocaInst(instruction) && g_str_has_suffix(ir_name(instruction), ".addr"))
            return true;
    return false;
}

GHashTable *private_arrays_in_memory(const Kernel *kernel)
{
    GHashTable *found = g_hash_table_new(NULL, NULL);
    if (is_unoptimised(kernel))
        return found;
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        if (!LLVMIsAAllocaInst(instruction) ||
            LLVMABISizeOfType(kernel->layout, LLVMGetAllocatedType(instruction)) <= SELECTED_BYTES)
            continue;
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        g_autoptr(GPtrArray) pointers = g_ptr_array_new();
        bool is_in_memory = follow(instruction, seen, pointers);
        for (size_t i = 0; is_in_memory && i < pointers->len; i++)
            g_hash_table_add(found, pointers->pdata[i]);
    }
    return found;
}
