#include "features/unrolling.h"

#include "ir/builtins.h"

/* Instructions in one trip, and in all trips of a loop that is unrolled whole. */
#define TINY_UP_TO 14
#define UNROLLED_UP_TO 48
#define WHOLE_UP_TO 1200
#define MOST_WHOLE_TRIPS 64
#define BOOKKEEPING_DEPTH 6

static bool leads_to(LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        if (LLVMGetSuccessor(branch, i) == to)
            return true;
    return false;
}

static unsigned ways_out(LLVMBasicBlockRef block)
{
    return LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block));
}

/* The block with the test comes first. clang keeps the two apart if the test calls a built-in. */
static PlainLoop find_cycle(LLVMBasicBlockRef block)
{
    if (leads_to(block, block))
        return (PlainLoop){{block, block}};
    for (unsigned i = 0; i < ways_out(block); i++) {
        LLVMBasicBlockRef other = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(block), i);
        if (leads_to(other, block) && ways_out(block) + ways_out(other) == 3)
            return ways_out(block) == 2 ? (PlainLoop){{block, other}} : (PlainLoop){{other, block}};
    }
    return (PlainLoop){0};
}

bool plain_loop_holds(const PlainLoop *loop, LLVMValueRef value)
{
    LLVMBasicBlockRef block = LLVMIsAInstruction(value) ? LLVMGetInstructionParent(value) : NULL;
    return block && (block == loop->blocks[0] || block == loop->blocks[1]);
}

static LLVMValueRef incoming(const PlainLoop *loop, LLVMValueRef phi, bool from_inside)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if ((LLVMGetIncomingBlock(phi, i) == loop->blocks[1]) == from_inside)
            return LLVMGetIncomingValue(phi, i);
    return NULL;
}

/* The addition that takes a tested value on by a constant in each trip, or NULL. */
static LLVMValueRef step_of(const PlainLoop *loop, LLVMValueRef tested)
{
    while (LLVMIsACastInst(tested))
        tested = LLVMGetOperand(tested, 0);
    LLVMValueRef step = LLVMIsAPHINode(tested) ? incoming(loop, tested, true) : tested;
    bool adds = plain_loop_holds(loop, step) &&
                (ir_opcode(step) == LLVMAdd || ir_opcode(step) == LLVMGetElementPtr);
    return adds && LLVMIsAConstant(LLVMGetOperand(step, 1)) &&
                   LLVMIsAPHINode(LLVMGetOperand(step, 0))
               ? step
               : NULL;
}

static size_t length_of(const PlainLoop *loop)
{
    size_t length = 0;
    for (size_t i = 0; i < (loop->blocks[0] == loop->blocks[1] ? 1 : 2); i++)
        for (LLVMValueRef at = LLVMGetFirstInstruction(loop->blocks[i]);
             at && length <= WHOLE_UP_TO; at = LLVMGetNextInstruction(at))
            length += !g_str_has_prefix(ir_callee_name(at), "oc_");
    return length;
}

PlainLoop plain_loop_of(LLVMBasicBlockRef block)
{
    PlainLoop loop = find_cycle(block);
    LLVMValueRef branch = loop.blocks[0] ? LLVMGetBasicBlockTerminator(loop.blocks[0]) : NULL;
    LLVMValueRef test =
        branch && ir_is_conditional(branch) ? LLVMIsAICmpInst(LLVMGetOperand(branch, 0)) : NULL;
    for (int side = 0; test && side < 2; side++) {
        LLVMValueRef step = step_of(&loop, LLVMGetOperand(test, side));
        if (!step)
            continue;
        LLVMValueRef start = incoming(&loop, LLVMGetOperand(step, 0), false);
        int64_t first = 0;
        int64_t last = 0;
        int64_t by = 0;
        bool is_known = start && ir_constant(start, &first) &&
                        ir_constant(LLVMGetOperand(test, !side), &last) &&
                        ir_constant(LLVMGetOperand(step, 1), &by) && by != 0;
        double trips = is_known ? ((double)last - (double)first) / (double)by : -1;
        size_t length = length_of(&loop);
        loop.is_unrolled_whole =
            trips >= 0 && trips <= MOST_WHOLE_TRIPS && trips * (double)length <= WHOLE_UP_TO;
        loop.unrolled_trips = loop.is_unrolled_whole     ? 16
                              : length <= TINY_UP_TO     ? 8
                              : length <= UNROLLED_UP_TO ? 4
                                                         : 0;
    }
    return loop;
}

static bool keeps_books(const PlainLoop *loop, LLVMValueRef value, int depth)
{
    BuiltinKind kind = builtin_kind(value);
    if (!plain_loop_holds(loop, value) || (kind >= BUILTIN_GLOBAL_ID && kind <= BUILTIN_GROUP_SIZE))
        return true;
    if (LLVMIsAPHINode(value))
        return step_of(loop, value);
    LLVMOpcode opcode = ir_opcode(value);
    bool is_linear = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul ||
                     opcode == LLVMShl || opcode == LLVMICmp || opcode == LLVMGetElementPtr ||
                     opcode == LLVMBr ||
                     (LLVMIsACastInst(value) && !ir_is_float(LLVMTypeOf(value))) ||
                     (loop->is_unrolled_whole && (ir_is_division(opcode) || opcode == LLVMAnd));
    for (int i = 0; is_linear && i < LLVMGetNumOperands(value); i++)
        is_linear = depth > 0 && keeps_books(loop, LLVMGetOperand(value, i), depth - 1);
    return is_linear;
}

bool plain_loop_keeps_books(const PlainLoop *loop, LLVMValueRef instruction)
{
    return loop->unrolled_trips && keeps_books(loop, instruction, BOOKKEEPING_DEPTH);
}
