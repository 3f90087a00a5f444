#include "search/zeros.h"

#include "session/faults.h"

#define ZEROS_BUDGET 1e9

typedef struct {
    Search *search;
    const Geometries *geometries;
    const Stage *stage;
    Candidate **current;
    double work_before;
} Raiser;

/* Unlike a flag or a plain offset, for which zero is as good as any value. */
static bool is_measure(const Input *input)
{
    const unsigned sizes = ROLE_ID_BOUND | ROLE_LOOP_BOUND | ROLE_LOOP_STEP;
    const unsigned steps = ROLE_STRIDE | ROLE_FACTOR | ROLE_DISTANCE | ROLE_SUBTRACTED;
    return (input->roles & sizes) || ((input->roles & ROLE_ADDRESS) && (input->roles & steps));
}

static bool is_open_integer(const Search *search, size_t input)
{
    const Input *at = &search->program->inputs[input];
    return candidate_varies_input(search, input) && at->leaf->scalar->kind != TYPE_FLOAT &&
           !at->leaf->scalar->enumerators->len && !search->program->signature->args[at->arg].image;
}

static bool has_value(const Candidate *candidate, size_t input, int value)
{
    Rule constant = rule_constant(value);
    return rule_equal(&candidate->rules[input], &constant);
}

static bool is_degenerate(const Raiser *raiser, size_t input)
{
    bool is_count =
        raiser->search->program->inputs[input].roles & (ROLE_ID_BOUND | ROLE_LOOP_BOUND);
    return is_open_integer(raiser->search, input) &&
           (has_value(*raiser->current, input, 0) ||
            (is_count && has_value(*raiser->current, input, 1)));
}

/* With `together`, all other zeros in addresses rise too, as `in[i + a - b]` needs. */
static Candidate *try_raised(Raiser *raiser, size_t input, const Rule *rule, bool together)
{
    const Search *search = raiser->search;
    const Candidate *current = *raiser->current;
    Candidate *next = candidate_new(search, current->rules, current->local);
    bool has_company = false;
    for (size_t other = 0; together && other < search->program->signature->n_inputs; other++) {
        if (other != input && is_open_integer(search, other) && has_value(current, other, 0) &&
            (search->program->inputs[other].roles & ROLE_ADDRESS)) {
            next->rules[other] = *rule;
            has_company = true;
        }
    }
    next->rules[input] = *rule;
    if (has_company == together)
        explore_try_beside(raiser->search, raiser->geometries, raiser->stage, current, next);
    else
        g_clear_pointer(&next, candidate_unref);
    return next;
}

static void add_doubt(const Raiser *raiser, size_t input, const Trial *faulty, Doubts *doubts)
{
    const Program *program = raiser->search->program;
    const Fault *fault = outcome_fault(faulty->outcome, 0);
    g_autofree char *name = program_input_name(program, input);
    g_autofree char *deed = fault_words(raiser->search->session, faulty, fault);
    g_autoptr(GString) value = g_string_new(NULL);
    fill_append(value, program->inputs[input].leaf->scalar, &faulty->launch->fills[input]);
    doubts_add(doubts, fault_place(faulty, fault),
               "the launch is valid only with %s=%d; with %s=%s: %s", name,
               has_value(*raiser->current, input, 1), name, value->str, deed);
}

static void raise_input(Raiser *raiser, size_t input, Doubts *doubts)
{
    Search *search = raiser->search;
    bool is_zero = has_value(*raiser->current, input, 0);
    bool must_rise = is_zero && is_measure(&search->program->inputs[input]);
    g_autoptr(GArray) rules =
        rules_above(search->program, input, raiser->geometries->dims, !is_zero);
    g_autoptr(Candidate) faulty = NULL;
    bool is_excused = false;
    for (size_t i = 0; i < 2 * (size_t)rules->len && (must_rise || !is_excused); i++) {
        if (search->work - raiser->work_before > ZEROS_BUDGET ||
            explore_is_late(search, raiser->stage))
            return;
        g_autoptr(Candidate) next =
            try_raised(raiser, input, &g_array_index(rules, Rule, i % rules->len), i >= rules->len);
        if (!next)
            break;
        if (must_rise && candidate_does_as_much(search, next, *raiser->current)) {
            candidate_keep(raiser->current, next);
            return;
        }
        is_excused |= trial_is_valid(next->trial);
        if (i < rules->len && !next->trial->error && !trial_lacks_only_resources(next->trial))
            candidate_keep(&faulty, next);
    }
    if (faulty && !is_excused)
        add_doubt(raiser, input, faulty->trial, doubts);
}

void zeros_replace(Search *search, const Geometries *geometries, const Stage *stage,
                   Candidate **candidate, Doubts *doubts)
{
    Raiser raiser = {search, geometries, stage, candidate, search->work};
    for (size_t input = 0; input < search->program->signature->n_inputs; input++)
        if (is_degenerate(&raiser, input))
            raise_input(&raiser, input, doubts);
}
