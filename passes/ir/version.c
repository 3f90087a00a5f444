#include "ir/version.h"

#include "ir/ir.h"

#include <llvm-c/DebugInfo.h>

#define KERNEL_BODY_PREFIX "__clang_ocl_kern_imp_"

/* From clang 21 a kernel only calls a function that holds its body. That call is not the user's, so
 * the body takes the kernel's place. It has the kernel's metadata already. */
static void unwrap_kernel(LLVMModuleRef module, LLVMValueRef body)
{
    g_autofree char *name = g_strdup(ir_name(body) + strlen(KERNEL_BODY_PREFIX));
    LLVMValueRef wrapper = LLVMGetNamedFunction(module, name);
    if (wrapper) {
        LLVMReplaceAllUsesWith(wrapper, body);
        LLVMDeleteFunction(wrapper);
    }
    LLVMSetValueName2(body, name, strlen(name));
    LLVMSetFunctionCallConv(body, LLVMSPIRKERNELCallConv);
    for (LLVMUseRef use = LLVMGetFirstUse(body); use; use = LLVMGetNextUse(use))
        if (LLVMIsACallInst(LLVMGetUser(use)))
            LLVMSetInstructionCallConv(LLVMGetUser(use), LLVMSPIRKERNELCallConv);
}

void version_normalize(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (g_str_has_prefix(ir_name(function), KERNEL_BODY_PREFIX))
            unwrap_kernel(module, function);
#if LLVM_MAJOR >= 19 && LLVM_MAJOR < 22
    /* These have debug records, but no C API that reads them. */
    LLVMSetIsNewDbgInfoFormat(module, false);
#endif
}

void version_allow_kernel_calls(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
            if (LLVMIsACallInst(LLVMGetUser(use)) &&
                LLVMGetInstructionCallConv(LLVMGetUser(use)) == LLVMSPIRKERNELCallConv)
                LLVMSetInstructionCallConv(LLVMGetUser(use), LLVMSPIRFUNCCallConv);
}

void version_position_at_start(LLVMBuilderRef builder, LLVMBasicBlockRef block)
{
#if LLVM_MAJOR >= 22
    LLVMPositionBuilderBeforeInstrAndDbgRecords(builder, LLVMGetFirstInstruction(block));
#else
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(block));
#endif
}

bool version_is_handle(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMTargetExtTypeKind;
}

LLVMValueRef version_case_value(LLVMValueRef branch, unsigned successor)
{
#if LLVM_MAJOR >= 22
    return LLVMGetSwitchCaseValue(branch, successor);
#else
    return LLVMGetOperand(branch, 2 * successor);
#endif
}

void version_find_declarations(LLVMValueRef instruction, GArray *declarations)
{
#if LLVM_MAJOR >= 22
    for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
         record = LLVMGetNextDbgRecord(record)) {
        if (LLVMDbgRecordGetKind(record) != LLVMDbgRecordDeclare)
            continue;
        Declaration found = {instruction, LLVMDbgVariableRecordGetValue(record, 0),
                             LLVMMetadataAsValue(LLVMGetValueContext(instruction),
                                                 LLVMDbgVariableRecordGetVariable(record)),
                             LLVMDbgRecordGetDebugLoc(record)};
        g_array_append_val(declarations, found);
    }
#else
    if (!g_str_equal(ir_callee_name(instruction), "llvm.dbg.declare") ||
        LLVMGetNumOperands(LLVMGetOperand(instruction, 0)) != 1)
        return;
    Declaration found = {instruction, LLVMGetOperand(LLVMGetOperand(instruction, 0), 0),
                         LLVMGetOperand(instruction, 1), LLVMInstructionGetDebugLoc(instruction)};
    g_array_append_val(declarations, found);
#endif
}
