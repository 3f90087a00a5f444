#include "analysis/lanes.h"

static LLVMValueRef only_user(LLVMValueRef value)
{
    LLVMUseRef use = value ? LLVMGetFirstUse(value) : NULL;
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

static uint64_t lane_at(LLVMValueRef index, unsigned count)
{
    int64_t lane = 0;
    return ir_constant(index, &lane) && (uint64_t)lane < count ? UINT64_C(1) << lane : WHOLE_ACCESS;
}

static bool is_merge(LLVMValueRef value)
{
    return LLVMIsAInsertElementInst(value) || LLVMIsAShuffleVectorInst(value);
}

/* The load and the store of one assignment have the same place in the source. */
static bool is_stored_back(LLVMValueRef load)
{
    LLVMValueRef merge = only_user(LLVMIsALoadInst(load));
    LLVMValueRef store = only_user(merge);
    return LLVMIsAStoreInst(store) && is_merge(merge) && LLVMGetOperand(merge, 0) == load &&
           LLVMTypeOf(merge) == LLVMTypeOf(load) &&
           LLVMGetOperand(store, 1) == LLVMGetOperand(load, 0) &&
           LLVMGetDebugLocLine(store) == LLVMGetDebugLocLine(load) &&
           LLVMGetDebugLocColumn(store) == LLVMGetDebugLocColumn(load);
}

static uint64_t lanes_replaced(LLVMValueRef merge)
{
    unsigned count = ir_lanes(LLVMTypeOf(merge));
    if (LLVMIsAInsertElementInst(merge))
        return lane_at(LLVMGetOperand(merge, 2), count);
    uint64_t lanes = 0;
    for (unsigned i = 0; i < count; i++)
        lanes |= (uint64_t)(LLVMGetMaskValue(merge, i) != (int)i) << i;
    return lanes;
}

static uint64_t lanes_used(LLVMValueRef vector)
{
    unsigned count = ir_lanes(LLVMTypeOf(vector));
    LLVMValueRef user = only_user(vector);
    if (LLVMIsAExtractElementInst(user))
        return lane_at(LLVMGetOperand(user, 1), count);
    if (!LLVMIsAShuffleVectorInst(user) || LLVMGetOperand(user, 0) != vector)
        return WHOLE_ACCESS;
    uint64_t wanted = lanes_used(user);
    uint64_t lanes = 0;
    for (unsigned i = 0; i < ir_lanes(LLVMTypeOf(user)); i++)
        if (wanted >> i & 1 && (unsigned)LLVMGetMaskValue(user, i) < count)
            lanes |= UINT64_C(1) << LLVMGetMaskValue(user, i);
    return lanes;
}

static LLVMValueRef moved_by(LLVMValueRef instruction)
{
    return LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0)
                                         : LLVMIsALoadInst(instruction);
}

uint64_t lanes_touched(LLVMValueRef instruction)
{
    LLVMValueRef vector = moved_by(instruction);
    if (!vector || !ir_is_vector(LLVMTypeOf(vector)))
        return WHOLE_ACCESS;
    if (vector != instruction)
        return is_merge(vector) && is_stored_back(LLVMGetOperand(vector, 0))
                   ? lanes_replaced(vector)
                   : WHOLE_ACCESS;
    uint64_t lanes = is_stored_back(vector) ? 0 : lanes_used(vector);
    return lanes == (UINT64_C(1) << ir_lanes(LLVMTypeOf(vector))) - 1 ? WHOLE_ACCESS : lanes;
}

uint64_t lanes_bytes_each(LLVMTargetDataRef layout, LLVMValueRef instruction)
{
    return LLVMABISizeOfType(layout, ir_scalar(LLVMTypeOf(moved_by(instruction))));
}
