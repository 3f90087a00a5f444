#include "instrument.h"

#include "passes.h"
#include "print.h"

/* The operands of one of a kernel's metadata nodes. */
static GPtrArray *kernel_metadata(const Kernel *kernel, LLVMValueRef function, const char *name)
{
    GPtrArray *operands = g_ptr_array_new();
    unsigned kind = LLVMGetMDKindIDInContext(kernel->context, name, strlen(name));
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);
    for (unsigned i = 0; i < count; i++) {
        if (LLVMValueMetadataEntriesGetKind(entries, i) != kind)
            continue;
        LLVMValueRef node =
            LLVMMetadataAsValue(kernel->context, LLVMValueMetadataEntriesGetMetadata(entries, i));
        g_ptr_array_set_size(operands, (int)LLVMGetMDNodeNumOperands(node));
        LLVMGetMDNodeOperands(node, (LLVMValueRef *)operands->pdata);
    }
    LLVMDisposeValueMetadataEntries(entries);
    return operands;
}

static json_t *metadata_to_json(LLVMValueRef operand)
{
    unsigned length = 0;
    const char *string = LLVMGetMDString(operand, &length);
    return LLVMIsAConstantInt(operand) ? json_integer(LLVMConstIntGetSExtValue(operand))
                                       : json_stringn(length ? string : "", length);
}

static json_t *describe_kernel(const Kernel *kernel, LLVMValueRef function)
{
    static const char *const keys[][2] = {
        {"kernel_arg_name", "name"},
        {"kernel_arg_type", "type"},
        {"kernel_arg_addr_space", "space"},
        {"kernel_arg_access_qual", "access"},
        {"kernel_arg_type_qual", "qualifiers"},
    };
    json_t *json = json_pack("{sos[]}", "name", json_text(ir_name(function)), "args");
    json_t *args = json_object_get(json, "args");
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        json_array_append_new(args, json_object());
    for (size_t key = 0; key < G_N_ELEMENTS(keys); key++) {
        g_autoptr(GPtrArray) operands = kernel_metadata(kernel, function, keys[key][0]);
        for (size_t i = 0; i < operands->len; i++)
            json_object_set_new(json_array_get(args, i), keys[key][1],
                                metadata_to_json(operands->pdata[i]));
    }
    g_autoptr(GPtrArray) required = kernel_metadata(kernel, function, "reqd_work_group_size");
    for (size_t i = 0; i < required->len; i++)
        json_array_append_new(json_put_array(json, "required_local"),
                              metadata_to_json(required->pdata[i]));
    return json;
}

bool bitcode_describe(GBytes *bitcode, json_t *description, GError **error)
{
    g_autoptr(Kernel) kernel = kernel_parse(bitcode, error);
    if (!kernel)
        return false;
    if (LLVMGetNamedMetadataNumOperands(kernel->module, "llvm.ident") == 1) {
        LLVMValueRef ident = NULL;
        LLVMGetNamedMetadataOperands(kernel->module, "llvm.ident", &ident);
        json_object_set_new(description, "compiler", metadata_to_json(LLVMGetOperand(ident, 0)));
    }
    json_t *kernels = json_put_array(description, "kernels");
    FOR_FUNCTIONS (function, kernel->module)
        if (!LLVMIsDeclaration(function) &&
            LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv)
            json_array_append_new(kernels, describe_kernel(kernel, function));
    return true;
}

char *bitcode_text(GBytes *bitcode, GError **error)
{
    g_autoptr(Kernel) kernel = kernel_parse(bitcode, error);
    if (!kernel)
        return NULL;
    char *printed = LLVMPrintModuleToString(kernel->module);
    char *copy = g_strdup(printed);
    LLVMDisposeMessage(printed);
    return copy;
}

static void erase_tallies(Kernel *kernel)
{
    g_autoptr(GPtrArray) instructions = ir_instructions(kernel->function);
    for (size_t i = 0; i < instructions->len; i++)
        if (kernel_is_call(instructions->pdata[i], "oc_tally"))
            LLVMInstructionEraseFromParent(instructions->pdata[i]);
}

static bool run_passes(Kernel *kernel, const char *form, bool int64_atomics, GError **error)
{
    g_autoptr(GPtrArray) functions = calls_reachable(kernel, error);
    if (!functions)
        return false;
    bool plain = g_str_equal(form, "plain");
    TapeKind tape = g_str_has_prefix(form, "traced")     ? TAPE_WARPS
                    : g_str_has_prefix(form, "stepped")  ? TAPE_STEPS
                    : g_str_has_prefix(form, "surveyed") ? TAPE_SURVEY
                                                         : TAPE_NONE;
    bool traced = tape != TAPE_NONE;
    bool is_general = !plain && !traced && !kernel->launch;
    if (is_general)
        fingerprint_take(kernel);
    if (tape == TAPE_STEPS)
        variables_mark(kernel, functions);
    else if (tape == TAPE_SURVEY)
        survey_mark(kernel, functions);
    else if (!plain)
        tables_take(kernel, functions);
    if (!flatten(kernel, error))
        return false;
    if (is_general)
        grewe_describe(kernel);
    objects_find(kernel);
    if (!usage_describe(kernel, error))
        return false;
    if (g_str_equal(form, "tables"))
        return true;
    if (plain) {
        erase_tallies(kernel);
        return print_kernel(kernel, FORM_PLAIN, false, error);
    }

    if (kernel->launch && !lean_fit(kernel, error))
        return false;
    roles_describe(kernel);
    if (tape == TAPE_STEPS)
        variables_name_objects(kernel);
    if (traced) {
        erase_tallies(kernel);
        trace_insert(kernel, tape);
    }
    bool guarded = traced || g_str_has_prefix(form, "guarded");
    if (guarded)
        guards_insert(kernel);
    barriers_secure(kernel, g_str_has_suffix(form, " machine"));
    if (guarded && !kernel->launch)
        fuel_insert(kernel);
    return (traced || counters_insert(kernel, error)) &&
           print_kernel(kernel, guarded ? FORM_GUARDED : FORM_COUNTED, int64_atomics, error);
}

json_t *instrument(GBytes *bitcode, json_t *signature, const char *form, json_t *launch,
                   bool int64_atomics, GError **error)
{
    g_autoptr(Signature) parsed = signature_new(signature);
    g_autoptr(Kernel) kernel = kernel_parse(bitcode, error);
    if (!kernel)
        return NULL;
    kernel->signature = parsed;
    kernel->launch = launch;
    kernel->function = LLVMGetNamedFunction(kernel->module, parsed->name);
    return run_passes(kernel, form, int64_atomics, error) ? json_incref(kernel->facts) : NULL;
}
