/* Fits a kernel to one launch: branches that always go one way are dropped, and sums that cannot
 * overflow are marked, so that the driver can widen and vectorise them as it does the original's.
 * No number of the launch goes into the code, which still does all of the original's work. */
#include "analysis/known.h"
#include "analysis/ranges.h"
#include "ir/cfg.h"
#include "passes.h"

#include <math.h>

#define WARP_LANES 32

static bool keep_one_way(Kernel *kernel, LLVMValueRef branch, unsigned way, GError **error)
{
    BlockExits *taken = known_exits(kernel, LLVMGetInstructionParent(branch));
    if (known_exit_count(taken, !way) != 0)
        return fail(error, STATUS_UNSUPPORTED, "the probe took a branch that was ruled out");
    if (taken && taken->n_ways > 1) {
        taken->ways[0] = taken->ways[way];
        list_resize(taken, ways, 1);
    }
    ir_keep_successor(kernel->builder, branch, way);
    return true;
}

bool specialise_branches(Kernel *kernel, GError **error)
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

static void mark_exact_sums(Kernel *kernel, const Ranges *ranges)
{
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        LLVMOpcode opcode = ir_opcode(instruction);
        if ((opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul) &&
            ranges_never_wraps(ranges, instruction))
            g_hash_table_add(kernel->exact, instruction);
    }
}

/* The least that a loop's variable moves, always the same way, in one trip; else 0. */
static Wide least_step(const Kernel *kernel, const Cfg *cfg, const Ranges *ranges, LLVMValueRef phi)
{
    size_t header = cfg_index_of(cfg, phi);
    Interval steps = NO_VALUES;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef next = LLVMGetIncomingValue(phi, i);
        if (cfg_index(cfg, LLVMGetIncomingBlock(phi, i)) < header)
            continue;
        if (!g_hash_table_contains(kernel->exact, next) || ir_opcode(next) != LLVMAdd ||
            (LLVMGetOperand(next, 0) != phi && LLVMGetOperand(next, 1) != phi))
            return 0;
        steps = interval_join(
            steps, ranges_at(ranges, LLVMGetOperand(next, LLVMGetOperand(next, 0) == phi), next));
    }
    return interval_is_empty(steps) ? 0 : steps.low > 0 ? steps.low : MAX(-steps.high, 0);
}

static double most_trips(const Kernel *kernel, const Cfg *cfg, const Ranges *ranges, size_t header)
{
    double most = INFINITY;
    FOR_INSTRUCTIONS (phi, cfg->nodes[header].block) {
        Wide step = LLVMIsAPHINode(phi) ? least_step(kernel, cfg, ranges, phi) : 0;
        Interval values = ranges_at(ranges, phi, phi);
        if (step > 0)
            most = fmin(most, (double)(values.high - values.low) / (double)step + 1);
    }
    return most;
}

/* Blocks that a work-item runs so seldom that 32 bits can count them for a whole group or warp. */
static void mark_seldom_blocks(Kernel *kernel, const Cfg *cfg, const Ranges *ranges)
{
    g_autofree double *runs = g_new(double, cfg->exit);
    for (size_t node = 0; node < cfg->exit; node++)
        runs[node] = 1;
    for (size_t i = 0; i < cfg->loops->len; i++) {
        const Loop *loop = cfg_loop(cfg, i);
        double trips = most_trips(kernel, cfg, ranges, loop->header);
        for (size_t node = loop->header; node < cfg->exit; node++) {
            if (!bits_has(loop->body, node))
                continue;
            /* A loop with a second way in has no count of trips. */
            if (!cfg_dominates(cfg, loop->header, node))
                return;
            runs[node] *= fmax(trips, 1);
        }
    }
    for (size_t node = 0; node < cfg->exit; node++)
        if (runs[node] * (double)MAX(known_group_size(kernel), WARP_LANES) < UINT32_MAX)
            g_hash_table_add(kernel->seldom, cfg->nodes[node].block);
}

bool specialise(Kernel *kernel, GError **error)
{
    if (!specialise_branches(kernel, error))
        return false;
    g_autoptr(Cfg) cfg = cfg_new(kernel->function);
    bool has_dead_ends = cfg->has_dead_ends;
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function)
        has_dead_ends |= LLVMIsAUnreachableInst(instruction) != NULL;
    if (has_dead_ends)
        return fail(error, STATUS_UNSUPPORTED, "a work-item may never get to add its counts up");
    g_autoptr(Ranges) ranges = ranges_new(kernel);
    mark_exact_sums(kernel, ranges);
    mark_seldom_blocks(kernel, cfg, ranges);
    return true;
}
