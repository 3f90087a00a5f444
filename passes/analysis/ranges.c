/* Each value has one interval, found by iteration with widening. A question about a place refines
 * that by the comparisons on the way there, and works the value out again from refined operands. */
#include "analysis/ranges.h"

#include "analysis/known.h"
#include "ir/builtins.h"
#include "ir/cfg.h"

#include <string.h>

#define REFINING_DEPTH 6
#define PLAIN_ROUNDS 2
#define NARROWING_ROUNDS 3
#define ANYWHERE SIZE_MAX

/* `compared predicate other` holds on the edge from `from` to `to`. */
typedef struct {
    size_t from;
    size_t to;
    LLVMValueRef compared;
    LLVMIntPredicate predicate;
    LLVMValueRef other;
} Fact;

/* In a block; or, unless `next` is ANYWHERE, on the edge from it. */
typedef struct {
    size_t node;
    size_t next;
} Point;

struct Ranges {
    Kernel *kernel;
    Cfg *cfg;
    GHashTable *intervals; /* value -> Interval */
    GHashTable *facts;     /* value -> array of Fact, about it or about a near copy of it */
    Bits *reached;
};

static unsigned bits_of(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned bits = LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
    return bits <= 64 ? bits : 0;
}

static Interval stored(const Ranges *ranges, LLVMValueRef value)
{
    int64_t constant = 0;
    if (ir_constant(value, &constant)) {
        constant &= bits_of(value) == 1 ? 1 : -1;
        return (Interval){constant, constant};
    }
    const Interval *known = g_hash_table_lookup(ranges->intervals, value);
    return known ? *known : interval_of_width(bits_of(value));
}

/* The value that this one equals, but for a constant `added`, unless a cast or a sum wraps. */
static LLVMValueRef copied_from(LLVMValueRef value, int64_t *added)
{
    LLVMOpcode opcode = LLVMIsAInstruction(value) ? ir_opcode(value) : 0;
    *added = 0;
    bool is_copy = opcode == LLVMTrunc || opcode == LLVMSExt || opcode == LLVMZExt ||
                   (opcode == LLVMAdd && ir_constant(LLVMGetOperand(value, 1), added));
    return is_copy && bits_of(LLVMGetOperand(value, 0)) > 1 ? LLVMGetOperand(value, 0) : NULL;
}

static Interval apply_fact(const Ranges *ranges, const Fact *fact, LLVMValueRef value, Interval in)
{
    Wide total = 0;
    for (LLVMValueRef copy = fact->compared; copy != value;) {
        int64_t added = 0;
        LLVMValueRef source = copied_from(copy, &added);
        Interval from = stored(ranges, source);
        if (!interval_within((Interval){from.low + added, from.high + added},
                             interval_of_width(bits_of(copy))) ||
            (ir_opcode(copy) == LLVMZExt && from.low < 0))
            return in;
        total += added;
        copy = source;
    }
    Interval out = interval_where((Interval){in.low + total, in.high + total}, fact->predicate,
                                  stored(ranges, fact->other));
    return (Interval){out.low - total, out.high - total};
}

static bool holds_at(const Ranges *ranges, const Fact *fact, Point point)
{
    return (fact->from == point.node && fact->to == point.next) ||
           (cfg_dominates(ranges->cfg, fact->to, point.node) &&
            cfg_is_only_way_in(ranges->cfg, fact->from, fact->to));
}

static Interval evaluate(const Ranges *ranges, LLVMValueRef instruction, Point point, int depth);

static Interval refined(const Ranges *ranges, LLVMValueRef value, Point point, int depth)
{
    Interval interval = stored(ranges, value);
    if (interval.low >= interval.high)
        return interval;
    if (depth > 0 && LLVMIsAInstruction(value) && !LLVMIsAPHINode(value))
        interval = interval_meet(interval, evaluate(ranges, value, point, depth - 1));
    const GArray *facts = g_hash_table_lookup(ranges->facts, value);
    for (size_t i = 0; facts && i < facts->len; i++)
        if (holds_at(ranges, &g_array_index(facts, Fact, i), point))
            interval = apply_fact(ranges, &g_array_index(facts, Fact, i), value, interval);
    return interval;
}

static Interval compared(LLVMIntPredicate predicate, Interval a, Interval b)
{
    return (Interval){interval_is_empty(interval_where(a, predicate_negated(predicate), b)),
                      !interval_is_empty(interval_where(a, predicate, b))};
}

static Interval chosen(LLVMValueRef select, const Interval *in)
{
    Interval sides[] = {in[1], in[2]};
    LLVMValueRef test = LLVMGetOperand(select, 0);
    /* As in `x < 0 ? 0 : x`. */
    for (unsigned side = 0; LLVMIsAICmpInst(test) && bits_of(select) > 1 && side < 2; side++) {
        int64_t limit = 0;
        LLVMIntPredicate holds = LLVMGetICmpPredicate(test);
        if (LLVMGetOperand(test, 0) == LLVMGetOperand(select, 1 + side) &&
            ir_constant(LLVMGetOperand(test, 1), &limit))
            sides[side] = interval_where(sides[side], side ? predicate_negated(holds) : holds,
                                         (Interval){limit, limit});
    }
    return interval_join(in[0].high ? sides[0] : NO_VALUES, in[0].low ? NO_VALUES : sides[1]);
}

static Interval called(LLVMValueRef call, const Interval *in, unsigned bits)
{
    const Builtin *builtin = builtin_of(call);
    const char *name = builtin->call.name;
    if (builtin->kind == BUILTIN_COMPARING) {
        bool is_signed = builtin->call.params[0].is_signed || g_str_has_prefix(name, "llvm.s");
        LLVMIntPredicate less = is_signed ? LLVMIntSLT : LLVMIntULT;
        if (g_str_has_suffix(name, "min"))
            return interval_extreme(less, in[0], in[1], bits);
        Interval larger = interval_extreme(predicate_swapped(less), in[0], in[1], bits);
        /* Drivers differ on a clamp whose limits cross. */
        if (g_str_equal(name, "clamp"))
            return in[1].high <= in[2].low && (is_signed || in[1].low >= 0)
                       ? interval_extreme(less, larger, in[2], bits)
                       : interval_of_width(bits);
        return larger;
    }
    Interval narrow = {0, (1 << 23) - 1};
    if ((g_str_equal(name, "mul24") || g_str_equal(name, "mad24")) &&
        interval_within(in[0], narrow) && interval_within(in[1], narrow))
        return interval_operate(LLVMAdd, interval_operate(LLVMMul, in[0], in[1], bits),
                                name[1] == 'a' ? in[2] : (Interval){0, 0}, bits);
    return interval_of_width(bits);
}

static bool is_binary(LLVMOpcode opcode)
{
    return opcode >= LLVMAdd && opcode <= LLVMXor;
}

/* Before it wraps. */
static Interval evaluate_exactly(const Ranges *ranges, LLVMValueRef instruction, Point point,
                                 int depth)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    unsigned bits = bits_of(instruction);
    bool is_call =
        builtin_kind(instruction) == BUILTIN_COMPARING || builtin_kind(instruction) == BUILTIN_PURE;
    if (!is_call && !is_binary(opcode) && opcode != LLVMICmp && opcode != LLVMSelect &&
        opcode != LLVMFreeze && !(opcode >= LLVMTrunc && opcode <= LLVMSExt))
        return interval_of_width(bits);
    Interval in[3] = {0};
    for (int i = 0; i < MIN(LLVMGetNumOperands(instruction) - is_call, 3); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (!bits_of(operand))
            return interval_of_width(bits);
        in[i] = refined(ranges, operand, point, depth);
        if (interval_is_empty(in[i]))
            return NO_VALUES;
    }
    if (is_call)
        return called(instruction, in, bits);
    if (is_binary(opcode))
        return interval_operate(opcode, in[0], in[1], bits);
    unsigned from_bits = bits_of(LLVMGetOperand(instruction, 0));
    switch (opcode) {
    case LLVMICmp:
        return from_bits > 1 ? compared(LLVMGetICmpPredicate(instruction), in[0], in[1])
                             : interval_of_width(1);
    case LLVMSelect:
        return chosen(instruction, in);
    case LLVMZExt:
        return interval_unsigned(in[0], from_bits);
    case LLVMSExt:
        return from_bits == 1 ? (Interval){-in[0].high, -in[0].low} : in[0];
    default:
        return in[0];
    }
}

static Interval evaluate(const Ranges *ranges, LLVMValueRef instruction, Point point, int depth)
{
    return interval_fit(evaluate_exactly(ranges, instruction, point, depth), bits_of(instruction));
}

static void add_fact(Ranges *ranges, Fact fact)
{
    int64_t added = 0;
    LLVMValueRef value = fact.compared;
    for (int steps = 0; value && LLVMIsAConstant(value) == NULL && steps < REFINING_DEPTH;
         steps++) {
        if (!g_hash_table_contains(ranges->facts, value))
            g_hash_table_insert(ranges->facts, value, g_array_new(false, false, sizeof(Fact)));
        g_array_append_val(g_hash_table_lookup(ranges->facts, value), fact);
        value = copied_from(value, &added);
    }
}

static void learn(Ranges *ranges, Point edge, LLVMValueRef condition, bool truth, int depth)
{
    LLVMOpcode opcode = LLVMIsAInstruction(condition) && depth > 0 ? ir_opcode(condition) : 0;
    if (opcode != LLVMICmp && opcode != LLVMSelect && opcode != (truth ? LLVMAnd : LLVMOr))
        return;
    LLVMValueRef a = LLVMGetOperand(condition, 0);
    LLVMValueRef b = LLVMGetOperand(condition, 1);
    if (opcode == LLVMICmp) {
        LLVMIntPredicate holds = LLVMGetICmpPredicate(condition);
        holds = truth ? holds : predicate_negated(holds);
        if (bits_of(a) > 1) {
            add_fact(ranges, (Fact){edge.node, edge.next, a, holds, b});
            add_fact(ranges, (Fact){edge.node, edge.next, b, predicate_swapped(holds), a});
        }
        return;
    }
    /* `a ? b : false` is an and, and `a ? true : b` an or. */
    if (opcode == LLVMSelect) {
        if (LLVMGetOperand(condition, 1 + truth) != kernel_int(ranges->kernel, 1, !truth))
            return;
        b = LLVMGetOperand(condition, 2 - truth);
    }
    learn(ranges, edge, a, truth, depth - 1);
    learn(ranges, edge, b, truth, depth - 1);
}

static LLVMValueRef two_way_branch(const Ranges *ranges, size_t node)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(ranges->cfg->nodes[node].block);
    return cfg_condition(ranges->cfg, node) ? LLVMIsABranchInst(branch) : NULL;
}

static bool is_taken(const Ranges *ranges, size_t from, size_t to)
{
    LLVMValueRef branch = two_way_branch(ranges, from);
    if (!bits_has(ranges->reached, from) || !branch)
        return bits_has(ranges->reached, from);
    Interval truth = refined(ranges, LLVMGetCondition(branch), (Point){from, ANYWHERE}, 3);
    Wide wanted = LLVMGetSuccessor(branch, 0) == ranges->cfg->nodes[to].block;
    return truth.low <= wanted && wanted <= truth.high;
}

static Interval evaluate_phi(const Ranges *ranges, LLVMValueRef phi, size_t node)
{
    Interval all = NO_VALUES;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        size_t from = cfg_index(ranges->cfg, LLVMGetIncomingBlock(phi, i));
        if (is_taken(ranges, from, node))
            all = interval_join(
                all, refined(ranges, LLVMGetIncomingValue(phi, i), (Point){from, node}, 2));
    }
    return all;
}

/* Half of the type's range is tried before all of it, so that a counter's next step cannot wrap
 * before its comparison has bounded it. */
static Interval widened(Interval before, Interval now, unsigned bits)
{
    Interval all = interval_of_width(bits);
    if (interval_is_empty(before))
        return now;
    if (now.low < before.low && now.low != 1 && now.low != -1)
        now.low = now.low >= 0 ? now.low > 0 : now.low >= all.low / 2 ? all.low / 2 : all.low;
    if (now.high > before.high)
        now.high = now.high <= all.high / 2 ? all.high / 2 : all.high;
    return now;
}

typedef enum { GROW, WIDEN, NARROW } Step;

static bool update_block(Ranges *ranges, size_t node, Step step)
{
    bool changed = false;
    const GArray *predecessors = ranges->cfg->nodes[node].predecessors;
    for (size_t i = 0; !bits_has(ranges->reached, node) && i < predecessors->len; i++) {
        if (is_taken(ranges, cfg_at(predecessors, i), node)) {
            bits_add(ranges->reached, node);
            changed = true;
        }
    }
    if (!bits_has(ranges->reached, node))
        return false;
    FOR_INSTRUCTIONS (instruction, ranges->cfg->nodes[node].block) {
        Interval *kept = g_hash_table_lookup(ranges->intervals, instruction);
        Interval now;
        if (!kept)
            continue;
        if (LLVMIsAPHINode(instruction))
            now = evaluate_phi(ranges, instruction, node);
        else if (!known_interval(ranges->kernel, instruction, &now))
            now = evaluate(ranges, instruction, (Point){node, ANYWHERE}, 2);
        now = (step == NARROW ? interval_meet : interval_join)(*kept, now);
        if (step == WIDEN && LLVMIsAPHINode(instruction) && cfg_heads_loop(ranges->cfg, node))
            now = widened(*kept, now, bits_of(instruction));
        changed |= !interval_within(now, *kept);
        *kept = now;
    }
    return changed;
}

static bool update(Ranges *ranges, Step step)
{
    bool changed = false;
    for (size_t node = 0; node < ranges->cfg->exit; node++)
        changed |= update_block(ranges, node, step);
    return changed;
}

static void start_at(Ranges *ranges, LLVMValueRef value, Interval interval)
{
    g_hash_table_insert(ranges->intervals, value, g_memdup2(&interval, sizeof interval));
}

Ranges *ranges_new(Kernel *kernel)
{
    Ranges *ranges = g_new0(Ranges, 1);
    ranges->kernel = kernel;
    ranges->cfg = cfg_new(kernel->function);
    ranges->intervals = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    ranges->facts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    ranges->reached = g_new0(Bits, bits_words(ranges->cfg->exit + 1));
    bits_add(ranges->reached, 0);
    for (unsigned i = 0; i < kernel->signature->n_args; i++) {
        LLVMValueRef argument = LLVMGetParam(kernel->function, i);
        Interval value;
        if (bits_of(argument) && known_interval(kernel, argument, &value))
            start_at(ranges, argument, value);
    }
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function)
        if (bits_of(instruction))
            start_at(ranges, instruction, NO_VALUES);
    for (size_t node = 0; node < ranges->cfg->exit; node++) {
        LLVMValueRef branch = two_way_branch(ranges, node);
        for (unsigned side = 0; branch && side < 2; side++)
            learn(ranges, (Point){node, cfg_index(ranges->cfg, LLVMGetSuccessor(branch, side))},
                  LLVMGetCondition(branch), side == 0, REFINING_DEPTH);
    }
    for (int round = 0; update(ranges, round < PLAIN_ROUNDS ? GROW : WIDEN);)
        round++;
    for (int round = 0; round < NARROWING_ROUNDS; round++)
        update(ranges, NARROW);
    return ranges;
}

void ranges_free(Ranges *ranges)
{
    if (!ranges)
        return;
    cfg_free(ranges->cfg);
    g_hash_table_unref(ranges->intervals);
    g_hash_table_unref(ranges->facts);
    g_free(ranges->reached);
    g_free(ranges);
}

static Point point_of(const Ranges *ranges, LLVMValueRef instruction)
{
    return (Point){cfg_index_of(ranges->cfg, instruction), ANYWHERE};
}

Interval ranges_at(const Ranges *ranges, LLVMValueRef value, LLVMValueRef place)
{
    return bits_of(value) ? refined(ranges, value, point_of(ranges, place), REFINING_DEPTH)
                          : interval_of_width(64);
}

bool ranges_reaches(const Ranges *ranges, LLVMValueRef instruction)
{
    return bits_has(ranges->reached, point_of(ranges, instruction).node);
}

bool ranges_precedes(const Ranges *ranges, LLVMValueRef value, LLVMValueRef instruction)
{
    size_t node = point_of(ranges, instruction).node;
    return !LLVMIsAInstruction(value) ||
           (point_of(ranges, value).node != node &&
            cfg_dominates(ranges->cfg, point_of(ranges, value).node, node));
}

bool ranges_never_wraps(const Ranges *ranges, LLVMValueRef instruction)
{
    unsigned bits = bits_of(instruction);
    if (bits <= 1)
        return false;
    Interval exact = evaluate_exactly(ranges, instruction, point_of(ranges, instruction), 2);
    return !interval_is_empty(exact) && interval_within(exact, interval_of_width(bits));
}
