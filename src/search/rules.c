#include "search/rules.h"

#include <math.h>

#define SMALL_TRIPS 16
#define ROW_LENGTH 8
#define DATA_RANGE 256

bool rule_equal(const Rule *a, const Rule *b)
{
    return a->kind == b->kind && a->base == b->base && a->factor == b->factor &&
           a->offset == b->offset && a->low == b->low;
}

static uint64_t base_value(Base base, const Geometry *geometry)
{
    /* A width or a count must reach as far as the ids do. */
    Geometry whole = geometry_from_origin(geometry);
    const uint64_t *global = whole.global;
    if (base >= BASE_GROUPS_ALONG)
        return geometry->global[base - BASE_GROUPS_ALONG] /
               geometry->local[base - BASE_GROUPS_ALONG];
    if (base >= BASE_GLOBAL)
        return base >= BASE_LOCAL ? geometry->local[base - BASE_LOCAL] : global[base - BASE_GLOBAL];
    const uint64_t values[] = {
        [BASE_ONE] = 1,
        [BASE_ITEMS] = volume(global),
        [BASE_LONGEST_EDGE] = MAX(global[0], MAX(global[1], global[2])),
        [BASE_PLANE] = global[0] * global[1],
        [BASE_SQUARE_ROOT] = (uint64_t)ceil(sqrt((double)volume(global))),
        [BASE_CUBE_ROOT] = (uint64_t)ceil(cbrt((double)volume(global)) - 1e-9),
        [BASE_GROUP_SIZE] = volume(geometry->local),
        [BASE_GROUPS] = volume(geometry->global) / volume(geometry->local),
    };
    return values[base];
}

/* -1 stays -1 for an unsigned type, where it is the usual mark for "none". */
static Number nearest(const Type *scalar, double value)
{
    Type as_signed = {.kind = TYPE_INT, .size = scalar->size};
    return number_from_double(value < 0 && scalar->kind == TYPE_UINT ? &as_signed : scalar, value);
}

double rule_quantity(const Rule *rule, const Geometry *geometry)
{
    return (double)base_value(rule->base, geometry) * rule->factor + rule->offset;
}

Fill rule_fill(const Rule *rule, const Type *scalar, const Geometry *geometry)
{
    double quantity = rule_quantity(rule, geometry);
    if (rule->kind == FILL_PERMUTATION)
        return fill_permutation((uint64_t)quantity);
    if (rule->kind != FILL_RANDOM)
        return (Fill){rule->kind,
                      rule->kind != FILL_NONE,
                      {number_wrapped(scalar, nearest(scalar, quantity))}};
    Number low = nearest(scalar, rule->low);
    if (scalar->kind == TYPE_FLOAT)
        return fill_random(low, nearest(scalar, quantity));
    int64_t last = nearest(scalar, fmax(quantity, 1) - 1).whole;
    return last > low.whole ? fill_random(low, (Number){.whole = last + 1})
                            : fill_constant(number_wrapped(scalar, low));
}

static Rule tied(Base base, double factor, double offset)
{
    return (Rule){FILL_VALUES, base, factor, offset, 0};
}

static Rule range(double low, double high)
{
    return (Rule){FILL_RANDOM, BASE_ONE, high, 0, low};
}

static Rule indices_below(Base base)
{
    return (Rule){FILL_RANDOM, base, 1, 0, 0};
}

static Rule ascending(double step)
{
    return (Rule){FILL_IOTA, BASE_ONE, step, 0, 0};
}

bool rules_is_one_number(const Program *program, size_t input)
{
    const Input *at = &program->inputs[input];
    if (program->signature->args[at->arg].kind == ARG_VALUE)
        return at->leaf->offsets->len <= FILL_MAX_VALUES && !(at->roles & ROLE_INDEXED);
    return at->roles && !(at->roles & ROLE_INDEXED) && !program->args[at->arg].is_output;
}

bool rules_matter(const Program *program, size_t input)
{
    const unsigned telling =
        ROLE_BRANCH | ROLE_ADDRESS | ROLE_LOOP_BOUND | ROLE_DIVISOR | ROLE_LOOP_STEP;
    const Input *at = &program->inputs[input];
    return (at->roles & telling) && !at->leaf->overlaid && at->leaf->scalar->kind != TYPE_POINTER;
}

/* The count of the ids that an input is compared with. */
static Base extent_of_ids(unsigned ids, bool linear)
{
    unsigned dimensions = IDS_DIMENSIONS(ids);
    bool local = ids & 7;
    bool group = ids >> 3;
    if (dimensions & (dimensions - 1))
        return !group   ? (linear ? BASE_GROUP_SIZE : BASE_LOCAL)
               : !local ? (linear ? BASE_GROUPS : BASE_GROUPS_ALONG)
                        : (linear ? BASE_ITEMS : BASE_LONGEST_EDGE);
    return (!group   ? BASE_LOCAL
            : !local ? BASE_GROUPS_ALONG
                     : BASE_GLOBAL) +
           __builtin_ctz(dimensions);
}

static Rule guess_bound(const Input *input, unsigned dims)
{
    unsigned roles = input->roles;
    bool linear = roles & ROLE_LINEAR_BOUND;
    /* A margin, as in `x >= border && x < width - border`. */
    if ((roles & ROLE_SUBTRACTED) && !(roles & (ROLE_STRIDE | ROLE_FACTOR | ROLE_DIVISOR)))
        return rule_constant(roles & ROLE_LOOP_BOUND ? 2 : 1);
    if (roles & (ROLE_FACTOR | ROLE_DIVISOR) && dims == 1)
        return tied(BASE_SQUARE_ROOT, 1, 0);
    if (linear && (roles & (ROLE_FACTOR | ROLE_STRIDE)))
        return tied(BASE_LONGEST_EDGE, 1, 0);
    return tied(extent_of_ids(input->bound_ids, linear), 1, 0);
}

static Rule guess_stride(const Input *input, unsigned dims)
{
    unsigned dimensions = IDS_DIMENSIONS(input->stride_ids);
    bool of_groups_only = input->stride_ids && !(input->stride_ids & 7);
    bool of_locals_only = input->stride_ids && !(input->stride_ids >> 3);
    if (dimensions == 1 && of_groups_only)
        return tied(BASE_LOCAL, 1, 0);
    if (of_locals_only)
        return dimensions == 1 ? rule_constant(1) : tied(BASE_LOCAL, 1, 0);
    if (dimensions == 1 && dims == 1)
        return input->roles & ROLE_ROW_PITCH ? rule_constant(SMALL_TRIPS) : rule_constant(1);
    if (dimensions == 4 && !(input->roles & ROLE_FACTOR))
        return tied(BASE_ITEMS, 1, 0);
    return tied(dimensions == 2 ? BASE_GLOBAL : BASE_LONGEST_EDGE, 1, 0);
}

static Rule guess_integer(const Input *input, unsigned dims)
{
    unsigned roles = input->roles;
    if ((roles & ROLE_SHIFT) && !(roles & ROLE_STRIDE))
        return rule_constant(2);
    if ((roles & ROLE_LOOP_STEP) && !(roles & (ROLE_LOOP_BOUND | ROLE_ID_BOUND | ROLE_STRIDE)))
        return rule_constant(1);
    if (roles & ROLE_ID_BOUND)
        return guess_bound(input, dims);
    if (roles & ROLE_SWEEP)
        return tied(BASE_LONGEST_EDGE, 1, 0);
    if (roles & ROLE_LOOP_BOUND)
        return rule_constant(roles & ROLE_SUBTRACTED ? 4 : SMALL_TRIPS);
    if (roles & ROLE_DIVISOR)
        return dims == 1 ? tied(BASE_SQUARE_ROOT, 1, 0) : rule_constant(4);
    if (roles & ROLE_STRIDE && roles & ROLE_ADDRESS)
        return guess_stride(input, dims);
    if (roles & ROLE_ADDRESS)
        return rule_constant(roles & ROLE_FACTOR ? 1 : 0);
    if (roles & ROLE_BRANCH || input->leaf->scalar->size == 1)
        return rule_constant(1);
    return tied(BASE_LONGEST_EDGE, 1, 0);
}

static double largest_constant(const Input *input)
{
    double largest = -1;
    for (size_t i = 0; i < input->n_constants; i++)
        largest = fmax(largest, input->constants[i]);
    return largest;
}

static Rule guess_integers(const Input *input)
{
    unsigned roles = input->roles;
    double lowest = (roles & ROLE_DIVISOR) != 0;
    if (roles & ROLE_OFFSETS)
        return ascending(ROW_LENGTH);
    if (roles & (ROLE_LOOP_BOUND | ROLE_SHIFT | ROLE_LOOP_STEP | ROLE_STRIDE))
        return range(1, ROW_LENGTH);
    if ((roles & (ROLE_ADDRESS | ROLE_ID_BOUND)) && !lowest)
        return indices_below(BASE_ITEMS);
    if ((roles & ROLE_BRANCH) && largest_constant(input) >= 0 &&
        largest_constant(input) < SMALL_TRIPS)
        return range(lowest, fmax(largest_constant(input), 1) + 1);
    return range(lowest, DATA_RANGE);
}

/* Positive and near 1, so that roots, logarithms and quotients stay finite. */
static Rule guess_real(const Input *input, const Arg *arg, uint64_t key)
{
    if (arg->kind != ARG_VALUE)
        return range(0.01, 1);
    return input->leaf->offsets->len > 1 ? range(0.5, 1)
                                         : rule_constant(0.5 + (double)(fill_mix(key) % 50) / 100);
}

static Rule plainer_guess(const Input *input, bool is_parameter, Rule best, Guess guess)
{
    if (!is_parameter)
        return guess == GUESS_ZEROS  ? rule_constant((input->roles & ROLE_DIVISOR) != 0)
               : guess == GUESS_ONES ? rule_constant(1)
                                     : range(1, guess == GUESS_SMALL ? 4 : SMALL_TRIPS);
    if (guess == GUESS_ROOTS)
        return best.factor == 0 ? best : tied(BASE_SQUARE_ROOT, 1, 0);
    if (input->roles & ROLE_ID_BOUND && best.base != BASE_ONE)
        return best;
    bool must_move = input->roles & (ROLE_DIVISOR | ROLE_LOOP_STEP | ROLE_LOOP_BOUND);
    return rule_constant(guess == GUESS_SMALL ? 4 : guess == GUESS_ONES || must_move);
}

Rule rules_guess(const Program *program, size_t input, const Type *scalar, unsigned dims,
                 uint64_t seed, Guess guess)
{
    const Input *at = &program->inputs[input];
    const Arg *arg = &program->signature->args[at->arg];
    bool is_parameter = rules_is_one_number(program, input);
    if (at->leaf->overlaid)
        return (Rule){FILL_NONE};
    if (scalar->kind == TYPE_POINTER ||
        (arg->kind != ARG_VALUE && !program->args[at->arg].is_input))
        return rule_constant(0);
    if (guess >= GUESS_ALL_TRUE) {
        size_t decisive = guess - GUESS_ALL_TRUE;
        if (decisive < at->n_constants && is_parameter && at->roles == ROLE_BRANCH)
            return rule_constant(at->constants[decisive]);
        guess = GUESS_BEST;
    }
    if (scalar->kind == TYPE_FLOAT)
        return guess_real(at, arg, fill_mix(seed + 1) + input);
    if (scalar->kind == TYPE_BOOL)
        return is_parameter ? rule_constant(1) : range(0, 2);
    if (scalar->enumerators->len) {
        double first = (double)g_array_index(scalar->enumerators, int64_t, 0);
        double last =
            (double)g_array_index(scalar->enumerators, int64_t, scalar->enumerators->len - 1);
        return is_parameter || last - first + 1 != scalar->enumerators->len
                   ? rule_constant(first)
                   : range(first, last + 1);
    }
    Rule best = is_parameter ? guess_integer(at, dims) : guess_integers(at);
    return guess == GUESS_BEST || !rules_matter(program, input)
               ? best
               : plainer_guess(at, is_parameter, best, guess);
}

static void offer(GArray *rules, Rule rule)
{
    for (size_t i = 0; i < rules->len; i++)
        if (rule_equal(&rule, &g_array_index(rules, Rule, i)))
            return;
    g_array_append_val(rules, rule);
}

static void offer_constants(GArray *rules, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        offer(rules, rule_constant(values[i]));
}

static void offer_tied(GArray *rules, unsigned dims)
{
    for (unsigned d = 0; dims > 1 && d < dims; d++)
        offer(rules, tied(BASE_GLOBAL + d, 1, 0));
    offer(rules, tied(BASE_ITEMS, 1, 0));
    offer(rules, tied(BASE_SQUARE_ROOT, 1, 0));
    offer(rules, tied(BASE_LOCAL, 1, 0));
    if (dims > 1)
        offer(rules, tied(BASE_GROUP_SIZE, 1, 0));
    offer(rules, tied(BASE_GROUPS_ALONG, 1, 0));
    offer(rules, tied(BASE_LONGEST_EDGE, 1, -1));
    offer(rules, tied(BASE_LONGEST_EDGE, 0.5, 0));
    offer(rules, tied(BASE_LONGEST_EDGE, 4, 0));
    offer(rules, tied(BASE_ITEMS, SMALL_TRIPS, 0));
    offer(rules, tied(BASE_CUBE_ROOT, 1, 0));
}

/* Where they do equally well, a constant is the safer rule at other sizes, unless the input has to
 * keep up with an id. */
static void offer_for_integer(GArray *rules, const Input *input, unsigned dims)
{
    static const double small[] = {SMALL_TRIPS, 8, 4, 2, 1, 0, 3, 32, 64, DATA_RANGE, 4096};
    if (input->roles & ROLE_ID_BOUND)
        offer_tied(rules, dims);
    offer_constants(rules, small, G_N_ELEMENTS(small));
    for (size_t i = 0; i < input->n_constants; i++)
        offer(rules, rule_constant(input->constants[i]));
    if (input->roles & ~(ROLE_BRANCH | ROLE_SHIFT))
        offer_tied(rules, dims);
}

static void offer_for_integers(GArray *rules, const Input *input)
{
    const Rule usual[] = {
        range(0, DATA_RANGE),
        indices_below(BASE_ITEMS),
        indices_below(BASE_GROUP_SIZE),
        range(0, 64),
        range(0, SMALL_TRIPS),
        range(1, SMALL_TRIPS),
        range(SMALL_TRIPS, 64),
        range(0, 4),
        range(0, 2),
        range(-1, ROW_LENGTH),
        ascending(1),
        ascending(ROW_LENGTH),
        ascending(DATA_RANGE),
        range(DATA_RANGE, 4 * DATA_RANGE),
        range(0, 0x1p31),
        rule_constant(SMALL_TRIPS),
        rule_constant(1),
        rule_constant(0),
        tied(BASE_ITEMS, 1, 0),
    };
    /* Ascending numbers make offsets and indices, but as lengths they start at a useless zero. */
    bool are_lengths = (input->roles & ROLE_LOOP_BOUND) && !(input->roles & ROLE_OFFSETS);
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        if (usual[i].kind != FILL_IOTA || !are_lengths)
            offer(rules, usual[i]);
    for (size_t i = 0; i < input->n_constants; i++) {
        double value = input->constants[i];
        offer(rules, range(value - 1, value + 2));
    }
}

static void offer_for_reals(GArray *rules, const Input *input, bool is_parameter)
{
    static const double usual[] = {1, 0.5, 0.1, 0.001, 2, 10, 100, 10000, 0, -1};
    if (is_parameter) {
        offer_constants(rules, usual, G_N_ELEMENTS(usual));
        for (size_t i = 0; i < input->n_constants; i++)
            offer(rules, rule_constant(input->constants[i]));
        return;
    }
    const Rule spreads[] = {range(0.01, 1),   range(-1, 1),     range(0, 2),
                            range(1, 2),      range(0, 100),    range(-100, 100),
                            ascending(0.001), rule_constant(1), rule_constant(0)};
    for (size_t i = 0; i < G_N_ELEMENTS(spreads); i++)
        offer(rules, spreads[i]);
}

GArray *rules_alternatives(const Program *program, size_t input, const Type *scalar, unsigned dims)
{
    const Input *at = &program->inputs[input];
    bool is_parameter = rules_is_one_number(program, input);
    GArray *rules = g_array_new(false, false, sizeof(Rule));
    if (scalar->kind == TYPE_FLOAT) {
        offer_for_reals(rules, at, is_parameter);
    } else if (scalar->kind == TYPE_BOOL) {
        offer_constants(rules, (double[]){1, 0}, 2);
    } else if (scalar->enumerators->len) {
        for (size_t i = 0; i < scalar->enumerators->len; i++)
            offer(rules, rule_constant((double)g_array_index(scalar->enumerators, int64_t, i)));
    } else if (is_parameter) {
        offer_for_integer(rules, at, dims);
    } else {
        offer_for_integers(rules, at);
    }
    return rules;
}

GArray *rules_above(const Program *program, size_t input, unsigned dims, int value)
{
    const Input *at = &program->inputs[input];
    GArray *rules = g_array_new(false, false, sizeof(Rule));
    bool is_parameter = rules_is_one_number(program, input);
    Rule guess = is_parameter ? guess_integer(at, dims) : range(value + 1, ROW_LENGTH);
    if (at->leaf->scalar->kind != TYPE_BOOL) {
        if (guess.base != BASE_ONE || guess.factor > value + 1)
            offer(rules, guess);
        if (is_parameter && dims > 1 && (at->roles & ROLE_DISTANCE))
            offer(rules, rule_tied(BASE_GLOBAL, 1));
        offer_constants(rules, (double[]){SMALL_TRIPS, 4}, 2);
    }
    offer(rules, rule_constant(value + 1));
    return rules;
}
