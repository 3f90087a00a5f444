#include "search/candidate.h"

static void candidate_clear(void *candidate)
{
    g_free(((Candidate *)candidate)->rules);
    trial_free(((Candidate *)candidate)->trial);
}

void candidate_unref(Candidate *candidate)
{
    g_rc_box_release_full(candidate, candidate_clear);
}

Candidate *candidate_new(const Bench *bench, const Rule *rules, const uint64_t local[3])
{
    size_t n_inputs = bench->program->signature->n_inputs;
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

const Type *candidate_scalar(const Bench *bench, size_t input, Type **owner)
{
    const Input *at = &bench->program->inputs[input];
    if (!bench->program->signature->args[at->arg].image)
        return at->leaf->scalar;
    *owner = launch_element_type(bench->given->launch, at->arg);
    return (*owner)->element ? (*owner)->element : *owner;
}

Candidate *candidate_guess(const Bench *bench, const Shaper *shaper, Guess guess)
{
    Candidate *candidate = candidate_new(bench, NULL, shaper->local);
    for (size_t input = 0; input < bench->program->signature->n_inputs; input++) {
        g_autoptr(Type) owner = NULL;
        candidate->rules[input] =
            rules_guess(bench->program, input, candidate_scalar(bench, input, &owner), shaper->dims,
                        bench->job->seed, guess);
    }
    return candidate;
}

Launch *candidate_launch(const Bench *bench, const Candidate *candidate, Geometry geometry)
{
    Launch *launch = launch_copy(bench->given->launch);
    launch->geometry = geometry;
    for (size_t input = 0; input < launch->signature->n_inputs; input++) {
        g_autoptr(Type) owner = NULL;
        if (!bench->given->inputs[input])
            launch->fills[input] = rule_fill(&candidate->rules[input],
                                             candidate_scalar(bench, input, &owner), &geometry);
    }
    trial_start_sizes(bench, launch);
    return launch;
}

double candidate_score(const Candidate *candidate)
{
    return quality_score(&candidate->quality) - candidate->cost;
}

bool candidate_varies_input(const Bench *bench, size_t input)
{
    return !bench->given->inputs[input] && rules_matter(bench->program, input);
}

bool candidate_varies_local(const Bench *bench, const Shaper *shaper)
{
    return !shaper->local_is_fixed && json_get_bool(bench->program->facts, "knows_groups");
}

bool candidate_has_choices(const Bench *bench, const Shaper *shaper)
{
    for (size_t input = 0; input < bench->program->signature->n_inputs; input++)
        if (candidate_varies_input(bench, input))
            return true;
    return candidate_varies_local(bench, shaper);
}
