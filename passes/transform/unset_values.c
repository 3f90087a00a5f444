/* How unset bits pass through arithmetic. Where that cannot be told exactly and real code relies on
 * it, the result counts as set: a missed use is better than a false alarm. */
#include "passes.h"
#include "transform/unset.h"

LLVMTypeRef unset_mask_type(const Kernel *kernel, LLVMTypeRef type)
{
    unsigned bits = ir_is_number(type) ? LLVMSizeOfTypeInBits(kernel->layout, ir_scalar(type)) : 0;
    if (bits == 0 || bits > 64)
        return NULL;
    LLVMTypeRef lane = kernel_int_type(kernel, bits);
    return ir_is_vector(type) ? LLVMVectorType(lane, ir_lanes(type)) : lane;
}

Unset unset_of(const UnsetValues *values, LLVMValueRef value)
{
    const Unset *unset = g_hash_table_lookup(values->known, value);
    return unset ? *unset : (Unset){0};
}

void unset_remember(UnsetValues *values, LLVMValueRef value, Unset unset)
{
    if (unset.mask && !LLVMIsNull(unset.mask))
        g_hash_table_insert(values->known, value, g_memdup2(&unset, sizeof unset));
}

LLVMValueRef unset_build_any(Kernel *kernel, LLVMValueRef mask)
{
    LLVMValueRef all = ir_is_vector(LLVMTypeOf(mask)) ? NULL : mask;
    for (unsigned i = 0; ir_is_vector(LLVMTypeOf(mask)) && i < ir_lanes(LLVMTypeOf(mask)); i++) {
        LLVMValueRef lane =
            LLVMBuildExtractElement(kernel->builder, mask, kernel_int(kernel, 32, i), "");
        all = all ? LLVMBuildOr(kernel->builder, all, lane, "") : lane;
    }
    return LLVMBuildIsNotNull(kernel->builder, all, "");
}

LLVMValueRef unset_build_smear(Kernel *kernel, LLVMValueRef mask, LLVMTypeRef type)
{
    LLVMTypeRef from = LLVMTypeOf(mask);
    if (ir_is_vector(type) && ir_is_vector(from) && ir_lanes(type) == ir_lanes(from))
        return LLVMBuildSExtOrBitCast(kernel->builder,
                                      LLVMBuildIsNotNull(kernel->builder, mask, ""), type, "");
    return LLVMBuildSelect(kernel->builder, unset_build_any(kernel, mask), LLVMConstAllOnes(type),
                           LLVMConstNull(type), "");
}

static LLVMValueRef operand_mask(const UnsetValues *values, LLVMValueRef instruction,
                                 unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(instruction, index);
    LLVMValueRef mask = unset_of(values, operand).mask;
    return mask ? mask : LLVMConstNull(unset_mask_type(values->kernel, LLVMTypeOf(operand)));
}

/* Of the first operand that has any unset bits; NULL if none can. */
static LLVMValueRef build_origin(const UnsetValues *values, LLVMValueRef instruction)
{
    LLVMValueRef origin = NULL;
    for (int i = LLVMGetNumOperands(instruction); i-- > 0;) {
        Unset operand = unset_of(values, LLVMGetOperand(instruction, i));
        if (operand.mask && origin && origin != operand.origin)
            origin = LLVMBuildSelect(values->kernel->builder,
                                     unset_build_any(values->kernel, operand.mask), operand.origin,
                                     origin, "");
        else if (operand.mask)
            origin = operand.origin;
    }
    return origin;
}

/* The operands from `first` on spoil each lane that they have a share in. */
static LLVMValueRef build_spoilt(const UnsetValues *values, LLVMValueRef instruction, int first,
                                 int end, LLVMValueRef mask)
{
    for (int i = first; i < end; i++) {
        LLVMValueRef operand = unset_of(values, LLVMGetOperand(instruction, i)).mask;
        LLVMValueRef smear =
            operand ? unset_build_smear(values->kernel, operand, LLVMTypeOf(mask)) : NULL;
        if (smear)
            mask = LLVMIsNull(mask) ? smear : LLVMBuildOr(values->kernel->builder, mask, smear, "");
    }
    return mask;
}

/* A zero that is set decides an `and`, and a one an `or`. */
static LLVMValueRef build_logic(const UnsetValues *values, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = values->kernel->builder;
    LLVMValueRef masks[2];
    LLVMValueRef open[2];
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef value = LLVMGetOperand(instruction, i);
        masks[i] = operand_mask(values, instruction, i);
        open[i] = LLVMBuildOr(
            builder, masks[i],
            ir_opcode(instruction) == LLVMAnd ? value : LLVMBuildNot(builder, value, ""), "");
    }
    return LLVMBuildOr(builder, LLVMBuildAnd(builder, masks[0], open[1], ""),
                       LLVMBuildAnd(builder, masks[1], open[0], ""), "");
}

/* A lane that the shuffle leaves undefined is padding. */
static LLVMValueRef build_shuffle(const UnsetValues *values, LLVMValueRef shuffle, LLVMTypeRef type)
{
    Kernel *kernel = values->kernel;
    unsigned width = ir_lanes(LLVMTypeOf(LLVMGetOperand(shuffle, 0)));
    LLVMValueRef mask = LLVMConstNull(type);
    for (unsigned lane = 0; lane < ir_lanes(type); lane++) {
        int from = LLVMGetMaskValue(shuffle, lane);
        if (from < 0 || !unset_of(values, LLVMGetOperand(shuffle, from / width)).mask)
            continue;
        LLVMValueRef bits =
            LLVMBuildExtractElement(kernel->builder, operand_mask(values, shuffle, from / width),
                                    kernel_int(kernel, 32, from % width), "");
        mask =
            LLVMBuildInsertElement(kernel->builder, mask, bits, kernel_int(kernel, 32, lane), "");
    }
    return mask;
}

/* Of bitselect, or of select: a scalar chooses by being other than zero, and a lane by its sign. */
static LLVMValueRef build_choice(const UnsetValues *values, LLVMValueRef call, LLVMTypeRef type,
                                 bool by_bits)
{
    LLVMBuilderRef builder = values->kernel->builder;
    LLVMValueRef second = LLVMBuildBitCast(builder, LLVMGetOperand(call, 2), type, "");
    if (!by_bits)
        second = LLVMBuildSExt(builder,
                               LLVMBuildICmp(builder, ir_is_vector(type) ? LLVMIntSLT : LLVMIntNE,
                                             second, LLVMConstNull(type), ""),
                               type, "");
    LLVMValueRef mask = LLVMBuildOr(
        builder,
        LLVMBuildAnd(builder, operand_mask(values, call, 0), LLVMBuildNot(builder, second, ""), ""),
        LLVMBuildAnd(builder, operand_mask(values, call, 1), second, ""), "");
    return by_bits ? LLVMBuildOr(builder, mask, operand_mask(values, call, 2), "")
                   : build_spoilt(values, call, 2, 3, mask);
}

static LLVMValueRef build_call(const UnsetValues *values, LLVMValueRef call, LLVMTypeRef type)
{
    const Builtin *builtin = builtin_of(call);
    const char *name = builtin->call.name;
    if (builtin->kind == BUILTIN_NONE || builtin->kind == BUILTIN_COLLECTIVE ||
        builtin->kind == BUILTIN_SUB_GROUP || builtin->kind == BUILTIN_IMAGE_READ ||
        g_str_has_prefix(name, "shuffle"))
        return NULL;
    if (g_str_equal(name, "select") || g_str_equal(name, "bitselect"))
        return build_choice(values, call, type, *name == 'b');
    Kernel *kernel = values->kernel;
    LLVMValueRef mask =
        build_spoilt(values, call, 0, (int)LLVMGetNumArgOperands(call), LLVMConstNull(type));
    if (g_str_has_suffix(name, "normalize"))
        return LLVMBuildSelect(kernel->builder, unset_build_any(kernel, mask),
                               LLVMConstAllOnes(type), LLVMConstNull(type), "");
    /* The fourth lane of a cross product is zero, whatever those of its factors hold. */
    return g_str_equal(name, "cross") && ir_lanes(type) == 4
               ? LLVMBuildInsertElement(kernel->builder, mask, LLVMConstNull(ir_scalar(type)),
                                        kernel_int(kernel, 32, 3), "")
               : mask;
}

static LLVMValueRef build_mask(const UnsetValues *values, LLVMValueRef instruction,
                               LLVMTypeRef type)
{
    LLVMBuilderRef builder = values->kernel->builder;
    LLVMOpcode opcode = ir_opcode(instruction);
    switch (opcode) {
    case LLVMAnd:
    case LLVMOr:
        return build_logic(values, instruction);
    case LLVMXor:
        return LLVMBuildOr(builder, operand_mask(values, instruction, 0),
                           operand_mask(values, instruction, 1), "");
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        return build_spoilt(values, instruction, 1, 2,
                            LLVMBuildBinOp(builder, opcode, operand_mask(values, instruction, 0),
                                           LLVMGetOperand(instruction, 1), ""));
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMBitCast:
        return LLVMBuildCast(builder, opcode, operand_mask(values, instruction, 0), type, "");
    case LLVMSelect:
        return build_spoilt(values, instruction, 0, 1,
                            LLVMBuildSelect(builder, LLVMGetOperand(instruction, 0),
                                            operand_mask(values, instruction, 1),
                                            operand_mask(values, instruction, 2), ""));
    case LLVMExtractElement:
        return build_spoilt(values, instruction, 1, 2,
                            LLVMBuildExtractElement(builder, operand_mask(values, instruction, 0),
                                                    LLVMGetOperand(instruction, 1), ""));
    case LLVMInsertElement:
        return build_spoilt(values, instruction, 2, 3,
                            LLVMBuildInsertElement(builder, operand_mask(values, instruction, 0),
                                                   operand_mask(values, instruction, 1),
                                                   LLVMGetOperand(instruction, 2), ""));
    case LLVMShuffleVector:
        return build_shuffle(values, instruction, type);
    case LLVMCall:
        return build_call(values, instruction, type);
    default:
        return build_spoilt(values, instruction, 0, LLVMGetNumOperands(instruction),
                            LLVMConstNull(type));
    }
}

/* A struct that an inlined function returns is put together, and taken apart at once. */
static Unset of_member(const UnsetValues *values, LLVMValueRef extract)
{
    unsigned depth = LLVMGetNumIndices(extract);
    for (LLVMValueRef at = LLVMGetOperand(extract, 0); LLVMIsAInsertValueInst(at);
         at = LLVMGetOperand(at, 0))
        if (LLVMGetNumIndices(at) == depth &&
            memcmp(LLVMGetIndices(at), LLVMGetIndices(extract), depth * sizeof(unsigned)) == 0)
            return unset_of(values, LLVMGetOperand(at, 1));
    return (Unset){0};
}

Unset unset_build_result(UnsetValues *values, LLVMValueRef instruction)
{
    Kernel *kernel = values->kernel;
    LLVMTypeRef type = unset_mask_type(kernel, LLVMTypeOf(instruction));
    if (!type)
        return (Unset){0};
    if (kernel_is_call(instruction, "oc_unset"))
        return (Unset){LLVMConstAllOnes(type),
                       kernel_int(kernel, 32,
                                  kernel->objects->len +
                                      LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 0)))};
    if (taint_is_shuffled(kernel, instruction))
        return unset_build_shuffle(values, instruction, type);
    if (LLVMIsAExtractValueInst(instruction))
        return of_member(values, instruction);
    LLVMValueRef origin = build_origin(values, instruction);
    return (Unset){origin ? build_mask(values, instruction, type) : NULL, origin};
}
