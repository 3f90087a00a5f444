#include "instrument.h"

#include "passes.h"
#include "backend/print.h"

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

/* While the module is still as clang wrote it. */
static void mark_original(Kernel *kernel, Form form, const GPtrArray *functions)
{
    if (form == FORM_STEPPED)
        variables_mark(kernel, functions);
    else if (form == FORM_SURVEYED)
        survey_mark(kernel, functions);
    else if (form != FORM_PLAIN)
        tables_take(kernel, functions);
}

static bool analyse(Kernel *kernel, Form form, GError **error)
{
    g_autoptr(GPtrArray) functions = calls_reachable(kernel, error);
    if (!functions)
        return false;
    bool is_general = form != FORM_PLAIN && form < FORM_TRACED && !kernel->launch;
    if (is_general)
        fingerprint_take(kernel);
    mark_original(kernel, form, functions);
    if (!flatten(kernel, error))
        return false;
    if (is_general)
        grewe_describe(kernel);
    objects_find(kernel);
    return usage_describe(kernel, error);
}

static bool transform(Kernel *kernel, const Order *order, GError **error)
{
    Form form = order->form;
    if (form == FORM_PLAIN || form >= FORM_TRACED)
        erase_tallies(kernel);
    if (form == FORM_PLAIN)
        return true;
    if (kernel->launch && !lean_fit(kernel, error))
        return false;
    roles_describe(kernel);
    if (form == FORM_STEPPED)
        variables_name_objects(kernel);
    if (form >= FORM_TRACED)
        trace_insert(kernel, form);
    if (form >= FORM_GUARDED)
        guards_insert(kernel);
    barriers_secure(kernel, order->as_machine);
    if (form >= FORM_GUARDED && !kernel->launch)
        fuel_insert(kernel);
    return form >= FORM_TRACED || counters_insert(kernel, error);
}

json_t *instrument(GBytes *bitcode, const Order *order, GError **error)
{
    g_autoptr(Signature) signature = signature_new(order->signature);
    g_autoptr(Kernel) kernel = kernel_parse(bitcode, error);
    if (!kernel)
        return NULL;
    kernel->signature = signature;
    kernel->launch = order->launch;
    kernel->function = LLVMGetNamedFunction(kernel->module, signature->name);
    bool done = analyse(kernel, order->form, error) &&
                (order->form == FORM_TABLES ||
                 (transform(kernel, order, error) &&
                  print_kernel(kernel, order->form,
                               order->int64_atomics && order->form != FORM_PLAIN, error)));
    return done ? json_incref(kernel->facts) : NULL;
}
