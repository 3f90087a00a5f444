#include "ir/kernel.h"

#include "analysis/depend.h"
#include "ir/cfg.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Transforms/PassBuilder.h>

static const char *const tag_names[N_TAGS] = {
    [TAG_CONDITIONAL] = "oclude.conditional",
    [TAG_SKIP] = "oclude.skip",
    [TAG_LEAVE] = "oclude.leave",
    [TAG_MERGE] = "oclude.merge",
};

/* Without a handler, LLVM exits on bad bitcode. */
static void note_diagnostic(LLVMDiagnosticInfoRef info, void *text)
{
    char *description = LLVMGetDiagInfoDescription(info);
    if (text)
        g_string_assign(text, description);
    LLVMDisposeMessage(description);
}

Kernel *kernel_new(LLVMModuleRef module)
{
    Kernel *kernel = g_new0(Kernel, 1);
    version_normalize(module);
    kernel->module = module;
    kernel->context = LLVMGetModuleContext(module);
    kernel->layout = LLVMGetModuleDataLayout(module);
    kernel->builder = LLVMCreateBuilderInContext(kernel->context);
    kernel->facts = g_new0(Facts, 1);
    kernel->functions = g_ptr_array_new();
    kernel->objects = g_array_new(false, true, sizeof(Object));
    kernel->object_ids = g_hash_table_new(NULL, NULL);
    kernel->origins = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    kernel->block_numbers = g_hash_table_new(NULL, NULL);
    kernel->exact = g_hash_table_new(NULL, NULL);
    kernel->seldom = g_hash_table_new(NULL, NULL);
    for (Tag tag = 0; tag < N_TAGS; tag++)
        kernel->tag_kinds[tag] =
            LLVMGetMDKindIDInContext(kernel->context, tag_names[tag], strlen(tag_names[tag]));
    return kernel;
}

Kernel *kernel_parse(GBytes *bitcode, GError **error)
{
    size_t size = 0;
    const char *data = g_bytes_get_data(bitcode, &size);
    g_autoptr(GString) reason = g_string_new(NULL);
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = NULL;
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(data, size, "counted.bc");
    LLVMContextSetDiagnosticHandler(context, note_diagnostic, reason);
    bool failed = LLVMParseBitcodeInContext2(context, buffer, &module);
    LLVMContextSetDiagnosticHandler(context, note_diagnostic, NULL);
    LLVMDisposeMemoryBuffer(buffer);
    if (failed) {
        LLVMContextDispose(context);
        error_set(error, STATUS_UNSUPPORTED, NULL, 0,
                  "cannot read the bitcode (%s); --clang must not be newer than LLVM %d",
                  reason->str, LLVM_MAJOR);
        return NULL;
    }
    Kernel *kernel = kernel_new(module);
    version_allow_kernel_calls(module);
    kernel->owns_context = true;
    return kernel;
}

void kernel_choose(Kernel *kernel, const Signature *signature, const Plan *plan)
{
    kernel->signature = signature;
    kernel->plan = plan;
    kernel->specialisation = plan->specialisation;
    kernel->function = LLVMGetNamedFunction(kernel->module, signature_symbol(signature));
}

void kernel_free(Kernel *kernel)
{
    if (!kernel)
        return;
    dependences_free(kernel->dependences);
    g_hash_table_unref(kernel->seldom);
    g_hash_table_unref(kernel->exact);
    g_hash_table_unref(kernel->block_numbers);
    g_hash_table_unref(kernel->origins);
    g_hash_table_unref(kernel->object_ids);
    g_array_unref(kernel->objects);
    g_ptr_array_unref(kernel->functions);
    FOR_EACH (variable, kernel, declared) {
        g_free(variable->name);
        type_free(variable->layout);
    }
    g_free(kernel->declared);
    facts_free(kernel->facts);
    LLVMDisposeBuilder(kernel->builder);
    if (kernel->owns_context)
        LLVMContextDispose(kernel->context);
    g_free(kernel);
}

unsigned kernel_sub_group_size(const Kernel *kernel)
{
    const Signature *signature = kernel->signature;
    if (signature_language(signature)->sub_group_size)
        return signature_language(signature)->sub_group_size;
    return kernel->plan->sub_group_size && signature->required_sub_group
               ? MIN(signature->required_sub_group, UINT_MAX)
               : kernel->plan->sub_group_size;
}

LLVMTypeRef kernel_int_type(const Kernel *kernel, unsigned bits)
{
    return LLVMIntTypeInContext(kernel->context, bits);
}

LLVMValueRef kernel_int(const Kernel *kernel, unsigned bits, uint64_t value)
{
    return LLVMConstInt(kernel_int_type(kernel, bits), value, false);
}

LLVMTypeRef kernel_pointer_type(const Kernel *kernel, Space space)
{
    return LLVMPointerTypeInContext(kernel->context, space);
}

LLVMValueRef kernel_call_with(Kernel *kernel, const char *name, LLVMTypeRef result,
                              LLVMValueRef *args, unsigned count)
{
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count + 1);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(args[i]);
    LLVMTypeRef type = LLVMFunctionType(result ? result : LLVMVoidTypeInContext(kernel->context),
                                        types, count, false);

    /* One name may be needed with several types; what follows a '.' is not printed. */
    for (unsigned variant = 0;; variant++) {
        g_autofree char *symbol =
            g_strdup_printf("%.*s.%u", (int)strcspn(name, "."), name, variant);
        LLVMValueRef callee = LLVMGetNamedFunction(kernel->module, symbol);
        if (!callee)
            callee = LLVMAddFunction(kernel->module, symbol, type);
        if (LLVMGlobalGetValueType(callee) == type)
            return LLVMBuildCall2(kernel->builder, type, callee, args, count, "");
    }
}

LLVMValueRef kernel_build_barrier(Kernel *kernel)
{
    return kernel_call(kernel, "_Z7barrierj", NULL, kernel_int(kernel, 32, 3));
}

bool kernel_is_call(LLVMValueRef value, const char *name)
{
    const char *symbol = ir_callee_name(value);
    return g_str_has_prefix(symbol, name) && symbol[strlen(name)] == '.';
}

void kernel_set_tag(const Kernel *kernel, LLVMValueRef instruction, Tag tag, bool is_set)
{
    LLVMMetadataRef empty = LLVMMDNodeInContext2(kernel->context, NULL, 0);
    LLVMSetMetadata(instruction, kernel->tag_kinds[tag],
                    is_set ? LLVMMetadataAsValue(kernel->context, empty) : NULL);
}

bool kernel_has_tag(const Kernel *kernel, LLVMValueRef value, Tag tag)
{
    return LLVMIsAInstruction(value) && LLVMGetMetadata(value, kernel->tag_kinds[tag]);
}

SourceLine source_line_of(Place place)
{
    return (SourceLine){g_strdup(place.file), place.line};
}

LLVMValueRef kernel_add_site(Kernel *kernel, SiteKind kind, Place place, LLVMValueRef cause)
{
    Site *site = list_add(kernel->facts, sites);
    *site = (Site){kind, source_line_of(place)};
    const Dependences *dependences = kernel->dependences;
    for (size_t input = 0; cause && input < dependences->n_inputs; input++)
        if (dependences_on_input(dependences, dependences_of(dependences, cause), input))
            *list_add(site, inputs) = input;
    site->ids = cause ? dependences_ids(dependences_of(dependences, cause)) : 0;
    return kernel_int(kernel, 32, kernel->facts->n_sites - 1);
}

void kernel_erase_unreachable(Kernel *kernel)
{
    g_autoptr(Cfg) cfg = cfg_new(kernel->function);
    g_autoptr(GPtrArray) unreachable = g_ptr_array_new();
    FOR_BLOCKS (block, kernel->function) {
        if (!g_hash_table_contains(cfg->indices, block)) {
            /* A later block could get its address. */
            g_hash_table_remove(kernel->block_numbers, block);
            g_ptr_array_add(unreachable, block);
        }
    }
    ir_erase_blocks(kernel->builder, unreachable);
    g_hash_table_remove_all(kernel->origins);
}

bool kernel_run_passes(Kernel *kernel, const char *pipeline, GError **error)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetLoopVectorization(options, false);
    LLVMPassBuilderOptionsSetSLPVectorization(options, false);
    LLVMErrorRef failure = LLVMRunPasses(kernel->module, pipeline, NULL, options);
    LLVMDisposePassBuilderOptions(options);
    if (!failure)
        return true;
    char *reason = LLVMGetErrorMessage(failure);
    error_set(error, STATUS_UNSUPPORTED, NULL, 0, "LLVM cannot run '%s': %s", pipeline, reason);
    LLVMDisposeErrorMessage(reason);
    return false;
}
