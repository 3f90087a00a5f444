/* Generic pointers, which OpenCL C 1.2 lacks. No access is left that goes through one. The pointers
 * themselves are printed as integers with the space in the top bits. */
#include "ir/conditions.h"
#include "passes.h"

#define ANY_SPACE (1U << SPACE_PRIVATE | 1U << SPACE_GLOBAL | 1U << SPACE_LOCAL)

static bool is_generic(LLVMValueRef value)
{
    return ir_is_pointer(value) && ir_space(value) == SPACE_GENERIC;
}

static unsigned collect_spaces(LLVMValueRef pointer, GHashTable *seen)
{
    if (!is_generic(pointer))
        return 1U << ir_space(pointer);
    if (LLVMIsNull(pointer) || LLVMIsUndef(pointer) || !g_hash_table_add(seen, pointer))
        return 0;
    unsigned spaces = ir_pointer_source_count(pointer) ? 0 : ANY_SPACE;
    for (unsigned i = 0; i < ir_pointer_source_count(pointer); i++)
        spaces |= collect_spaces(ir_pointer_source(pointer, i), seen);
    return spaces;
}

static unsigned possible_spaces(LLVMValueRef pointer)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    unsigned spaces = collect_spaces(pointer, seen);
    return spaces ? spaces : 1U << SPACE_GLOBAL;
}

/* Builds the computation of `pointer` again in `space`. */
static LLVMValueRef rebuild_in(Kernel *kernel, LLVMValueRef pointer, Space space, GHashTable *built)
{
    LLVMBuilderRef builder = kernel->builder;
    LLVMTypeRef type = kernel_pointer_type(kernel, space);
    LLVMOpcode opcode = ir_opcode(pointer);
    if (!is_generic(pointer))
        return pointer;
    if (!opcode)
        return LLVMConstNull(type);
    LLVMValueRef copy = g_hash_table_lookup(built, pointer);
    if (copy)
        return copy;

    if (opcode == LLVMPHI) {
        LLVMPositionBuilderBefore(builder, pointer);
        copy = LLVMBuildPhi(builder, type, "");
        g_hash_table_insert(built, pointer, copy);
        for (unsigned i = 0; i < LLVMCountIncoming(pointer); i++) {
            LLVMValueRef value = rebuild_in(kernel, LLVMGetIncomingValue(pointer, i), space, built);
            LLVMAddIncoming(copy, &value, &(LLVMBasicBlockRef){LLVMGetIncomingBlock(pointer, i)},
                            1);
        }
        return copy;
    }

    copy = rebuild_in(kernel, ir_pointer_source(pointer, 0), space, built);
    LLVMValueRef other = opcode == LLVMSelect
                             ? rebuild_in(kernel, ir_pointer_source(pointer, 1), space, built)
                             : NULL;
    if (LLVMIsAInstruction(pointer))
        LLVMPositionBuilderBefore(builder, pointer);
    if (opcode == LLVMSelect) {
        copy = LLVMBuildSelect(builder, LLVMGetOperand(pointer, 0), copy, other, "");
    } else if (opcode == LLVMGetElementPtr) {
        unsigned count = LLVMGetNumOperands(pointer) - 1;
        g_autofree LLVMValueRef *indices = g_new(LLVMValueRef, count + 1);
        for (unsigned i = 0; i < count; i++)
            indices[i] = LLVMGetOperand(pointer, i + 1);
        copy =
            LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(pointer), copy, indices, count, "");
    }
    g_hash_table_insert(built, pointer, copy);
    return copy;
}

static LLVMValueRef copy_call(Kernel *kernel, LLVMValueRef call, unsigned operand,
                              LLVMValueRef pointer)
{
    unsigned count = LLVMGetNumArgOperands(call);
    g_autofree LLVMValueRef *args = g_new0(LLVMValueRef, MAX(count, 3));
    for (unsigned i = 0; i < count; i++)
        args[i] = i == operand ? pointer : LLVMGetOperand(call, i);
    unsigned alignment = ir_argument_alignment(call, 0);

    if (builtin_kind(call) == BUILTIN_MEMSET)
        return LLVMBuildMemSet(kernel->builder, args[0], args[1], args[2], alignment);
    if (builtin_kind(call) == BUILTIN_MEMCPY)
        return LLVMBuildMemMove(kernel->builder, args[0], alignment, args[1],
                                ir_argument_alignment(call, 1), args[2]);
    return kernel_call_with(kernel, ir_callee_name(call), LLVMTypeOf(call), args, count);
}

/* Builds what `user` does, when its generic operand is `pointer`, in a named space. */
static LLVMValueRef build_use(Kernel *kernel, LLVMValueRef user, unsigned operand,
                              LLVMValueRef pointer)
{
    Space space = ir_space(pointer);
    LLVMTypeRef type = LLVMTypeOf(user);
    const Builtin *builtin = builtin_of(user);
    if (kernel_is_call(user, "oc_tally_at")) {
        uint64_t row = LLVMConstIntGetZExtValue(LLVMGetOperand(user, 0)) + space;
        return kernel_call(kernel, "oc_tally", NULL, kernel_int(kernel, 32, row),
                           LLVMGetOperand(user, 1));
    }
    if (builtin->kind == BUILTIN_TO_SPACE && !ir_is_pointer(user))
        return LLVMConstInt(type, space == SPACE_LOCAL ? 1 : 2, false); /* get_fence */
    if (builtin->kind == BUILTIN_TO_SPACE || LLVMIsAAddrSpaceCastInst(user))
        return ir_space(user) == space ? pointer : LLVMConstNull(type);
    if (LLVMIsACallInst(user))
        return copy_call(kernel, user, operand, pointer);

    LLVMValueRef copy = LLVMInstructionClone(user);
    LLVMSetOperand(copy, operand, pointer);
    LLVMInsertIntoBuilder(kernel->builder, copy);
    return copy;
}

/* The next operand from `first` on whose true space `user` needs, or -1. */
static int generic_operand(const Kernel *kernel, LLVMValueRef user, int first)
{
    int operand = kernel_is_call(user, "oc_tally_at")                                        ? 2
                  : builtin_kind(user) == BUILTIN_TO_SPACE || LLVMIsAAddrSpaceCastInst(user) ? 0
                                                                                             : -1;
    if (operand >= first && is_generic(LLVMGetOperand(user, operand)))
        return operand;
    Accesses accesses = accesses_of(kernel->layout, user);
    for (unsigned i = 0; i < accesses.count; i++)
        if ((int)accesses.at[i].operand >= first && is_generic(accesses.at[i].pointer))
            return (int)accesses.at[i].operand;
    return -1;
}

static void replace(LLVMValueRef user, LLVMValueRef result)
{
    if (LLVMGetFirstUse(user))
        LLVMReplaceAllUsesWith(user, result);
    LLVMInstructionEraseFromParent(user);
}

static bool resolve_one_operand(Kernel *kernel, LLVMValueRef user)
{
    for (int operand = generic_operand(kernel, user, 0); operand >= 0;
         operand = generic_operand(kernel, user, operand + 1)) {
        LLVMValueRef pointer = LLVMGetOperand(user, operand);
        unsigned spaces = possible_spaces(pointer);
        if (spaces & (spaces - 1))
            continue;
        g_autoptr(GHashTable) built = g_hash_table_new(NULL, NULL);
        pointer = rebuild_in(kernel, pointer, (Space)g_bit_nth_lsf(spaces, -1), built);
        LLVMPositionBuilderBefore(kernel->builder, user);
        replace(user, build_use(kernel, user, operand, pointer));
        return true;
    }
    return false;
}

bool generic_resolve_known(Kernel *kernel)
{
    bool changed = false;
    g_autoptr(GPtrArray) instructions = ir_instructions(kernel->function);
    for (size_t i = 0; i < instructions->len; i++)
        changed |= resolve_one_operand(kernel, instructions->pdata[i]);
    return changed;
}

static bool has_constant_memory(const Kernel *kernel)
{
    for (LLVMValueRef g = LLVMGetFirstGlobal(kernel->module); g; g = LLVMGetNextGlobal(g))
        if (ir_space(g) == SPACE_CONSTANT)
            return true;
    FOR_EACH (arg, kernel->signature, args)
        if (arg->space == SPACE_CONSTANT)
            return true;
    return false;
}

static unsigned spaces_to_try(const Kernel *kernel, LLVMValueRef user, int operand)
{
    unsigned spaces = possible_spaces(LLVMGetOperand(user, operand));
    if (spaces == ANY_SPACE && signature_language(kernel->signature)->has_generic_constants &&
        has_constant_memory(kernel))
        spaces |= 1U << SPACE_CONSTANT;
    Accesses accesses = accesses_of(kernel->layout, user);
    for (unsigned i = 0; i < accesses.count; i++)
        if ((int)accesses.at[i].operand == operand && accesses.at[i].writes)
            spaces &= ~(1U << SPACE_CONSTANT);
    /* Atomics have no overloads for private memory. */
    if (operand == 0 && g_str_has_prefix(builtin_of(user)->call.name, "atom"))
        spaces &= ~(1U << SPACE_PRIVATE);
    return spaces;
}

static void dispatch(Kernel *kernel, LLVMValueRef user)
{
    int operand = generic_operand(kernel, user, 0);
    if (operand < 0 || LLVMIsAAddrSpaceCastInst(user))
        return;
    LLVMBuilderRef builder = kernel->builder;
    LLVMValueRef pointer = LLVMGetOperand(user, operand);
    unsigned spaces = spaces_to_try(kernel, user, operand);

    LLVMValueRef earlier = condition_take(kernel, user);
    g_autoptr(GPtrArray) copies = g_ptr_array_new();
    LLVMValueRef result = LLVMGetFirstUse(user) ? LLVMConstNull(LLVMTypeOf(user)) : NULL;
    LLVMPositionBuilderBefore(builder, user);
    for (Space space = SPACE_PRIVATE; space < SPACE_GENERIC; space++) {
        if (!(spaces & 1U << space))
            continue;
        LLVMValueRef there = kernel_call(kernel, "oc_points_to", kernel_int_type(kernel, 1),
                                         pointer, kernel_int(kernel, 32, space));
        LLVMValueRef wanted = earlier ? LLVMBuildAnd(builder, earlier, there, "") : there;
        LLVMValueRef named =
            LLVMBuildAddrSpaceCast(builder, pointer, kernel_pointer_type(kernel, space), "");
        LLVMValueRef copy = build_use(kernel, user, operand, named);
        if (kernel_is_call(copy, "oc_tally")) {
            /* Tallies are taken per block, so the condition goes into the amount. */
            LLVMPositionBuilderBefore(builder, copy);
            LLVMSetOperand(copy, 1,
                           LLVMBuildSelect(builder, wanted, LLVMGetOperand(copy, 1),
                                           kernel_int(kernel, 64, 0), ""));
        } else if (LLVMIsAInstruction(copy) && copy != named) {
            condition_add(kernel, copy, wanted);
            g_ptr_array_add(copies, copy);
        }
        LLVMPositionBuilderBefore(builder, user);
        if (result)
            result = LLVMBuildSelect(builder, there, copy, result, "");
    }
    replace(user, result);
    for (size_t i = 0; i < copies->len; i++)
        dispatch(kernel, copies->pdata[i]);
}

void generic_dispatch_rest(Kernel *kernel)
{
    g_autoptr(GPtrArray) instructions = ir_instructions(kernel->function);
    for (size_t i = 0; i < instructions->len; i++)
        dispatch(kernel, instructions->pdata[i]);
}
