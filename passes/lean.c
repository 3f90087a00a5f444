/* Fits a kernel to one launch: branches that always go one way are dropped, and sums that cannot
 * overflow are marked, so that the driver can widen and vectorise them as it does the original's.
 * No number of the launch goes into the code, which still does all of the original's work. */
#include "cfg.h"
#include "given.h"
#include "passes.h"
#include "ranges.h"

static bool keep_one_way(Kernel *kernel, LLVMValueRef branch, unsigned way, GError **error)
{
    json_t *taken = given_edges(kernel, LLVMGetInstructionParent(branch));
    if (json_at_int(taken, !way) != 0)
        return fail(error, STATUS_UNSUPPORTED, "the probe took a branch that was ruled out");
    json_array_remove(taken, !way);
    ir_keep_successor(kernel->builder, branch, way);
    return true;
}

static bool drop_decided_branches(Kernel *kernel, GError **error)
{
    g_autoptr(Ranges) ranges = ranges_new(kernel);
    g_autoptr(GPtrArray) decided = g_ptr_array_new();
    g_autoptr(GByteArray) ways = g_byte_array_new();
    FOR_BLOCKS (block, kernel->function) {
        LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block));
        if (!branch || !LLVMIsConditional(branch) ||
            LLVMGetSuccessor(branch, 0) == LLVMGetSuccessor(branch, 1))
            continue;
        Interval truth = ranges_at(ranges, LLVMGetCondition(branch), branch);
        if (truth.low == truth.high) {
            g_ptr_array_add(decided, branch);
            g_byte_array_append(ways, &(uint8_t){truth.low == 0}, 1);
        }
    }
    for (size_t i = 0; i < decided->len; i++)
        if (!keep_one_way(kernel, decided->pdata[i], ways->data[i], error))
            return false;
    kernel_erase_unreachable(kernel);
    return true;
}

static void mark_exact_sums(Kernel *kernel)
{
    g_autoptr(Ranges) ranges = ranges_new(kernel);
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        LLVMOpcode opcode = ir_opcode(instruction);
        if ((opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul) &&
            ranges_never_wraps(ranges, instruction))
            g_hash_table_add(kernel->exact, instruction);
    }
}

bool lean_fit(Kernel *kernel, GError **error)
{
    if (!drop_decided_branches(kernel, error))
        return false;
    g_autoptr(Cfg) cfg = cfg_new(kernel->function);
    bool has_dead_ends = cfg->has_dead_ends;
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function)
        has_dead_ends |= LLVMIsAUnreachableInst(instruction) != NULL;
    if (has_dead_ends)
        return fail(error, STATUS_UNSUPPORTED, "a work-item may never get to add its counts up");
    mark_exact_sums(kernel);
    return true;
}
