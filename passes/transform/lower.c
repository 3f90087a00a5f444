/* Makes real branches of the markers that kept the kernel's blocks whole for the counters: an
 * instruction with a condition gets a block of its own, and a loop that burns fuel gets a way out.
 * The new branches and phis are tagged, so that the printer can fold them into single lines. */
#include "ir/ssa.h"
#include "ir/version.h"
#include "passes.h"

#include <llvm-c/DebugInfo.h>

/* Where a work-item leaves a loop, once it has run dry. */
typedef struct {
    LLVMValueRef burn;
    LLVMBasicBlockRef rest;   /* of the loop's header */
    LLVMBasicBlockRef target; /* NULL for the end of the kernel */
} FuelExit;

/* Erases the oc_rejoin markers. Site -> the block that had its marker. */
static GHashTable *take_targets(Kernel *kernel)
{
    GHashTable *targets = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) instructions = ir_instructions(kernel->function);
    for (size_t i = 0; i < instructions->len; i++) {
        LLVMValueRef marker = instructions->pdata[i];
        if (!kernel_is_call(marker, "oc_rejoin"))
            continue;
        g_hash_table_insert(targets, LLVMGetOperand(marker, 0), LLVMGetInstructionParent(marker));
        LLVMInstructionEraseFromParent(marker);
    }
    return targets;
}

/* Ends a block after each oc_burn. Returns an array of FuelExit. */
static GArray *split_headers(Kernel *kernel)
{
    GArray *exits = g_array_new(false, false, sizeof(FuelExit));
    g_autoptr(GHashTable) targets = take_targets(kernel);
    g_autoptr(GHashTable) starts = g_hash_table_new(NULL, NULL); /* block -> its first part */
    FOR_ALL_INSTRUCTIONS (burn, kernel->function) {
        if (!kernel_is_call(burn, "oc_burn"))
            continue;
        FuelExit exit = {burn, LLVMGetInstructionParent(burn),
                         g_hash_table_lookup(targets, LLVMGetOperand(burn, 0))};
        g_array_append_val(exits, exit);
    }
    for (size_t i = 0; i < exits->len; i++) {
        const FuelExit *exit = &g_array_index(exits, FuelExit, i);
        g_hash_table_insert(starts, exit->rest,
                            ir_split_before(kernel->builder, LLVMGetNextInstruction(exit->burn)));
        LLVMBuildBr(kernel->builder, exit->rest);
    }
    for (size_t i = 0; i < exits->len; i++) {
        FuelExit *exit = &g_array_index(exits, FuelExit, i);
        LLVMBasicBlockRef start = g_hash_table_lookup(starts, exit->target);
        exit->target = start ? start : exit->target;
    }
    return exits;
}

/* The launch is void by then, so the target's phis may take any value. */
static void add_way_out(Kernel *kernel, const FuelExit *exit)
{
    LLVMBuilderRef builder = kernel->builder;
    LLVMBasicBlockRef header = LLVMGetInstructionParent(exit->burn);
    LLVMBasicBlockRef target = exit->target;
    if (!target) {
        target = LLVMInsertBasicBlockInContext(kernel->context, exit->rest, "");
        LLVMPositionBuilderAtEnd(builder, target);
        kernel_set_tag(kernel, LLVMBuildRetVoid(builder), TAG_LEAVE, true);
    }
    for (LLVMValueRef phi = LLVMGetFirstInstruction(target); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi))
        LLVMAddIncoming(phi, (LLVMValueRef[]){LLVMGetUndef(LLVMTypeOf(phi))}, &header, 1);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(header));
    LLVMPositionBuilderAtEnd(builder, header);
    kernel_set_tag(kernel, LLVMBuildCondBr(builder, exit->burn, target, exit->rest), TAG_LEAVE,
                   true);
}

static void lower_fuel_exits(Kernel *kernel)
{
    g_autoptr(GArray) exits = split_headers(kernel);
    bool rejoins = false;
    for (size_t i = 0; i < exits->len; i++)
        rejoins |= g_array_index(exits, FuelExit, i).target != NULL;
    g_autoptr(Cfg) before = rejoins ? cfg_new(kernel->function) : NULL;
    for (size_t i = 0; i < exits->len; i++)
        add_way_out(kernel, &g_array_index(exits, FuelExit, i));
    if (rejoins)
        ssa_repair(kernel, before);
}

static void build_diamond(Kernel *kernel, LLVMValueRef instruction, LLVMValueRef condition)
{
    LLVMBuilderRef builder = kernel->builder;
    LLVMBasicBlockRef join = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef head = ir_split_before(builder, instruction);
    LLVMBasicBlockRef own = ir_split_before(builder, LLVMGetNextInstruction(instruction));
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
    LLVMBuildBr(builder, join);
    LLVMPositionBuilderAtEnd(builder, head);
    kernel_set_tag(kernel, LLVMBuildCondBr(builder, condition, own, join), TAG_SKIP, true);
    kernel_set_tag(kernel, instruction, TAG_CONDITIONAL, false);
    if (!LLVMGetFirstUse(instruction))
        return;

    LLVMTypeRef type = LLVMTypeOf(instruction);
    version_position_at_start(builder, join);
    LLVMValueRef phi = LLVMBuildPhi(builder, type, "");
    kernel_set_tag(kernel, phi, TAG_MERGE, true);
    LLVMReplaceAllUsesWith(instruction, phi);
    LLVMAddIncoming(phi, (LLVMValueRef[]){instruction, LLVMConstNull(type)},
                    (LLVMBasicBlockRef[]){own, head}, 2);
}

static void lower_conditions(Kernel *kernel)
{
    g_autoptr(GPtrArray) instructions = ir_instructions(kernel->function);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (size_t i = 0; i < instructions->len; i++) {
        LLVMValueRef instruction = instructions->pdata[i];
        if (kernel_is_call(instruction, "oc_only_if"))
            g_ptr_array_add(open, instruction);
        if (!kernel_has_tag(kernel, instruction, TAG_CONDITIONAL))
            continue;
        LLVMValueRef marker = g_ptr_array_steal_index(open, open->len - 1);
        build_diamond(kernel, instruction, LLVMGetOperand(marker, 0));
        LLVMInstructionEraseFromParent(marker);
    }
}

void lower_to_branches(Kernel *kernel)
{
    lower_fuel_exits(kernel);
    lower_conditions(kernel);
    g_hash_table_remove_all(kernel->origins);
}
