#include "bitcode.h"

#include "ir/kernel.h"
#include "ir/mangle.h"

#include <llvm-c/BitWriter.h>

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

static char *metadata_text(LLVMValueRef operand)
{
    unsigned length = 0;
    const char *string = LLVMGetMDString(operand, &length);
    return g_strndup(length ? string : "", length);
}

static Signature describe_kernel(const Kernel *kernel, LLVMValueRef function)
{
    static const struct {
        const char *node;
        size_t member;
    } texts[] = {
        {"kernel_arg_name", offsetof(Arg, name)},
        {"kernel_arg_type", offsetof(Arg, type_name)},
        {"kernel_arg_access_qual", offsetof(Arg, access)},
        {"kernel_arg_type_qual", offsetof(Arg, qualifiers)},
    };
    Signature signature = {g_strdup(ir_name(function))};
    list_resize(&signature, args, LLVMCountParams(function));
    for (size_t k = 0; k < G_N_ELEMENTS(texts); k++) {
        g_autoptr(GPtrArray) operands = kernel_metadata(kernel, function, texts[k].node);
        for (size_t i = 0; i < MIN(operands->len, signature.n_args); i++)
            G_STRUCT_MEMBER(char *, &signature.args[i], texts[k].member) =
                metadata_text(operands->pdata[i]);
    }
    g_autoptr(GPtrArray) spaces = kernel_metadata(kernel, function, "kernel_arg_addr_space");
    for (size_t i = 0; i < MIN(spaces->len, signature.n_args); i++)
        signature.args[i].space = (Space)LLVMConstIntGetSExtValue(spaces->pdata[i]);
    g_autoptr(GPtrArray) required = kernel_metadata(kernel, function, "reqd_work_group_size");
    for (size_t d = 0; d < MIN(required->len, 3); d++)
        signature.required_local[d] = LLVMConstIntGetSExtValue(required->pdata[d]);
    g_autoptr(GPtrArray) width = kernel_metadata(kernel, function, "intel_reqd_sub_group_size");
    if (width->len)
        signature.required_sub_group = LLVMConstIntGetZExtValue(width->pdata[0]);
    return signature;
}

char *bitcode_compiler(LLVMModuleRef module)
{
    if (LLVMGetNamedMetadataNumOperands(module, "llvm.ident") != 1)
        return NULL;
    LLVMValueRef ident = NULL;
    LLVMGetNamedMetadataOperands(module, "llvm.ident", &ident);
    return metadata_text(LLVMGetOperand(ident, 0));
}

bool bitcode_describe(GBytes *bitcode, Unit *unit, GError **error)
{
    g_autoptr(Kernel) kernel = kernel_parse(bitcode, error);
    if (!kernel)
        return false;
    unit->compiler = bitcode_compiler(kernel->module);
    FOR_FUNCTIONS (function, kernel->module)
        if (!LLVMIsDeclaration(function) &&
            LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv)
            *list_add(unit, kernels) = describe_kernel(kernel, function);
    return true;
}

bool bitcode_calls_undefined(GBytes *bitcode, GPtrArray *names)
{
    g_autoptr(Kernel) kernel = kernel_parse(bitcode, NULL);
    if (!kernel)
        return false;
    FOR_FUNCTIONS (function, kernel->module)
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
            g_ptr_array_find_with_equal_func(names, demangle(ir_name(function)).name, g_str_equal,
                                             NULL))
            return true;
    return false;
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

GBytes *bitcode_write(LLVMModuleRef module)
{
    LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(module);
    GBytes *bitcode = g_bytes_new(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    return bitcode;
}

GBytes *bitcode_excerpt(GBytes *bitcode, GStrv symbols, GError **error)
{
    g_autoptr(Kernel) kernel = kernel_parse(bitcode, error);
    if (!kernel)
        return NULL;
    FOR_FUNCTIONS (function, kernel->module)
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
            LLVMSetLinkage(function, LLVMInternalLinkage);
    for (char **symbol = symbols; *symbol; symbol++) {
        LLVMValueRef function = LLVMGetNamedFunction(kernel->module, *symbol);
        if (function)
            LLVMSetLinkage(function, LLVMExternalLinkage);
    }
    return kernel_run_passes(kernel, "globaldce", error) ? bitcode_write(kernel->module) : NULL;
}
