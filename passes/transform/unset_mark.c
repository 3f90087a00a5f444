/* Gives each private variable a start that says "never set", before mem2reg and SROA can replace it
 * by whatever suits them. A small variable gets a store of oc_unset(variable) into each of its
 * numbers, and may then live in registers. A large one gets oc_unset_memory(slot), and stays in
 * memory. unset.c follows both. */
#include "ir/cfg.h"
#include "passes.h"

#define MOST_PARTS 16

/* Of a type that holds no pointer; else more than any limit. */
static uint64_t count_parts(LLVMTypeRef type, bool *has_pointer)
{
    uint64_t count = 0;
    switch (LLVMGetTypeKind(type)) {
    case LLVMArrayTypeKind:
        return LLVMGetArrayLength(type) * count_parts(LLVMGetElementType(type), has_pointer);
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            count += count_parts(LLVMStructGetTypeAtIndex(type, i), has_pointer);
        return count;
    default:
        *has_pointer |= !ir_is_number(type);
        return 1;
    }
}

static void unset_parts(Kernel *kernel, LLVMValueRef pointer, LLVMTypeRef type, unsigned alignment,
                        LLVMValueRef variable)
{
    bool is_array = LLVMGetTypeKind(type) == LLVMArrayTypeKind;
    bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    if (ir_is_number(type))
        LLVMSetAlignment(LLVMBuildStore(kernel->builder,
                                        kernel_call(kernel, "oc_unset", type, variable), pointer),
                         alignment);
    unsigned count = is_array    ? LLVMGetArrayLength(type)
                     : is_struct ? LLVMCountStructElementTypes(type)
                                 : 0;
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef inner = is_array ? LLVMGetElementType(type) : LLVMStructGetTypeAtIndex(type, i);
        uint64_t offset = is_array ? i * LLVMABISizeOfType(kernel->layout, inner)
                                   : LLVMOffsetOfElement(kernel->layout, type, i);
        uint64_t known = offset | alignment;
        LLVMValueRef indices[] = {kernel_int(kernel, 32, 0), kernel_int(kernel, 32, i)};
        unset_parts(kernel, LLVMBuildGEP2(kernel->builder, type, pointer, indices, 2, ""), inner,
                    known & -known, variable);
    }
}

/* A pointer must keep its origin in sight, so a byte beside it stands for it. Each load is a use.
 */
static void unset_pointer(Kernel *kernel, LLVMValueRef slot, LLVMValueRef variable)
{
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    for (LLVMUseRef use = LLVMGetFirstUse(slot); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsALoadInst(user) && !(LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != slot))
            return;
        g_ptr_array_add(users, user);
    }
    LLVMBuilderRef builder = kernel->builder;
    LLVMTypeRef byte = kernel_int_type(kernel, 8);
    LLVMValueRef flag = LLVMBuildAlloca(builder, byte, "");
    unset_parts(kernel, flag, byte, 1, variable);
    for (size_t i = 0; i < users->len; i++) {
        LLVMPositionBuilderBefore(builder, users->pdata[i]);
        if (LLVMIsAStoreInst(users->pdata[i]))
            LLVMBuildStore(builder, LLVMConstNull(byte), flag);
        else
            kernel_call(kernel, "oc_use", NULL, LLVMBuildLoad2(builder, byte, flag, ""));
    }
}

static bool precedes_all_uses(const Cfg *cfg, LLVMValueRef first, LLVMValueRef slot)
{
    for (LLVMUseRef use = LLVMGetFirstUse(slot); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (g_hash_table_contains(cfg->indices, LLVMGetInstructionParent(user)) &&
            !cfg_dominates(cfg, cfg_index_of(cfg, first), cfg_index_of(cfg, user)))
            return false;
    }
    return true;
}

/* Whether all of it is copied or cleared before any use, as by `= {...}`. */
static bool has_initialiser(const Kernel *kernel, const Cfg *cfg, LLVMValueRef slot,
                            LLVMValueRef first)
{
    int64_t bytes = 0;
    return first &&
           (builtin_kind(first) == BUILTIN_MEMCPY || builtin_kind(first) == BUILTIN_MEMSET) &&
           LLVMGetOperand(first, 0) == slot && ir_constant(LLVMGetOperand(first, 2), &bytes) &&
           (uint64_t)bytes == LLVMABISizeOfType(kernel->layout, LLVMGetAllocatedType(slot)) &&
           precedes_all_uses(cfg, first, slot);
}

/* The function whose result the slot holds, if it is one of clang's own; else NULL. */
static LLVMValueRef returner_of(LLVMValueRef function, LLVMValueRef slot)
{
    const char *name = ir_name(slot);
    bool is_temporary = g_regex_match_simple("(^|[.])tmp[0-9]*$", name, 0, 0);
    for (LLVMUseRef use = LLVMGetFirstUse(slot); is_temporary && use; use = LLVMGetNextUse(use)) {
        LLVMValueRef call = LLVMGetUser(use);
        if (ir_defined_callee(call) && LLVMGetOperand(call, 0) == slot &&
            g_str_equal(ir_name(LLVMGetParam(ir_defined_callee(call), 0)), "agg.result"))
            return ir_defined_callee(call);
    }
    return g_str_equal(name, "retval") ? function : NULL;
}

static LLVMValueRef add_variable(Kernel *kernel, LLVMValueRef function, LLVMValueRef slot)
{
    const char *name = ir_name(slot);
    LLVMValueRef returner = returner_of(function, slot);
    *list_add(kernel->facts, unset_variables) =
        returner ? g_strconcat(demangle(ir_name(returner)).name, "()", NULL)
                 : g_strndup(name, strcspn(name, "."));
    return kernel_int(kernel, 32, kernel->facts->n_unset_variables - 1);
}

static void mark_function(Kernel *kernel, LLVMValueRef function)
{
    g_autoptr(Cfg) cfg = cfg_new(function);
    g_autoptr(GHashTable) first_users = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) slots = g_ptr_array_new();
    FOR_ALL_INSTRUCTIONS (instruction, function) {
        if (LLVMIsAAllocaInst(instruction) && !g_str_has_suffix(ir_name(instruction), ".addr"))
            g_ptr_array_add(slots, instruction);
        bool is_reached =
            g_hash_table_contains(cfg->indices, LLVMGetInstructionParent(instruction));
        for (int i = 0; is_reached && i < LLVMGetNumOperands(instruction); i++)
            if (LLVMIsAAllocaInst(LLVMGetOperand(instruction, i)) &&
                !g_hash_table_contains(first_users, LLVMGetOperand(instruction, i)))
                g_hash_table_insert(first_users, LLVMGetOperand(instruction, i), instruction);
    }
    for (size_t i = 0; i < slots->len; i++) {
        LLVMValueRef slot = slots->pdata[i];
        LLVMTypeRef type = LLVMGetAllocatedType(slot);
        bool has_pointer = false;
        uint64_t parts = count_parts(type, &has_pointer);
        if (has_initialiser(kernel, cfg, slot, g_hash_table_lookup(first_users, slot)))
            continue;
        LLVMPositionBuilderBefore(kernel->builder, LLVMGetNextInstruction(slot));
        if (ir_is_pointer_type(type))
            unset_pointer(kernel, slot, add_variable(kernel, function, slot));
        else if (parts <= MOST_PARTS)
            unset_parts(kernel, slot, type, LLVMGetAlignment(slot),
                        add_variable(kernel, function, slot));
        else if (!has_pointer)
            kernel_call(kernel, "oc_unset_memory", NULL, slot);
    }
}

void unset_mark(Kernel *kernel)
{
    for (size_t i = 0; i < kernel->functions->len; i++)
        mark_function(kernel, kernel->functions->pdata[i]);
}
