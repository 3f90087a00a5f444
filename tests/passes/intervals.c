/* Whatever values lie in two intervals, the result of an operation on them lies in the result of
 * that operation on the intervals. Narrow types are tried in full, and wide ones at their edges. */
#include "plain.h"
#include "suites.h"

#define MAX_POINTS 8

static const LLVMOpcode opcodes[] = {LLVMAdd,  LLVMSub,  LLVMMul, LLVMUDiv, LLVMSDiv,
                                     LLVMURem, LLVMSRem, LLVMShl, LLVMLShr, LLVMAShr,
                                     LLVMAnd,  LLVMOr,   LLVMXor};

/* An interval, and the values of it that are tried. */
typedef struct {
    Interval all;
    Wide points[MAX_POINTS];
    unsigned n_points;
} Operand;

typedef struct {
    unsigned bits;
    Operand a;
    Operand b;
} Pair;

static void assert_holds(const Pair *pair, const char *what, int which, Interval result, Wide value)
{
    if (value < result.low || value > result.high)
        g_error("%s %d on i%u [%ld, %ld] and [%ld, %ld] gives [%ld, %ld], without %ld", what, which,
                pair->bits, (long)pair->a.all.low, (long)pair->a.all.high, (long)pair->b.all.low,
                (long)pair->b.all.high, (long)result.low, (long)result.high, (long)value);
}

static void check_operation(const Pair *pair, LLVMOpcode opcode)
{
    unsigned bits = pair->bits;
    Interval exact = interval_operate(opcode, pair->a.all, pair->b.all, bits);
    Interval result = interval_fit(exact, bits);
    Interval seen = NO_VALUES;
    for (const Wide *a = pair->a.points; a < pair->a.points + pair->a.n_points; a++) {
        for (const Wide *b = pair->b.points; b < pair->b.points + pair->b.n_points; b++) {
            Wide value = plain_operate(opcode, *a, *b, bits);
            assert_holds(pair, "opcode", opcode, result, plain_wrapped(value, bits));
            seen = interval_join(seen, (Interval){value, value});
        }
    }
    /* Whether a sum or product wraps is read from this, and its extremes lie at the corners. */
    if (bits > 1 && opcode <= LLVMMul)
        g_assert_true(exact.low == seen.low && exact.high == seen.high);
}

static void check_predicate(const Pair *pair, LLVMIntPredicate predicate)
{
    unsigned bits = pair->bits;
    Interval where = interval_where(pair->a.all, predicate, pair->b.all);
    g_assert_true(interval_within(where, pair->a.all));
    bool picks = predicate == LLVMIntSLT || predicate == LLVMIntSGT || predicate == LLVMIntULT ||
                 predicate == LLVMIntUGT;
    Interval extreme = interval_extreme(predicate, pair->a.all, pair->b.all, bits);
    for (const Wide *a = pair->a.points; a < pair->a.points + pair->a.n_points; a++) {
        for (const Wide *b = pair->b.points; b < pair->b.points + pair->b.n_points; b++) {
            bool holds = plain_compare(predicate, *a, *b, bits);
            g_assert_true(plain_compare(predicate_negated(predicate), *a, *b, bits) != holds);
            g_assert_true(plain_compare(predicate_swapped(predicate), *b, *a, bits) == holds);
            if (holds)
                assert_holds(pair, "predicate", predicate, where, *a);
            if (picks)
                assert_holds(pair, "extreme", predicate, extreme, holds ? *a : *b);
        }
    }
}

static void check_pair(const Pair *pair)
{
    for (size_t i = 0; i < G_N_ELEMENTS(opcodes); i++)
        check_operation(pair, opcodes[i]);
    /* The analysis compares no i1. */
    for (int predicate = LLVMIntEQ; pair->bits > 1 && predicate <= LLVMIntSLE; predicate++)
        check_predicate(pair, predicate);
    Interval b = pair->b.all;
    Interval both = interval_meet(pair->a.all, b);
    for (const Wide *a = pair->a.points; a < pair->a.points + pair->a.n_points; a++) {
        assert_holds(pair, "join", 0, interval_join(pair->a.all, b), *a);
        assert_holds(pair, "join", 1, interval_join(b, pair->a.all), *a);
        assert_holds(pair, "unsigned", 0, interval_unsigned(pair->a.all, pair->bits),
                     plain_unsigned(*a, pair->bits));
        g_assert_true((both.low <= *a && *a <= both.high) == (b.low <= *a && *a <= b.high));
    }
}

static void test_narrow_types(void)
{
    for (unsigned bits = 1; bits <= 3; bits++) {
        g_autoptr(GArray) operands = g_array_new(false, false, sizeof(Operand));
        Interval type = interval_of_width(bits);
        g_assert_true(type.high - type.low + 1 == 1 << bits);
        for (Wide low = type.low; low <= type.high; low++) {
            Operand operand = {{low, low}};
            for (; operand.all.high <= type.high; operand.all.high++) {
                operand.points[operand.n_points++] = operand.all.high;
                g_array_append_val(operands, operand);
            }
        }
        for (size_t a = 0; a < operands->len; a++)
            for (size_t b = 0; b < operands->len; b++)
                check_pair(&(Pair){bits, g_array_index(operands, Operand, a),
                                   g_array_index(operands, Operand, b)});
    }
}

static Operand random_operand(GRand *random, unsigned bits)
{
    Wide a = plain_random(random, bits);
    Wide b = g_rand_int_range(random, 0, 4) ? plain_random(random, bits) : a;
    Interval all = {MIN(a, b), MAX(a, b)};
    Operand operand = {all, {a, b, CLAMP(-1, all.low, all.high), CLAMP(0, all.low, all.high)}, 4};
    while (operand.n_points < MAX_POINTS) {
        Wide step = plain_unsigned(plain_random(random, bits), bits);
        operand.points[operand.n_points++] = all.low + step % (all.high - all.low + 1);
    }
    return operand;
}

static void test_wide_types(void)
{
    static const unsigned widths[] = {4, 5, 8, 16, 32, 33, 64};
    for (unsigned seed = 0; seed < seeds_to_run(3000); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        Pair pair = {widths[seed % G_N_ELEMENTS(widths)]};
        pair.a = random_operand(random, pair.bits);
        pair.b = random_operand(random, pair.bits);
        check_pair(&pair);
    }
}

/* "Any value" would pass the tests above. */
static void test_tight_results(void)
{
    static const struct {
        LLVMOpcode opcode;
        Interval a, b, result;
    } rows[] = {
        {LLVMUDiv, {10, 21}, {2, 5}, {2, 10}}, {LLVMSDiv, {-9, 21}, {2, 5}, {-4, 10}},
        {LLVMURem, {-9, 21}, {8, 8}, {0, 7}},  {LLVMSRem, {-3, 21}, {8, 8}, {-3, 7}},
        {LLVMShl, {-1, 3}, {1, 2}, {-4, 12}},  {LLVMLShr, {-1, 3}, {28, 28}, {0, 15}},
        {LLVMAShr, {-8, 9}, {1, 2}, {-4, 4}},  {LLVMAnd, {-9, 99}, {15, 15}, {0, 15}},
        {LLVMAnd, {3, 9}, {255, 255}, {3, 9}}, {LLVMOr, {0, 7}, {8, 8}, {8, 15}},
        {LLVMXor, {0, 7}, {1, 1}, {0, 7}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        Interval result = interval_operate(rows[i].opcode, rows[i].a, rows[i].b, 32);
        g_assert_cmpint(result.low, ==, rows[i].result.low);
        g_assert_cmpint(result.high, ==, rows[i].result.high);
        g_assert_true(
            interval_is_empty(interval_operate(rows[i].opcode, NO_VALUES, rows[i].b, 32)));
    }
}

void add_interval_tests(void)
{
    g_test_add_func("/intervals/narrow-types", test_narrow_types);
    g_test_add_func("/intervals/wide-types", test_wide_types);
    g_test_add_func("/intervals/tight-results", test_tight_results);
}
