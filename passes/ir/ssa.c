/* Looks backwards from each use for the value, and places a phi at every join on the way (Braun et
 * al., CC 2013). Phis that turn out to choose nothing stay, since they are printed as no code. */
#include "ir/ssa.h"

#include "ir/version.h"

typedef struct {
    Kernel *kernel;
    const Cfg *before;
    const Cfg *after;
    LLVMValueRef value;
    GHashTable *phis; /* block -> its phi for the value */
} Repair;

static bool is_available(const Cfg *cfg, LLVMValueRef value, LLVMBasicBlockRef block)
{
    return cfg_dominates(cfg, cfg_index_of(cfg, value), cfg_index(cfg, block));
}

static LLVMValueRef value_in(Repair *repair, LLVMBasicBlockRef block)
{
    LLVMTypeRef type = LLVMTypeOf(repair->value);
    if (is_available(repair->after, repair->value, block))
        return repair->value;
    if (!is_available(repair->before, repair->value, block))
        return LLVMGetUndef(type);
    LLVMValueRef phi = g_hash_table_lookup(repair->phis, block);
    if (phi)
        return phi;
    LLVMUseRef edge = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
    if (!LLVMGetNextUse(edge))
        return value_in(repair, LLVMGetInstructionParent(LLVMGetUser(edge)));

    version_position_at_start(repair->kernel->builder, block);
    phi = LLVMBuildPhi(repair->kernel->builder, type, "");
    kernel_set_tag(repair->kernel, phi, TAG_MERGE, true);
    g_hash_table_insert(repair->phis, block, phi);
    for (; edge; edge = LLVMGetNextUse(edge)) {
        LLVMBasicBlockRef from = LLVMGetInstructionParent(LLVMGetUser(edge));
        LLVMValueRef incoming = value_in(repair, from);
        LLVMAddIncoming(phi, &incoming, &from, 1);
    }
    return phi;
}

static void repair_uses(Repair *repair)
{
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    for (LLVMUseRef use = LLVMGetFirstUse(repair->value); use; use = LLVMGetNextUse(use))
        g_ptr_array_add(users, LLVMGetUser(use));
    for (size_t i = 0; i < users->len; i++) {
        LLVMValueRef user = users->pdata[i];
        for (int k = 0; k < LLVMGetNumOperands(user); k++)
            if (LLVMGetOperand(user, k) == repair->value)
                LLVMSetOperand(user, k,
                               value_in(repair, LLVMIsAPHINode(user)
                                                    ? LLVMGetIncomingBlock(user, k)
                                                    : LLVMGetInstructionParent(user)));
    }
}

void ssa_repair(Kernel *kernel, const Cfg *before)
{
    g_autoptr(Cfg) after = cfg_new(kernel->function);
    g_autoptr(GPtrArray) instructions = ir_instructions(kernel->function);
    g_autoptr(GHashTable) phis = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < instructions->len; i++) {
        repair_uses(&(Repair){kernel, before, after, instructions->pdata[i], phis});
        g_hash_table_remove_all(phis);
    }
}
