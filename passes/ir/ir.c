#include "ir/ir.h"

#include "model/opcodes.h"

#include <llvm-c/DebugInfo.h>

#define NAME_OPCODE(id, name) [LLVM##id] = (name),
static const char *const opcode_names[] = {OPCODES(NAME_OPCODE)};

GPtrArray *ir_instructions(LLVMValueRef function)
{
    GPtrArray *all = g_ptr_array_new();
    FOR_ALL_INSTRUCTIONS (instruction, function)
        g_ptr_array_add(all, instruction);
    return all;
}

LLVMOpcode ir_opcode(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

const char *ir_opcode_name(LLVMOpcode opcode)
{
    return opcode < G_N_ELEMENTS(opcode_names) && opcode_names[opcode] ? opcode_names[opcode]
                                                                       : "unknown";
}

const char *ir_name(LLVMValueRef value)
{
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

const char *ir_callee_name(LLVMValueRef value)
{
    return LLVMIsACallInst(value) ? ir_name(LLVMGetCalledValue(value)) : "";
}

LLVMValueRef ir_defined_callee(LLVMValueRef value)
{
    LLVMValueRef callee =
        LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
    return callee && !LLVMIsDeclaration(callee) ? callee : NULL;
}

bool ir_constant(LLVMValueRef value, int64_t *constant)
{
    if (!LLVMIsAConstantInt(value) || LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64)
        return false;
    *constant = LLVMConstIntGetSExtValue(value);
    return true;
}

bool ir_is_conditional(LLVMValueRef instruction)
{
    return LLVMIsABranchInst(instruction) && LLVMIsConditional(instruction);
}

bool ir_is_debug(LLVMValueRef instruction)
{
    return g_str_has_prefix(ir_callee_name(instruction), "llvm.dbg.");
}

bool ir_is_division(LLVMOpcode opcode)
{
    return opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem;
}

static unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

void ir_drop_attribute(LLVMValueRef function, const char *name)
{
    LLVMAttributeIndex whole = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;
    LLVMRemoveEnumAttributeAtIndex(function, whole, attribute_kind(name));
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        if (LLVMIsACallInst(LLVMGetUser(use)))
            LLVMRemoveCallSiteEnumAttribute(LLVMGetUser(use), whole, attribute_kind(name));
}

unsigned ir_argument_alignment(LLVMValueRef call, unsigned index)
{
    LLVMAttributeRef align = LLVMGetCallSiteEnumAttribute(call, index + 1, attribute_kind("align"));
    return align ? LLVMGetEnumAttributeValue(align) : 1;
}

LLVMTypeRef ir_byval_type(LLVMValueRef function, unsigned index, unsigned *alignment)
{
    LLVMAttributeRef byval =
        LLVMGetEnumAttributeAtIndex(function, index + 1, attribute_kind("byval"));
    LLVMAttributeRef align =
        LLVMGetEnumAttributeAtIndex(function, index + 1, attribute_kind("align"));
    *alignment = align ? LLVMGetEnumAttributeValue(align) : 1;
    return byval ? LLVMGetTypeAttributeValue(byval) : NULL;
}

bool ir_is_pointer(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

Space ir_space(LLVMValueRef pointer)
{
    return (Space)MIN(LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)), SPACE_GENERIC);
}

bool ir_is_pointer_type(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

bool ir_is_number(LLVMTypeRef type)
{
    return ir_is_float(type) || LLVMGetTypeKind(ir_scalar(type)) == LLVMIntegerTypeKind;
}

bool ir_is_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

bool ir_is_float(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(ir_scalar(type));
    return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

unsigned ir_lanes(LLVMTypeRef type)
{
    return ir_is_vector(type) ? LLVMGetVectorSize(type) : 1;
}

LLVMTypeRef ir_scalar(LLVMTypeRef type)
{
    return ir_is_vector(type) ? LLVMGetElementType(type) : type;
}

unsigned ir_pointer_source_count(LLVMValueRef pointer)
{
    switch (ir_opcode(pointer)) {
    case LLVMPHI:
        return LLVMCountIncoming(pointer);
    case LLVMSelect:
        return 2;
    case LLVMGetElementPtr:
    case LLVMBitCast:
    case LLVMAddrSpaceCast:
    case LLVMFreeze:
        return 1;
    default:
        return 0;
    }
}

LLVMValueRef ir_pointer_source(LLVMValueRef pointer, unsigned index)
{
    return LLVMGetOperand(pointer, index + (ir_opcode(pointer) == LLVMSelect));
}

int64_t ir_gep_terms(LLVMTargetDataRef layout, LLVMValueRef gep, GArray *terms)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    uint64_t offset = 0;
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        int64_t constant = 0;
        bool known = ir_constant(index, &constant);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            offset += LLVMOffsetOfElement(layout, type, constant);
            type = LLVMStructGetTypeAtIndex(type, constant);
            continue;
        }
        if (i > 1)
            type = LLVMGetElementType(type);
        GepTerm term = {index, (int64_t)LLVMABISizeOfType(layout, type)};
        if (known)
            offset += (uint64_t)constant * term.stride;
        else
            g_array_append_val(terms, term);
    }
    return (int64_t)offset;
}

Place ir_own_place(LLVMValueRef instruction)
{
    unsigned length = 0;
    int line = (int)LLVMGetDebugLocLine(instruction);
    return (Place){line ? LLVMGetDebugLocFilename(instruction, &length) : NULL, line};
}

/* The last access like this one in the blocks before its own that has a line. */
static LLVMValueRef earlier_twin(LLVMValueRef access)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(access);
    while ((block = LLVMGetPreviousBasicBlock(block)))
        for (LLVMValueRef at = LLVMGetLastInstruction(block); at;
             at = LLVMGetPreviousInstruction(at))
            if (ir_opcode(at) == ir_opcode(access) && LLVMGetDebugLocLine(at))
                return at;
    return NULL;
}

Place ir_place(LLVMValueRef instruction)
{
    for (LLVMValueRef at = instruction; at; at = LLVMGetPreviousInstruction(at))
        if (LLVMGetDebugLocLine(at))
            return ir_own_place(at);
    bool is_access = LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction);
    for (LLVMValueRef at = instruction; at; at = LLVMGetNextInstruction(at)) {
        /* A block with no line but its jump's is mostly one that the optimiser peeled off a loop.
         */
        LLVMValueRef twin =
            is_access && LLVMIsATerminatorInst(at) ? earlier_twin(instruction) : NULL;
        if (twin || LLVMGetDebugLocLine(at))
            return ir_own_place(twin ? twin : at);
    }
    return ir_own_place(LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction)));
}

LLVMValueRef ir_first_after_phis(LLVMBasicBlockRef block)
{
    LLVMValueRef at = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(at))
        at = LLVMGetNextInstruction(at);
    return at;
}

/* Moves a phi's entries for the blocks in `from` to a phi in `middle`, or without that drops them.
 * The C API cannot change a phi, so it is built anew. */
static void rebuild_phi(LLVMBuilderRef builder, LLVMValueRef phi, GPtrArray *from,
                        LLVMBasicBlockRef middle)
{
    LLVMPositionBuilderBefore(builder, phi);
    LLVMValueRef copy = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
    LLVMValueRef gathered = NULL;
    if (middle) {
        LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(middle));
        gathered = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
        LLVMAddIncoming(copy, &gathered, &middle, 1);
    }
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        LLVMValueRef target = g_ptr_array_find(from, block, NULL) ? gathered : copy;
        if (target)
            LLVMAddIncoming(target, &value, &block, 1);
    }
    LLVMReplaceAllUsesWith(phi, copy);
    LLVMInstructionEraseFromParent(phi);
}

static void rebuild_phis(LLVMBuilderRef builder, LLVMBasicBlockRef block, GPtrArray *from,
                         LLVMBasicBlockRef middle)
{
    for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi);) {
        LLVMValueRef next = LLVMGetNextInstruction(phi);
        rebuild_phi(builder, phi, from, middle);
        phi = next;
    }
}

void ir_keep_successor(LLVMBuilderRef builder, LLVMValueRef branch, unsigned kept)
{
    g_autoptr(GPtrArray) from = g_ptr_array_new();
    g_ptr_array_add(from, LLVMGetInstructionParent(branch));
    rebuild_phis(builder, LLVMGetSuccessor(branch, !kept), from, NULL);
    LLVMPositionBuilderBefore(builder, branch);
    LLVMBuildBr(builder, LLVMGetSuccessor(branch, kept));
    LLVMInstructionEraseFromParent(branch);
}

void ir_erase_blocks(LLVMBuilderRef builder, GPtrArray *blocks)
{
    for (size_t i = 0; i < blocks->len; i++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(blocks->pdata[i]);
        for (unsigned k = 0; k < LLVMGetNumSuccessors(branch); k++)
            rebuild_phis(builder, LLVMGetSuccessor(branch, k), blocks, NULL);
        for (LLVMValueRef last = NULL; (last = LLVMGetLastInstruction(blocks->pdata[i]));) {
            if (LLVMGetFirstUse(last))
                LLVMReplaceAllUsesWith(last, LLVMGetUndef(LLVMTypeOf(last)));
            LLVMInstructionEraseFromParent(last);
        }
    }
    for (size_t i = 0; i < blocks->len; i++)
        LLVMDeleteBasicBlock(blocks->pdata[i]);
}

static void redirect(LLVMValueRef branch, LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    for (unsigned k = 0; k < LLVMGetNumSuccessors(branch); k++)
        if (LLVMGetSuccessor(branch, k) == from)
            LLVMSetSuccessor(branch, k, to);
}

/* The old block keeps its terminator, so that the phis after it stay true. */
LLVMBasicBlockRef ir_split_before(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
    LLVMBasicBlockRef start = LLVMInsertBasicBlockInContext(context, block, "");
    for (LLVMUseRef edge = NULL; (edge = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)));)
        redirect(LLVMGetUser(edge), block, start);
    LLVMPositionBuilderAtEnd(builder, start);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    for (LLVMValueRef moved = NULL; (moved = LLVMGetFirstInstruction(block)) != instruction;) {
        g_autofree char *name = g_strdup(ir_name(moved));
        LLVMInstructionRemoveFromParent(moved);
        LLVMInsertIntoBuilderWithName(builder, moved, name);
    }
    return start;
}

LLVMBasicBlockRef ir_gather_edges(LLVMBuilderRef builder, GPtrArray *from, LLVMBasicBlockRef to)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(LLVMBasicBlockAsValue(to)));
    LLVMBasicBlockRef middle = LLVMInsertBasicBlockInContext(context, to, "");
    LLVMPositionBuilderAtEnd(builder, middle);
    LLVMBuildBr(builder, to);
    for (size_t i = 0; i < from->len; i++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(from->pdata[i]);
        redirect(branch, to, middle);
        /* A loop's line is on its branch back. */
        LLVMInstructionSetDebugLoc(LLVMGetBasicBlockTerminator(middle),
                                   LLVMInstructionGetDebugLoc(branch));
    }
    rebuild_phis(builder, to, from, middle);
    return middle;
}

LLVMBasicBlockRef ir_split_edge(LLVMBuilderRef builder, LLVMBasicBlockRef from,
                                LLVMBasicBlockRef to)
{
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    g_ptr_array_add(one, from);
    return ir_gather_edges(builder, one, to);
}

bool bits_merge(Bits *set, const Bits *other, size_t words)
{
    bool grew = false;
    for (size_t i = 0; other && i < words; i++) {
        grew = grew || (other[i] & ~set[i]);
        set[i] |= other[i];
    }
    return grew;
}
