/* Keeps barriers from costing a launch its counts.
 *
 * A barrier that only some work-items reach makes drivers crash or return garbage. Unless all
 * provably reach each one together, the kernel is printed as a state machine whose work-items meet
 * at one barrier and compare where they are. That is slow, and also what finds the fault.
 * Meetings of lanes come here as barriers too; see meetings.c.
 *
 * Otherwise the barriers stay, with the seals and anchors that the driver's quirks ask for. */
#include "analysis/uniform.h"
#include "analysis/weight.h"
#include "passes.h"
#include "transform/meetings.h"

typedef struct {
    const Cfg *cfg;
    const Bits *divergent;
    Bits *has_barrier;
} Joins;

/* The edges that one seal gathers. */
typedef struct {
    LLVMBasicBlockRef join;
    GPtrArray *from;
} Seal;

/* The last block that the whole group passed together. */
static size_t last_uniform(const Joins *joins, size_t node)
{
    while (bits_has(joins->divergent, node))
        node = joins->cfg->nodes[node].dominator;
    return node;
}

static bool comes_after_barrier(const Joins *joins, size_t from, size_t join)
{
    const Cfg *cfg = joins->cfg;
    for (size_t i = 0; from >= join && i < cfg->loops->len; i++)
        if (cfg_loop(cfg, i)->header == join)
            return cfg_loop_has(cfg, cfg_loop(cfg, i), builtin_synchronises);
    /* All blocks between the join's dominator and the edge lie in this range, and maybe others. */
    size_t first = cfg->nodes[join].dominator + 1;
    for (size_t node = first; node <= from; node++)
        if (bits_has(joins->has_barrier, node))
            return true;
    for (size_t i = 0; i < cfg->loops->len; i++)
        if (cfg_loop(cfg, i)->header >= first && cfg_loop(cfg, i)->header <= from &&
            cfg_loop_has(cfg, cfg_loop(cfg, i), builtin_synchronises))
            return true;
    return false;
}

static void find_seals(const Joins *joins, size_t join, GArray *seals)
{
    const Cfg *cfg = joins->cfg;
    const GArray *predecessors = cfg->nodes[join].predecessors;
    g_autofree Bits *done = g_new0(Bits, bits_words(cfg->exit + 1));
    /* If one side has a barrier, all sides get one. */
    bool is_open = false;
    for (size_t i = 0; predecessors->len > 1 && i < predecessors->len; i++)
        is_open = is_open ||
                  comes_after_barrier(joins, last_uniform(joins, cfg_at(predecessors, i)), join);
    for (size_t i = 0; is_open && i < predecessors->len; i++) {
        size_t origin = last_uniform(joins, cfg_at(predecessors, i));
        bool enters_loop =
            origin < join && cfg_heads_loop(cfg, join) && !comes_after_barrier(joins, origin, join);
        if (bits_has(done, origin) || enters_loop)
            continue;
        bits_add(done, origin);
        g_autoptr(GPtrArray) from = g_ptr_array_new();
        for (size_t k = 0; k < predecessors->len; k++)
            if (last_uniform(joins, cfg_at(predecessors, k)) == origin)
                g_ptr_array_add(from, cfg->nodes[cfg_at(predecessors, k)].block);
        /* One side of a uniform branch is a single edge already, and so is the way on from a
         * barrier. */
        LLVMValueRef last =
            LLVMGetPreviousInstruction(LLVMGetBasicBlockTerminator(cfg->nodes[origin].block));
        while (last && kernel_is_call(last, "oc_anchor"))
            last = LLVMGetPreviousInstruction(last);
        bool is_single = cfg_condition(cfg, origin) || (last && builtin_synchronises(last));
        if (from->len > 1 || from->pdata[0] != cfg->nodes[origin].block || !is_single)
            g_array_append_val(seals, ((Seal){cfg->nodes[join].block, g_steal_pointer(&from)}));
    }
}

/* A join that only part of the group reaches can take no barrier. */
static bool has_unsealable_join(const Joins *joins)
{
    const Cfg *cfg = joins->cfg;
    for (size_t node = 1; node < cfg->exit; node++) {
        const GArray *predecessors = cfg->nodes[node].predecessors;
        for (size_t i = 0; bits_has(joins->divergent, node) && i < predecessors->len; i++) {
            size_t origin = last_uniform(joins, cfg_at(predecessors, i));
            if (origin != last_uniform(joins, node) && comes_after_barrier(joins, origin, node))
                return true;
        }
    }
    return false;
}

static void seal_joins(Kernel *kernel, const Joins *joins)
{
    g_autoptr(GArray) seals = g_array_new(false, false, sizeof(Seal));
    for (size_t node = 1; node < joins->cfg->exit; node++)
        if (!bits_has(joins->divergent, node))
            find_seals(joins, node, seals);
    for (size_t i = 0; i < seals->len; i++) {
        Seal *seal = &g_array_index(seals, Seal, i);
        LLVMBasicBlockRef block = ir_gather_edges(kernel->builder, seal->from, seal->join);
        LLVMPositionBuilderBefore(kernel->builder, LLVMGetBasicBlockTerminator(block));
        kernel_call_with(kernel, "oc_seal", NULL, NULL, 0);
        g_ptr_array_unref(seal->from);
    }
    g_hash_table_remove_all(kernel->origins);
}

static void build_anchor(Kernel *kernel, LLVMValueRef before)
{
    LLVMPositionBuilderBefore(kernel->builder, before);
    kernel_call(kernel, "oc_anchor", NULL, kernel_int(kernel, 32, kernel->n_anchors++));
}

static bool chooses_for_group(const Joins *joins, size_t node)
{
    const GArray *successors = joins->cfg->nodes[node].successors;
    for (size_t i = 0; i < successors->len; i++)
        if (bits_has(joins->divergent, cfg_at(successors, i)))
            return false;
    return successors->len > 1 && !bits_has(joins->divergent, node);
}

static void place_anchors(Kernel *kernel, const Joins *joins, const GPtrArray *barriers)
{
    const Cfg *cfg = joins->cfg;
    for (size_t node = 0; node < cfg->exit; node++) {
        const GArray *predecessors = cfg->nodes[node].predecessors;
        bool is_chosen = node == 0;
        for (size_t i = 0; i < predecessors->len; i++)
            is_chosen = is_chosen || cfg_condition(cfg, cfg_at(predecessors, i));
        if (is_chosen && !bits_has(joins->divergent, node))
            build_anchor(kernel, ir_first_after_phis(cfg->nodes[node].block));
    }
    for (size_t i = 0; i < barriers->len; i++)
        build_anchor(kernel, LLVMGetNextInstruction(barriers->pdata[i]));
}

/* The driver's own functions of groups and sub-groups work only in the kernel itself. */
static bool can_be_outlined(const Kernel *kernel)
{
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        BuiltinKind kind = builtin_kind(instruction);
        if (kind == BUILTIN_COLLECTIVE || kind == BUILTIN_SUB_GROUP || kind == BUILTIN_SUB_GROUP_ID)
            return false;
    }
    return true;
}

/* Without one, the group goes from barrier to barrier in a straight line. */
static bool has_uniform_branch(const Joins *joins)
{
    for (size_t node = 0; node < joins->cfg->exit; node++)
        if (chooses_for_group(joins, node))
            return true;
    return false;
}

void barriers_secure(Kernel *kernel)
{
    bool is_general = !plan_is_plain(kernel->plan) && !kernel->specialisation;
    kernel->facts->weight = weight_of_kernel(kernel);
    /* Only fuel keeps the first launch of an interpreter short. */
    bool is_large = plan_has(kernel->plan, INSTRUMENT_FUEL) && !kernel->is_traced &&
                    kernel->plan->interpret_from &&
                    kernel->facts->weight >= kernel->plan->interpret_from;
    /* An interpreter's work-items drift apart, and a return brings them together for a barrier. */
    kernel->is_outlined = is_general &&
                          (is_large || kernel_has_quirk(kernel, QUIRK_COPIES_KERNELS)) &&
                          can_be_outlined(kernel);
    kernel->has_interpreter = is_large && kernel->is_outlined;
    /* Such a kernel gives the driver no harder a task than its source does. */
    if (plan_is_plain(kernel->plan) && !kernel->meetings.mail_bits &&
        !signature_language(kernel->signature)->barriers_ignore_finished)
        return;
    g_autoptr(Cfg) cfg = cfg_new(kernel->function);
    g_auto(Variation) variation = variation_find(kernel, cfg, AMONG_ITEMS);
    const Bits *divergent = variation.blocks;
    g_autofree Bits *has_barrier = g_new0(Bits, bits_words(cfg->exit + 1));
    g_autoptr(GPtrArray) barriers = g_ptr_array_new();
    bool needs_state_machine = cfg->has_dead_ends;
    bool has_any = false;
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        size_t node = cfg_index_of(cfg, instruction);
        if (builtin_synchronises(instruction)) {
            g_ptr_array_add(barriers, instruction);
            needs_state_machine = needs_state_machine || bits_has(divergent, node);
        } else if (builtin_kind(instruction) != BUILTIN_SUB_GROUP || bits_has(divergent, node)) {
            continue;
        }
        if (builtin_synchronises(instruction) ||
            kernel_has_quirk(kernel, QUIRK_SUB_GROUPS_ARE_BARRIERS))
            bits_add(has_barrier, node);
        has_any = true;
    }
    /* Fuel stops such a loop at its gate. Only there does the whole group leave it together. */
    for (size_t i = 0; is_general && i < cfg->loops->len; i++)
        needs_state_machine =
            needs_state_machine || (!bits_has(divergent, cfg_loop(cfg, i)->header) &&
                                    !cfg_loop_gate(cfg, cfg_loop(cfg, i)));
    Joins joins = {cfg, divergent, has_barrier};
    bool is_branchy = barriers->len && has_uniform_branch(&joins);
    needs_state_machine |= is_branchy && is_general && !kernel->is_outlined &&
                           kernel_has_quirk(kernel, QUIRK_MISCOMPILES_BARRIERS);
    bool seals = kernel_has_quirk(kernel, QUIRK_COPIES_CODE_AFTER_JOINS);
    kernel->barriers =
        !has_any ? BARRIERS_NONE
        : barriers->len && (needs_state_machine || (seals && has_unsealable_join(&joins)))
            ? BARRIERS_MEET
            : BARRIERS_UNIFORM;

    if (kernel->barriers == BARRIERS_MEET)
        meetings_make_stops(kernel, cfg, barriers);
    bool shows_barriers = kernel->barriers == BARRIERS_UNIFORM && !kernel->is_outlined;
    if (shows_barriers && kernel_has_quirk(kernel, QUIRK_ADDS_BARRIERS_TO_BRANCHES))
        place_anchors(kernel, &joins, barriers);
    if (shows_barriers && seals)
        seal_joins(kernel, &joins);
    kernel->facts->has_branchy_barriers = kernel->barriers == BARRIERS_UNIFORM && is_branchy;
    kernel->facts->has_barriers = barriers->len;
    kernel->facts->is_state_machine = kernel->barriers == BARRIERS_MEET;
}
