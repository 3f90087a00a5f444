/* Makes the kernel one function in which images, samplers and most pointers come straight from
 * arguments. It runs no optimisation that could delete a faulty access. */
#include "ir/subgroups.h"
#include "passes.h"
#include "transform/events.h"

#include <llvm-c/Comdat.h>

static void mark_for_inlining(Kernel *kernel)
{

    LLVMAttributeRef always = LLVMCreateEnumAttribute(
        kernel->context, LLVMGetEnumAttributeKindForName("alwaysinline", strlen("alwaysinline")),
        0);
    LLVMAttributeIndex whole = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;

    FOR_FUNCTIONS (function, kernel->module) {
        if (LLVMIsDeclaration(function))
            continue;
        ir_drop_attribute(function, "optnone");
        ir_drop_attribute(function, "noinline");
        bool root = function == kernel->function;
        LLVMSetLinkage(function, root ? LLVMExternalLinkage : LLVMInternalLinkage);
        LLVMSetComdat(function, NULL);
        if (!root)
            LLVMAddAttributeAtIndex(function, whole, always);
    }
    for (LLVMValueRef g = LLVMGetFirstGlobal(kernel->module); g; g = LLVMGetNextGlobal(g))
        if (!LLVMIsDeclaration(g) && !g_str_has_prefix(ir_name(g), "llvm."))
            LLVMSetLinkage(g, LLVMInternalLinkage);
}

/* Leaves vload and vstore with offset 0, so that every access starts at its pointer. */
static void fold_vector_offset(Kernel *kernel, LLVMValueRef call)
{
    Access access = accesses_of(kernel->layout, call).at[0];
    LLVMValueRef offset = LLVMGetOperand(call, access.operand - 1);
    LLVMTypeRef step = LLVMArrayType(kernel_int_type(kernel, 8), access.step);
    LLVMSetOperand(call, access.operand,
                   LLVMBuildGEP2(kernel->builder, step, access.pointer, &offset, 1, ""));
    LLVMSetOperand(call, access.operand - 1, LLVMConstNull(LLVMTypeOf(offset)));
}

static void simplify_builtins(Kernel *kernel)
{
    g_autoptr(GPtrArray) instructions = ir_instructions(kernel->function);
    for (size_t i = 0; i < instructions->len; i++) {
        LLVMValueRef call = instructions->pdata[i];
        BuiltinKind kind = builtin_kind(call);
        LLVMPositionBuilderBefore(kernel->builder, call);
        if (kind == BUILTIN_VLOAD || kind == BUILTIN_VSTORE)
            fold_vector_offset(kernel, call);
        if (kernel_sub_group_size(kernel) && sub_group_moves_block(call))
            subgroups_expand_block(kernel, call);
        /* An async copy is printed as a loop in which each work-item moves its share. */
        if (kind == BUILTIN_WAIT)
            kernel_build_barrier(kernel);
        if (kind == BUILTIN_WAIT || (kind == BUILTIN_HINT && !LLVMGetFirstUse(call)))
            LLVMInstructionEraseFromParent(call);
    }
}

/* The private variable that an access overruns at a constant offset, if any. */
static LLVMValueRef overrun_variable(const Kernel *kernel, const Access *access)
{
    g_autoptr(GArray) terms = g_array_new(false, false, sizeof(GepTerm));
    LLVMValueRef base = access->pointer;
    uint64_t offset = 0;
    for (; !LLVMIsAPHINode(base) && ir_pointer_source_count(base) == 1;
         base = ir_pointer_source(base, 0))
        if (ir_opcode(base) == LLVMGetElementPtr)
            offset += ir_gep_terms(kernel->layout, base, terms);

    int64_t count = 1;
    if (!LLVMIsAAllocaInst(base) || terms->len ||
        (access->count && !ir_constant(access->count, &count)))
        return NULL;
    uint64_t size = LLVMABISizeOfType(kernel->layout, LLVMGetAllocatedType(base));
    return offset > size || access->size * count > size - offset ? base : NULL;
}

/* SROA deletes such accesses. A use that it cannot see through keeps them for the guards. */
static void pin_overrun_variables(Kernel *kernel)
{
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        Accesses accesses = accesses_of(kernel->layout, instruction);
        for (unsigned i = 0; i < accesses.count; i++) {
            LLVMValueRef variable = overrun_variable(kernel, &accesses.at[i]);
            if (variable) {
                LLVMPositionBuilderBefore(kernel->builder, instruction);
                kernel_call(kernel, "oc_pin", NULL, variable);
            }
        }
    }
}

bool flatten(Kernel *kernel, GError **error)
{
    mark_for_inlining(kernel);
    if (!kernel_run_passes(
            kernel, "globaldce,always-inline,function(mem2reg,mergereturn),globaldce", error))
        return false;
    kernel_erase_unreachable(kernel);
    if (plan_has(kernel->plan, INSTRUMENT_RACES))
        events_number(kernel);
    simplify_builtins(kernel);

    /* Resolving a generic pointer can free a variable that holds the next one. */
    do {
        pin_overrun_variables(kernel);
        if (!kernel_run_passes(kernel, "function(sroa)", error))
            return false;
    } while (generic_resolve_known(kernel));
    generic_dispatch_rest(kernel);
    size_t number = 0;
    FOR_BLOCKS (block, kernel->function)
        g_hash_table_insert(kernel->block_numbers, block, GSIZE_TO_POINTER(number++));
    return true;
}
