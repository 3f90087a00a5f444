/* Loops burn fuel, and a work-item that runs dry must stop without leaving its group stranded at a
 * barrier. Without barriers, or in the state machine, it just ends. With uniform barriers, loops
 * that the group runs in step share a tank, so all leave them at once by the usual way; any other
 * loop holds no barrier, and jumps to where the group is together again.
 *
 * Such ways out are no edges yet, since they must not be counted. When oc_burn is true, the
 * work-item goes to the block that holds oc_rejoin(site), or without one ends. */
#include "analysis/uniform.h"
#include "analysis/weight.h"
#include "passes.h"

#define WEIGHT_PER_FUEL 24

/* A long trip burns more, so that a tank lasts about as long in any loop. Other forms of the kernel
 * get the tank that the counting one needed, so theirs burn the least. */
static uint64_t fuel_per_trip(const Kernel *kernel, const Cfg *cfg, const Loop *loop)
{
    uint64_t weight = 0;
    for (size_t node = 0; plan_has(kernel->plan, INSTRUMENT_COUNTERS) && node < cfg->exit; node++)
        if (bits_has(loop->body, node) && cfg->nodes[node].depth == cfg->nodes[loop->header].depth)
            weight += weight_of_block(cfg->nodes[node].block);
    return MAX(weight / WEIGHT_PER_FUEL, 1);
}

/* clang notes the line of the `for` or `while` on the branch back. */
static Place loop_place(const Cfg *cfg, const Loop *loop)
{
    const GArray *predecessors = cfg->nodes[loop->header].predecessors;
    LLVMBasicBlockRef latch = cfg->nodes[cfg_at(predecessors, predecessors->len - 1)].block;
    return ir_place(LLVMGetBasicBlockTerminator(latch));
}

static LLVMValueRef loop_condition(const Cfg *cfg, const Loop *loop)
{
    for (size_t node = cfg->exit; node-- > loop->header;)
        if (cfg_leaves_loop(cfg, loop, node))
            return cfg_condition(cfg, node);
    return NULL;
}

/* Fuel mostly ends in an inner loop, even when an outer one is the endless one. */
static void note_outermost_loop(Kernel *kernel, const Cfg *cfg, const Loop *loop)
{
    const Loop *outer = cfg_loop(cfg, 0);
    while (!bits_has(outer->body, loop->header))
        outer++;
    Place place = loop_place(cfg, outer);
    if (outer != loop && place.file)
        list_last(kernel->facts, sites)->outer_loop = source_line_of(place);
}

static void close_gate_when_dry(Kernel *kernel, const Cfg *cfg, const Loop *loop, LLVMValueRef gate,
                                LLVMValueRef site, LLVMValueRef amount)
{
    LLVMBuilderRef builder = kernel->builder;
    LLVMPositionBuilderBefore(builder, gate);
    LLVMValueRef dry =
        kernel_call(kernel, "oc_burn_together", kernel_int_type(kernel, 1), site, amount);
    bool stays_if_true = bits_has(loop->body, cfg_index(cfg, LLVMGetSuccessor(gate, 0)));
    LLVMSetCondition(gate, LLVMBuildSelect(builder, dry, kernel_int(kernel, 1, !stays_if_true),
                                           LLVMGetCondition(gate), ""));
}

static void burn_in_loop(Kernel *kernel, const Cfg *cfg, const Loop *loop, const Bits *divergent)
{
    LLVMValueRef site =
        kernel_add_site(kernel, SITE_LOOP, loop_place(cfg, loop), loop_condition(cfg, loop));
    note_outermost_loop(kernel, cfg, loop);
    uint64_t per_trip = fuel_per_trip(kernel, cfg, loop);
    kernel->facts->most_fuel_per_trip = MAX(kernel->facts->most_fuel_per_trip, per_trip);
    LLVMValueRef amount = kernel_int(kernel, 32, per_trip);
    bool in_step = divergent && !bits_has(divergent, loop->header);
    LLVMValueRef gate = in_step ? cfg_loop_gate(cfg, loop) : NULL;
    if (gate) {
        close_gate_when_dry(kernel, cfg, loop, gate, site, amount);
        return;
    }

    size_t target = divergent && !in_step ? loop->header : cfg->exit;
    while (target != cfg->exit && bits_has(divergent, target))
        target = cfg->nodes[target].post_dominator;
    LLVMPositionBuilderBefore(kernel->builder, ir_first_after_phis(cfg->nodes[loop->header].block));
    kernel_call(kernel, "oc_burn", kernel_int_type(kernel, 1), site, amount);
    if (target == cfg->exit)
        return;
    LLVMPositionBuilderBefore(kernel->builder, ir_first_after_phis(cfg->nodes[target].block));
    kernel_call(kernel, "oc_rejoin", NULL, site);
}

void fuel_insert(Kernel *kernel)
{
    g_autoptr(Cfg) cfg = cfg_new(kernel->function);
    g_auto(Variation) variation = {0};
    if (kernel->barriers == BARRIERS_UNIFORM)
        variation = variation_find(kernel, cfg, AMONG_ITEMS);
    for (size_t i = 0; i < cfg->loops->len; i++)
        burn_in_loop(kernel, cfg, cfg_loop(cfg, i), variation.blocks);
}
