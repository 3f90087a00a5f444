#include "count.h"

#include "passes.h"

#include <stdio.h>

#define TABLE_VERSION 1

static LLVMValueRef build_builtin(Kernel *kernel, const char *name, LLVMTypeRef result,
                                  LLVMValueRef argument)
{
    LLVMTypeRef type = LLVMFunctionType(result, (LLVMTypeRef[]){LLVMTypeOf(argument)}, 1, false);
    LLVMValueRef function = LLVMGetNamedFunction(kernel->module, name);
    function = function ? function : LLVMAddFunction(kernel->module, name, type);
    LLVMValueRef call = LLVMBuildCall2(kernel->builder, type, function, &argument, 1, "");
    LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
    return call;
}

static LLVMValueRef build_once_per_group(Kernel *kernel, LLVMValueRef amount)
{
    LLVMTypeRef size = LLVMIntPtrTypeInContext(kernel->context, kernel->layout);
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef id =
            build_builtin(kernel, "_Z12get_local_idj", size, kernel_int(kernel, 32, d));
        amount = LLVMBuildSelect(kernel->builder, LLVMBuildIsNull(kernel->builder, id, ""), amount,
                                 kernel_int(kernel, 64, 0), "");
    }
    return amount;
}

static LLVMValueRef build_space(Kernel *kernel, LLVMValueRef generic)
{
    static const char *const tests[] = {
        [SPACE_GLOBAL] = "__to_global", [SPACE_LOCAL] = "__to_local"};
    LLVMValueRef found = kernel_int(kernel, 32, SPACE_PRIVATE);
    for (Space space = SPACE_GLOBAL; space < SPACE_GENERIC; space++) {
        if (!tests[space])
            continue;
        LLVMValueRef named =
            build_builtin(kernel, tests[space], kernel_pointer_type(kernel, space), generic);
        found = LLVMBuildSelect(kernel->builder, LLVMBuildIsNull(kernel->builder, named, ""), found,
                                kernel_int(kernel, 32, space), "");
    }
    return found;
}

/* Replaces one of the markers that passes.h describes. */
static void lower(Kernel *kernel, LLVMValueRef marker, LLVMValueRef counts)
{
    LLVMBuilderRef builder = kernel->builder;
    LLVMPositionBuilderBefore(builder, marker);
    LLVMValueRef first = LLVMGetOperand(marker, 0);
    if (kernel_is_call(marker, "oc_once_per_group")) {
        LLVMReplaceAllUsesWith(marker, build_once_per_group(kernel, first));
    } else {
        LLVMValueRef row =
            kernel_is_call(marker, "oc_tally_at")
                ? LLVMBuildAdd(builder, first, build_space(kernel, LLVMGetOperand(marker, 2)), "")
                : first;
        LLVMValueRef counter =
            LLVMBuildGEP2(builder, kernel_int_type(kernel, 64), counts, &row, 1, "");
        LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpAdd, counter, LLVMGetOperand(marker, 1),
                           LLVMAtomicOrderingMonotonic, false);
    }
    LLVMInstructionEraseFromParent(marker);
}

static void lower_markers(Kernel *kernel, LLVMValueRef counts)
{
    for (LLVMValueRef next = LLVMGetFirstFunction(kernel->module); next;) {
        LLVMValueRef function = next;
        next = LLVMGetNextFunction(function);
        if (!LLVMIsDeclaration(function) || !g_pattern_match_simple("oc_*.*", ir_name(function)))
            continue;
        while (LLVMGetFirstUse(function))
            lower(kernel, LLVMGetUser(LLVMGetFirstUse(function)), counts);
        LLVMDeleteFunction(function);
    }
}

/* The function now writes a counter, and later passes must not take that away. */
static void drop_promises(LLVMValueRef function)
{
    ir_drop_attribute(function, "memory");
    ir_drop_attribute(function, "speculatable");
}

/* It takes the place of a declaration, through which a kernel can read it. */
static LLVMValueRef define(Kernel *kernel, const char *name, LLVMValueRef value, Space space)
{
    LLVMValueRef declared = LLVMGetNamedGlobal(kernel->module, name);
    LLVMValueRef variable =
        LLVMAddGlobalInAddressSpace(kernel->module, LLVMTypeOf(value), "", space);
    if (declared) {
        LLVMReplaceAllUsesWith(declared, LLVMConstPointerCast(variable, LLVMTypeOf(declared)));
        LLVMDeleteGlobal(declared);
    }
    LLVMSetValueName2(variable, name, strlen(name));
    LLVMSetInitializer(variable, value);
    LLVMSetGlobalConstant(variable, space == SPACE_CONSTANT);
    LLVMSetAlignment(variable, sizeof(uint64_t));
    return variable;
}

static json_t *public_row(const Row *row)
{
    json_t *amounts = json_object();
    FOR_EACH (amount, row, amounts) {
        g_autofree char *path = metric_path(amount->metric, amount->name);
        if (path)
            json_put_int(amounts, path, (int64_t)amount->count);
    }
    return json_pack("{so*so*so}", "function", json_text(row->function), "lines",
                     row_lines_to_json(row), "amounts", amounts);
}

static json_t *take_tables(Kernel *kernel)
{
    FOR_FUNCTIONS (function, kernel->module) {
        if (LLVMIsDeclaration(function))
            continue;
        g_ptr_array_set_size(kernel->functions, 0);
        g_ptr_array_add(kernel->functions, kernel->function = function);
        tables_take(kernel);
        drop_promises(function);
    }
    json_t *rows = json_array();
    FOR_EACH (row, kernel->facts, rows)
        json_array_append_new(rows, public_row(row));
    return json_pack("{siso}", "oclude_table", TABLE_VERSION, "rows", rows);
}

const char *count_module(LLVMModuleRef module, bool only_print)
{
    const char *target = LLVMGetTarget(module);
    LLVMValueRef earlier = LLVMGetNamedGlobal(module, "oclude_counts");
    if (*target && !g_str_has_prefix(target, "spir"))
        return "oclude-count takes address spaces as SPIR numbers them; compile with -target "
               "spir64";
    if (earlier && !LLVMIsDeclaration(earlier))
        return "the module has oclude_counts already, and its counters would be counted too";

    g_autoptr(Kernel) kernel = kernel_new(only_print ? LLVMCloneModule(module) : module);
    g_autoptr(json_t) table = take_tables(kernel);
    g_autofree char *text = json_dumps(table, 0);
    if (only_print) {
        puts(text);
        LLVMDisposeModule(kernel->module);
        return NULL;
    }
    size_t n_rows = kernel->facts->n_rows;
    define(kernel, "oclude_table",
           LLVMConstStringInContext(kernel->context, text, strlen(text), false), SPACE_CONSTANT);
    define(kernel, "oclude_rows", kernel_int(kernel, 64, n_rows), SPACE_CONSTANT);
    LLVMValueRef zeros = LLVMConstNull(LLVMArrayType(kernel_int_type(kernel, 64), n_rows));
    lower_markers(kernel, define(kernel, "oclude_counts", zeros, SPACE_GLOBAL));
    return NULL;
}
