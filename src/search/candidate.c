#include "search/candidate.h"

/* Twice the time or memory, where that was unreasonable already. */
#define COST_SLACK 0.5

static void candidate_clear(void *candidate)
{
    g_free(((Candidate *)candidate)->rules);
    trial_free(((Candidate *)candidate)->trial);
}

void candidate_unref(Candidate *candidate)
{
    g_rc_box_release_full(candidate, candidate_clear);
}

Candidate *candidate_new(const Search *search, const Rule *rules, const uint64_t local[3])
{
    size_t n_inputs = search->program->signature->n_inputs;
    Candidate *candidate = g_rc_box_new0(Candidate);
    candidate->rules = g_new0(Rule, n_inputs + 1);
    if (rules)
        memcpy(candidate->rules, rules, n_inputs * sizeof *rules);
    memcpy(candidate->local, local, sizeof candidate->local);
    return candidate;
}

void candidate_keep(Candidate **place, Candidate *candidate)
{
    Candidate *old = *place;
    *place = g_rc_box_acquire(candidate);
    if (old)
        candidate_unref(old);
}

const Type *candidate_scalar(const Search *search, size_t input, Type **owner)
{
    const Input *at = &search->program->inputs[input];
    if (!search->program->signature->args[at->arg].image)
        return at->leaf->scalar;
    *owner = launch_element_type(search->fixed->launch, at->arg);
    return (*owner)->element ? (*owner)->element : *owner;
}

/* A host starts it at zero, and nothing in the kernel turns on its value. */
static bool is_plain_counter(const Search *search, size_t input)
{
    const Input *at = &search->program->inputs[input];
    return !at->roles && !search->session->job->skips_repairs &&
           g_str_has_prefix(search->program->signature->args[at->arg].type_name, "atomic_");
}

Candidate *candidate_guess(const Search *search, const Geometries *geometries, Guess guess)
{
    Candidate *candidate = candidate_new(search, NULL, geometries->local);
    for (size_t input = 0; input < search->program->signature->n_inputs; input++) {
        g_autoptr(Type) owner = NULL;
        candidate->rules[input] =
            rules_guess(search->program, input, candidate_scalar(search, input, &owner),
                        geometries->dims, search->session->job->seed, guess);
        if (is_plain_counter(search, input))
            candidate->rules[input] = rule_constant(0);
    }
    return candidate;
}

/* Of a buffer's elements, or of the work-items if its size is open. */
static Fill whole_permutation(const Search *search, const Launch *launch, size_t input)
{
    const Input *at = &search->program->inputs[input];
    const Binding *binding = &launch->bindings[at->arg];
    Geometry whole = geometry_from_origin(&launch->geometry);
    bool is_open = launch->signature->args[at->arg].kind != ARG_VALUE && !binding->is_sized;
    return fill_permutation(volume(is_open ? whole.global : binding->extent) *
                            at->leaf->offsets->len);
}

Launch *candidate_launch(const Search *search, const Candidate *candidate, Geometry geometry)
{
    Launch *launch = launch_copy(search->fixed->launch);
    launch->geometry = geometry;
    for (size_t input = 0; input < launch->signature->n_inputs; input++) {
        g_autoptr(Type) owner = NULL;
        if (!search->fixed->inputs[input])
            launch->fills[input] = rule_fill(&candidate->rules[input],
                                             candidate_scalar(search, input, &owner), &geometry);
        else if (launch->fills[input].kind == FILL_PERMUTATION &&
                 !launch->fills[input].values[0].whole)
            launch->fills[input] = whole_permutation(search, launch, input);
    }
    trial_start_sizes(search->session, launch);
    return launch;
}

double candidate_score(const Candidate *candidate)
{
    return quality_score(&candidate->quality) - candidate->cost;
}

bool candidate_same_rules(const Search *search, const Candidate *a, const Candidate *b)
{
    for (size_t input = 0; input < search->program->signature->n_inputs; input++)
        if (!rule_equal(&a->rules[input], &b->rules[input]))
            return false;
    return true;
}

bool candidate_does_as_much(const Search *search, const Candidate *next, const Candidate *before)
{
    return trial_is_valid(next->trial) && next->cost <= before->cost + COST_SLACK &&
           quality_is_kept(search->program, before->trial->outcome, next->trial->outcome);
}

bool candidate_varies_input(const Search *search, size_t input)
{
    return !search->fixed->inputs[input] && rules_matter(search->program, input);
}

bool candidate_varies_local(const Search *search, const Geometries *geometries)
{
    return !geometries->local_is_fixed && search->program->facts->knows_groups;
}

bool candidate_has_choices(const Search *search, const Geometries *geometries)
{
    for (size_t input = 0; input < search->program->signature->n_inputs; input++)
        if (candidate_varies_input(search, input))
            return true;
    return candidate_varies_local(search, geometries);
}
