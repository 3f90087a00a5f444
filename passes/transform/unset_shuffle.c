/* Unset bits travel with a shuffle, in a second one of a 32-bit word: the origin, and above it a
 * one for each piece of the value that is set. An absent lane gives zero, so nothing from it is. */
#include "ir/subgroups.h"
#include "transform/unset.h"

#define ORIGIN_BITS 16
#define ORIGIN_MASK ((1U << ORIGIN_BITS) - 1)

/* The elements of a vector, or the bytes of a scalar. */
static unsigned count_pieces(LLVMTypeRef type)
{
    return ir_is_vector(type) ? ir_lanes(type) : LLVMGetIntTypeWidth(type) / 8;
}

static LLVMValueRef byte_mask(LLVMTypeRef type, unsigned byte)
{
    return LLVMConstInt(type, (uint64_t)UINT8_MAX << 8 * byte, false);
}

static LLVMValueRef piece_bit(const Kernel *kernel, unsigned piece)
{
    return kernel_int(kernel, 32, 1U << (ORIGIN_BITS + piece));
}

static LLVMValueRef build_word(Kernel *kernel, Unset unset)
{
    LLVMBuilderRef builder = kernel->builder;
    if (!unset.mask)
        return kernel_int(kernel, 32, ~ORIGIN_MASK);
    LLVMTypeRef type = LLVMTypeOf(unset.mask);
    LLVMValueRef word =
        LLVMBuildAnd(builder, unset.origin, kernel_int(kernel, 32, ORIGIN_MASK), "");
    for (unsigned i = 0; i < count_pieces(type); i++) {
        LLVMValueRef piece =
            ir_is_vector(type)
                ? LLVMBuildExtractElement(builder, unset.mask, kernel_int(kernel, 32, i), "")
                : LLVMBuildAnd(builder, unset.mask, byte_mask(type, i), "");
        word = LLVMBuildSelect(builder, LLVMBuildIsNull(builder, piece, ""),
                               LLVMBuildOr(builder, word, piece_bit(kernel, i), ""), word, "");
    }
    return word;
}

static LLVMValueRef build_mask(Kernel *kernel, LLVMValueRef word, LLVMTypeRef type)
{
    LLVMBuilderRef builder = kernel->builder;
    LLVMValueRef mask = LLVMConstNull(type);
    for (unsigned i = 0; i < count_pieces(type); i++) {
        LLVMValueRef is_unset =
            LLVMBuildIsNull(builder, LLVMBuildAnd(builder, word, piece_bit(kernel, i), ""), "");
        LLVMValueRef piece = LLVMBuildSExt(builder, is_unset, ir_scalar(type), "");
        mask = ir_is_vector(type)
                   ? LLVMBuildInsertElement(builder, mask, piece, kernel_int(kernel, 32, i), "")
                   : LLVMBuildOr(builder, mask,
                                 LLVMBuildAnd(builder, piece, byte_mask(type, i), ""), "");
    }
    return mask;
}

Unset unset_build_shuffle(UnsetValues *values, LLVMValueRef call, LLVMTypeRef type)
{
    Kernel *kernel = values->kernel;
    LLVMBuilderRef builder = kernel->builder;
    const SubGroupFunction *function = sub_group_function(call);
    unsigned first = sub_group_first_operand(function);
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef args[MANGLE_MAX_PARAMS];
    for (unsigned i = 0; i < count; i++) {
        args[i] = LLVMGetOperand(call, i);
        if (i == first || (i == first + 1 && function->span == SPAN_TWO))
            args[i] = build_word(kernel, unset_of(values, args[i]));
    }
    LLVMValueRef word =
        kernel_call_with(kernel, ir_callee_name(call), kernel_int_type(kernel, 32), args, count);

    Facts *facts = kernel->facts;
    size_t own_origin = kernel->objects->len + facts->n_unset_variables + facts->n_shuffles;
    *list_add(facts, shuffles) = source_line_of(ir_place(call));
    LLVMValueRef origin = LLVMBuildSelect(
        builder, LLVMBuildIsNull(builder, word, ""), kernel_int(kernel, 32, own_origin),
        LLVMBuildAnd(builder, word, kernel_int(kernel, 32, ORIGIN_MASK), ""), "");
    return (Unset){build_mask(kernel, word, type), origin};
}
