#include "search/spacing.h"

#include <math.h>

/* A pitch is not widened past this many elements per work-item. */
#define MOST_ELEMENTS 2048
#define SMALL_CONSTANT 8

typedef enum {
    USE_NONE,
    USE_INDICES, /* a buffer of them */
    USE_OFFSET,
    USE_PITCH,
    USE_WIDTH, /* a pitch that is also a bound or a divisor */
    USE_COUNT, /* of a loop, which may be what overruns a row */
} Use;

static Use use_of(const Search *search, size_t input)
{
    const Input *at = &search->program->inputs[input];
    const Type *scalar = at->leaf->scalar;
    bool is_number = rules_is_one_number(search->program, input);
    if (!candidate_varies_input(search, input) || scalar->kind == TYPE_BOOL ||
        scalar->enumerators->len || search->program->signature->args[at->arg].image)
        return USE_NONE;
    bool is_shared = at->roles & ROLE_SHARED_ADDRESS;
    bool multiplies = at->roles & (ROLE_STRIDE | ROLE_FACTOR | ROLE_DIVISOR | ROLE_LOOP_STEP);
    if (is_number && (at->roles & ROLE_LOOP_BOUND) && !(is_shared && multiplies))
        return scalar->kind == TYPE_FLOAT ? USE_NONE : USE_COUNT;
    if (!is_shared)
        return USE_NONE;
    /* Values that each occur once are no input for a histogram, whose race is its own. */
    if (!is_number)
        return at->roles & ROLE_BIN ? USE_NONE : USE_INDICES;
    if (at->roles & (ROLE_ID_BOUND | ROLE_LOOP_BOUND | ROLE_DIVISOR | ROLE_SHIFT))
        return USE_WIDTH;
    return at->roles & (ROLE_STRIDE | ROLE_FACTOR | ROLE_LOOP_STEP) ? USE_PITCH : USE_OFFSET;
}

bool spacing_can_help(const Search *search, size_t input)
{
    return use_of(search, input) != USE_NONE;
}

static int compare_quantities(const void *a, const void *b, void *geometry)
{
    double difference = rule_quantity(a, geometry) - rule_quantity(b, geometry);
    return (difference > 0) - (difference < 0);
}

/* Of two rules with one value, the first to be offered stays. */
static void offer(GArray *ladder, Rule rule, const Geometry *geometry, double above, double most)
{
    double quantity = rule_quantity(&rule, geometry);
    for (size_t i = 0; i < ladder->len; i++)
        if (rule_quantity(&g_array_index(ladder, Rule, i), geometry) == quantity)
            return;
    if (quantity > above && quantity <= most)
        g_array_append_val(ladder, rule);
}

static double widest(const Input *input, const Geometry *geometry)
{
    double rows = 1;
    for (unsigned d = 0; d < 3; d++)
        if (IDS_DIMENSIONS(input->stride_ids) >> d & 1)
            rows = fmax(rows, (double)geometry->global[d]);
    return MOST_ELEMENTS * (double)volume(geometry->global) / fmax(rows, SMALL_CONSTANT);
}

static void offer_wider(GArray *ladder, const Input *input, const Rule *rule,
                        const Geometry *geometry)
{
    static const double factors[] = {1, 2, 3, 4, 8, 16, 32, 64, 256};
    static const Base bases[] = {BASE_GLOBAL, BASE_LONGEST_EDGE, BASE_PLANE, BASE_ITEMS};
    double now = rule_quantity(rule, geometry);
    double most = widest(input, geometry);
    /* In more dimensions, a large constant would be a row's width at one size only. */
    double own = rule->base == BASE_ONE && geometry->dims == 1 ? INFINITY : SMALL_CONSTANT;
    for (size_t i = 0; i < G_N_ELEMENTS(factors) && factors[i] <= own; i++)
        offer(ladder, rule_tied(rule->base, factors[i]), geometry, now, most);
    for (size_t i = 0; i < G_N_ELEMENTS(factors); i++)
        for (size_t k = 0; k < G_N_ELEMENTS(bases); k++)
            offer(ladder, rule_tied(bases[k], factors[i]), geometry, now, most);
    for (size_t i = 0; rule->base == BASE_ONE && i < G_N_ELEMENTS(factors); i++)
        offer(ladder, rule_constant(factors[i]), geometry, now, most);
    g_array_sort_with_data(ladder, compare_quantities, (void *)geometry);
}

GArray *spacing_ladder(const Search *search, size_t input, const Rule *rule,
                       const Geometry *geometry)
{
    static const double steps[] = {2, 4, 8, 16, 64, 256};
    GArray *ladder = g_array_new(false, false, sizeof(Rule));
    Use use = use_of(search, input);
    if (use == USE_INDICES) {
        g_array_append_val(ladder, ((Rule){FILL_PERMUTATION, BASE_ITEMS, 1}));
        for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
            g_array_append_val(ladder, ((Rule){FILL_IOTA, BASE_ONE, steps[i]}));
    } else if (use != USE_COUNT) {
        offer_wider(ladder, &search->program->inputs[input], rule, geometry);
    }
    return ladder;
}

typedef struct {
    const Search *search;
    const Candidate *racing;
    const Geometry *geometry;
    size_t n_inputs;
    GPtrArray *proposals;
} Proposer;

static Candidate *copy_racing(const Proposer *proposer)
{
    return candidate_new(proposer->search, proposer->racing->rules, proposer->racing->local);
}

/* Takes the candidate. */
static void propose(Proposer *proposer, Candidate *candidate)
{
    bool is_new = !candidate_same_rules(proposer->search, candidate, proposer->racing);
    for (size_t i = 0; is_new && i < proposer->proposals->len; i++)
        is_new = !candidate_same_rules(proposer->search, candidate, proposer->proposals->pdata[i]);
    if (is_new)
        g_ptr_array_add(proposer->proposals, candidate);
    else
        candidate_unref(candidate);
}

/* To the first rung that has at least this value or step, or else to the last. */
static void widen(const Proposer *proposer, Candidate *candidate, size_t input, double least)
{
    Rule *rule = &candidate->rules[input];
    bool are_indices = use_of(proposer->search, input) == USE_INDICES;
    if (!are_indices && rule_quantity(rule, proposer->geometry) >= least)
        return;
    g_autoptr(GArray) ladder = spacing_ladder(proposer->search, input, rule, proposer->geometry);
    for (size_t i = 0; i < ladder->len; i++) {
        *rule = g_array_index(ladder, Rule, i);
        if ((rule->kind == FILL_PERMUTATION ? 1 : rule_quantity(rule, proposer->geometry)) >= least)
            return;
    }
}

/* The pitch of an array in which each element, row and slice has `slack` times the room it needs.
 * What multiplies no id is taken for the pitch of whole arrays. */
static double nested_pitch(const Input *input, const Geometry *geometry, double slack)
{
    unsigned dimensions = IDS_DIMENSIONS(input->stride_ids);
    unsigned level = dimensions ? (unsigned)__builtin_ctz(dimensions) : geometry->dims;
    double pitch = dimensions == 1 && geometry->dims > 1 ? 1 : slack;
    for (unsigned d = 0; d < level && d < 3; d++)
        pitch *= (double)geometry->global[d] * (d ? slack : 1);
    return dimensions || geometry->dims == 1 ? pitch : pitch * slack;
}

#define USES(use) (1U << (use))

static void propose_together(Proposer *proposer, unsigned uses, double slack)
{
    Candidate *candidate = copy_racing(proposer);
    double region = slack * slack * (double)volume(proposer->geometry->global);
    double offset = 0;
    for (size_t input = 0; input < proposer->n_inputs; input++) {
        const Input *at = &proposer->search->program->inputs[input];
        Use use = use_of(proposer->search, input);
        if (!(uses & USES(use)))
            continue;
        if (use == USE_OFFSET)
            offset = fmax(2 * offset, region);
        widen(proposer, candidate, input,
              use == USE_INDICES  ? slack
              : use == USE_OFFSET ? offset
                                  : nested_pitch(at, proposer->geometry, slack));
    }
    propose(proposer, candidate);
}

/* For a kernel that takes one id apart into several, with a pitch for each. */
static void propose_progression(Proposer *proposer, double ratio, bool is_rising)
{
    Candidate *candidate = copy_racing(proposer);
    double pitch = 1;
    for (size_t i = 0; i < proposer->n_inputs; i++) {
        size_t input = is_rising ? i : proposer->n_inputs - 1 - i;
        if (use_of(proposer->search, input) == USE_PITCH) {
            pitch *= ratio;
            widen(proposer, candidate, input, pitch);
        }
    }
    propose(proposer, candidate);
}

static void propose_alone(Proposer *proposer, double growth)
{
    for (size_t input = 0; input < proposer->n_inputs; input++) {
        Use use = use_of(proposer->search, input);
        if (use == USE_NONE || use == USE_COUNT)
            continue;
        Candidate *candidate = copy_racing(proposer);
        double now = use == USE_INDICES ? 1
                     : use == USE_OFFSET
                         ? (double)volume(proposer->geometry->global) / 4
                         : rule_quantity(&candidate->rules[input], proposer->geometry);
        widen(proposer, candidate, input, fmax(now, 1) * growth);
        propose(proposer, candidate);
    }
}

/* Rows may also be too long for their pitch. */
static void propose_shorter(Proposer *proposer, double count)
{
    Candidate *all = copy_racing(proposer);
    for (size_t input = 0; input < proposer->n_inputs; input++) {
        Use use = use_of(proposer->search, input);
        unsigned roles = proposer->search->program->inputs[input].roles;
        if ((use != USE_COUNT && use != USE_WIDTH) || !(roles & (ROLE_LOOP_BOUND | ROLE_DIVISOR)) ||
            rule_quantity(&all->rules[input], proposer->geometry) <= count)
            continue;
        Candidate *alone = copy_racing(proposer);
        alone->rules[input] = rule_constant(count);
        if (use == USE_COUNT)
            all->rules[input] = rule_constant(count);
        propose(proposer, alone);
    }
    propose(proposer, all);
}

GPtrArray *spacing_proposals(const Search *search, const Candidate *racing)
{
    Proposer proposer = {search, racing, &racing->trial->launch->geometry,
                         search->program->signature->n_inputs,
                         g_ptr_array_new_with_free_func((GDestroyNotify)candidate_unref)};
    const unsigned plain = USES(USE_INDICES) | USES(USE_PITCH);
    for (int slack = 1; slack <= 64; slack *= 4) {
        propose_together(&proposer, plain, slack);
        propose_together(&proposer, plain | USES(USE_OFFSET), slack);
        propose_together(&proposer, plain | USES(USE_WIDTH), slack);
    }
    propose_alone(&proposer, 4);
    propose_progression(&proposer, 32, true);
    propose_progression(&proposer, 32, false);
    propose_shorter(&proposer, 16);
    propose_alone(&proposer, 64);
    propose_shorter(&proposer, 4);
    propose_alone(&proposer, 1024);
    return proposer.proposals;
}
