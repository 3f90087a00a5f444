#include "cuda/lower.h"

#include "bitcode.h"
#include "cuda/module.h"
#include "passes.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Support.h>

#define WHOLE_FUNCTION ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

static bool is_kernel(LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) &&
           LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv;
}

static LLVMValueRef find_wanted(LLVMModuleRef module)
{
    LLVMValueRef holder = LLVMGetNamedGlobal(module, CUDA_WANTED_KERNEL);
    LLVMValueRef wanted = holder ? LLVMGetInitializer(holder) : NULL;
    while (LLVMIsAConstantExpr(wanted))
        wanted = LLVMGetOperand(wanted, 0);
    return wanted;
}

static void make_internal(LLVMValueRef global)
{
    LLVMSetVisibility(global, LLVMDefaultVisibility);
    if (LLVMIsDeclaration(global))
        return;
    LLVMSetLinkage(global, LLVMInternalLinkage);
    LLVMSetComdat(global, NULL);
}

static LLVMAttributeRef attribute_named(const Kernel *kernel, const char *name)
{
    return LLVMCreateEnumAttribute(kernel->context,
                                   LLVMGetEnumAttributeKindForName(name, strlen(name)), 0);
}

/* The stand-in headers have no debug information. Their variables go into registers at every level,
 * so that -O0 counts only the user's. */
static bool optimise_stand_ins(Kernel *kernel, GError **error)
{
    FOR_FUNCTIONS (function, kernel->module)
        if (!LLVMIsDeclaration(function) && debug_node_of(function))
            LLVMAddAttributeAtIndex(function, WHOLE_FUNCTION, attribute_named(kernel, "optnone"));
    return kernel_run_passes(kernel, "function(sroa)", error);
}

/* All is inlined at every level, as a variable can only become an argument in the kernel itself. */
static bool inline_all(Kernel *kernel, GError **error)
{
    LLVMValueRef wanted = find_wanted(kernel->module);
    if (!optimise_stand_ins(kernel, error))
        return false;
    FOR_FUNCTIONS (function, kernel->module) {
        make_internal(function);
        if (LLVMIsDeclaration(function))
            continue;
        ir_drop_attribute(function, "optnone");
        ir_drop_attribute(function, "noinline");
        if (!is_kernel(function))
            LLVMAddAttributeAtIndex(function, WHOLE_FUNCTION,
                                    attribute_named(kernel, "alwaysinline"));
        else if (!wanted || function == wanted)
            LLVMSetLinkage(function, LLVMExternalLinkage);
    }
    return kernel_run_passes(kernel, "always-inline,function(lower-constant-intrinsics)", error);
}

/* Or all assertions would share one line. */
static void keep_traps_apart(Kernel *kernel)
{
    FOR_FUNCTIONS (function, kernel->module)
        FOR_ALL_INSTRUCTIONS (instruction, function)
            if (builtin_kind(instruction) == BUILTIN_TRAP)
                LLVMAddCallSiteAttribute(instruction, WHOLE_FUNCTION,
                                         attribute_named(kernel, "nomerge"));
}

static void erase_unused_casts(LLVMValueRef function)
{
    g_autoptr(GPtrArray) instructions = ir_instructions(function);
    for (size_t i = instructions->len; i-- > 0;) {
        LLVMValueRef instruction = instructions->pdata[i];
        if ((LLVMIsAAddrSpaceCastInst(instruction) || LLVMIsAGetElementPtrInst(instruction)) &&
            !LLVMGetFirstUse(instruction))
            LLVMInstructionEraseFromParent(instruction);
    }
}

/* False if no access has changed. */
static bool name_spaces(Kernel *kernel)
{
    bool has_changed = false;
    FOR_FUNCTIONS (function, kernel->module) {
        kernel->function = function;
        while (generic_resolve_known(kernel))
            has_changed = true;
        erase_unused_casts(function);
    }
    return has_changed;
}

static bool must_stay_apart(LLVMValueRef access)
{
    bool is_store = LLVMIsAStoreInst(access);
    return (is_store || LLVMIsALoadInst(access)) && !LLVMGetVolatile(access) &&
           (ir_space(LLVMGetOperand(access, is_store)) == SPACE_PRIVATE ||
            ir_is_pointer(is_store ? LLVMGetOperand(access, 0) : access));
}

/* CUDA's vectors are structs, which come apart in registers. As nvcc does, this puts aligned
 * neighbours together again. Pointers are left alone, since they would become integers. */
static bool merge_accesses(Kernel *kernel, GError **error)
{
    g_autoptr(GPtrArray) apart = g_ptr_array_new();
    FOR_FUNCTIONS (function, kernel->module)
        FOR_ALL_INSTRUCTIONS (instruction, function)
            if (must_stay_apart(instruction))
                g_ptr_array_add(apart, instruction);
    for (size_t i = 0; i < apart->len; i++)
        LLVMSetVolatile(apart->pdata[i], true);
    if (!kernel_run_passes(kernel, "function(load-store-vectorizer)", error))
        return false;
    for (size_t i = 0; i < apart->len; i++)
        LLVMSetVolatile(apart->pdata[i], false);
    return kernel_run_passes(kernel, "function(" INSTCOMBINE_ONCE ",adce)", error);
}

/* As clang optimises OpenCL. */
static bool optimise(Kernel *kernel, int level, GError **error)
{
    static bool has_options;
    /* Older LLVMs turn the vectorisers on for this pipeline, whatever its own options say. */
    static const char *const options[] = {"oclude", "-sink-common-insts=false",
                                          "-vectorize-slp=false", "-vectorize-loops=false",
                                          "-interleave-loops=false"};
    if (!has_options)
        LLVMParseCommandLineOptions(G_N_ELEMENTS(options), options, NULL);
    has_options = true;
    keep_traps_apart(kernel);
    do {
        if (!kernel_run_passes(kernel, "function(sroa)", error))
            return false;
    } while (name_spaces(kernel));
    g_autofree char *pipeline = g_strdup_printf("default<O%d>", level);
    if (!kernel_run_passes(kernel, pipeline, error))
        return false;
    name_spaces(kernel);
    return merge_accesses(kernel, error);
}

static void lower_kernels(CudaModule *module, Unit *unit)
{
    Kernel *kernel = module->kernel;
    bool is_asked_for = find_wanted(kernel->module);
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    FOR_FUNCTIONS (function, kernel->module)
        if (is_kernel(function) && LLVMGetLinkage(function) == LLVMExternalLinkage &&
            debug_node_of(function))
            g_ptr_array_add(functions, function);
    for (size_t i = 0; i < functions->len; i++) {
        Signature *signature = list_add(unit, kernels);
        g_autoptr(GError) refusal = NULL;
        kernel->function = functions->pdata[i];
        *signature = names_describe(module, kernel->function);
        signature->is_asked_for = is_asked_for;
        if (!library_lower_calls(kernel, &refusal) ||
            !arguments_gather(module, signature, &refusal)) {
            signature_refuse(signature, refusal);
            make_internal(kernel->function);
        }
        functions->pdata[i] = refusal ? NULL : kernel->function;
    }
    names_settle(unit->kernels, functions);
}

bool cuda_lower(GBytes *bitcode, Lowering lowering, Unit *unit, GError **error)
{
    g_autoptr(Kernel) kernel = kernel_parse(bitcode, error);
    if (!kernel)
        return false;
    g_autoptr(GHashTable) constants = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) only_read = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) most_items = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) tables = g_hash_table_new(NULL, NULL);
    CudaModule module = {kernel, constants, only_read, most_items, tables};
    LLVMSetTarget(kernel->module, "spir64");
    unit->compiler = bitcode_compiler(kernel->module);
    globals_survey(&module);
    names_clean(kernel->module);
    if (!inline_all(kernel, error))
        return false;
    lower_kernels(&module, unit);

    for (LLVMValueRef g = LLVMGetFirstGlobal(kernel->module); g; g = LLVMGetNextGlobal(g))
        make_internal(g);
    if (!kernel_run_passes(kernel,
                           lowering.with_variables ? "globaldce"
                                                   : "globaldce,strip-nonlinetable-debuginfo",
                           error))
        return false;
    name_spaces(kernel);
    if (lowering.level > 0 && !optimise(kernel, lowering.level, error))
        return false;
    unit->bitcode = bitcode_write(kernel->module);
    return true;
}
