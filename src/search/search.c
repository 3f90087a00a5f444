/* The search runs first at a small reference size, so that it is quick and picks the same rules
 * whatever -g is. It runs again at the real size only where those rules fail there. */
#include "search/search.h"

#include "search/explore.h"
#include "search/memo.h"
#include "search/offset.h"
#include "session/count.h"

#include <math.h>

#define REFERENCE_FUEL (1 << 14)
#define REFERENCE_MEMORY (64 << 20)
#define REFERENCE_INSTRUCTIONS 65536.0
#define REFERENCE_BYTES 32768.0
#define SEARCH_BUDGET 4e9
/* A probe sees fewer work-groups, and so a little less, than the reference launch did. */
#define PROBE_SLACK 1.0
/* Instructions that one compute unit gets through in a few seconds. */
#define CPU_UNIT_WORK 1e10
#define GPU_UNIT_WORK 1e11

static bool fixes_everything(const Search *search)
{
    g_autoptr(GString) missing = g_string_new(NULL);
    fixed_args_append_missing(search->fixed, search->program, missing);
    return missing->len == 0;
}

/* Sizes, and bounds on ids, that the user chose for the real launch may not suit another. */
static bool is_tied_to_real_size(const Search *search)
{
    const Signature *signature = search->program->signature;
    for (size_t i = 0; i < signature->n_args; i++)
        if (search->fixed->launch->bindings[i].is_sized && launch_owns(search->fixed->launch, i) &&
            arg_is_transferred(&signature->args[i]))
            return true;
    for (size_t i = 0; i < signature->n_inputs; i++)
        if (search->fixed->inputs[i] && (search->program->inputs[i].roles & ROLE_ID_BOUND))
            return true;
    return false;
}

static Stage reference_stage(void)
{
    return (Stage){
        .reference = true,
        .usual = {REFERENCE_FUEL, REFERENCE_FUEL, REFERENCE_MEMORY},
        .generous = {REFERENCE_FUEL, 64UL * REFERENCE_FUEL, 16UL * REFERENCE_MEMORY},
        .reasonable_instructions = REFERENCE_INSTRUCTIONS,
        .reasonable_bytes = REFERENCE_BYTES,
        .good_enough = INFINITY,
        .budget = SEARCH_BUDGET,
    };
}

static Stage real_stage(const Search *search, const Geometries *geometries)
{
    const Job *job = search->session->job;
    double items = (double)volume(geometries_real(geometries, geometries->local).global);
    bool is_cpu = device_is_cpu(search->session->device);
    double affordable =
        (is_cpu ? CPU_UNIT_WORK : GPU_UNIT_WORK) * search->session->device->compute_units *
        (job->time_limit > 0 ? fmax(job->time_limit / DEFAULT_TIME_LIMIT, 1) : 1e6) / items;
    uint64_t fuel = (uint64_t)fmin(fmax(affordable / 4, REFERENCE_FUEL), 256.0 * REFERENCE_FUEL);
    uint64_t memory = (uint64_t)fmax(items * 1024, 32.0 * REFERENCE_MEMORY);
    uint64_t first_fuel = fixes_everything(search) ? UNLIMITED_FUEL : REFERENCE_FUEL;
    return (Stage){
        .usual = {first_fuel, fuel, memory},
        .generous = {first_fuel, UNLIMITED_FUEL, UINT64_MAX},
        .reasonable_instructions = fmax(affordable, 1000),
        .reasonable_bytes = INFINITY,
        .good_enough = INFINITY,
        .budget = SEARCH_BUDGET,
    };
}

static char *describe_changed_rules(const Search *search, const Candidate *small,
                                    const Candidate *real)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t input = 0; input < search->program->signature->n_inputs; input++) {
        g_autofree char *name = program_input_name(search->program, input);
        if (!rule_equal(&small->rules[input], &real->rules[input]))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", name);
    }
    return names->len
               ? g_strdup_printf("at this size the search chose %s by another rule than at others, "
                                 "so counts may not grow smoothly with the launch",
                                 names->str)
               : NULL;
}

static Found guess_unchecked(Search *search, const Geometries *geometries)
{
    g_autoptr(Candidate) guess = candidate_guess(search, geometries, GUESS_BEST);
    g_autoptr(Launch) launch =
        candidate_launch(search, guess, geometries_real(geometries, geometries->local));
    Geometry whole = geometry_from_origin(&launch->geometry);
    for (size_t i = 0; i < launch->n_bindings; i++) {
        bool local = launch->signature->args[i].kind == ARG_LOCAL;
        if (launch_may_resize(launch, i))
            launch->bindings[i].extent[0] = launch->bindings[i].capacity =
                volume(local ? whole.local : whole.global) + launch_least_elements(launch, i) - 1;
    }
    g_autoptr(GString) missing = g_string_new(NULL);
    fixed_args_append_missing(search->fixed, search->program, missing);
    Found found = {count_launch(search->session, launch, 0)};
    if (missing->len)
        found.warning = g_strconcat("--unchecked runs on guesses that may go out of bounds; give",
                                    missing->str, NULL);
    return found;
}

static Trial *take_trial(Search *search, Candidate *candidate)
{
    search->session->is_crosschecked = false;
    return trial_is_valid(candidate->trial) ? count_probed(search->session, candidate->trial)
                                            : g_steal_pointer(&candidate->trial);
}

static Found search_afresh(Search *search, const Geometries *geometries)
{
    Stage stage = real_stage(search, geometries);
    g_autoptr(Candidate) guess = candidate_guess(search, geometries, GUESS_BEST);
    g_autoptr(Candidate) small = NULL;
    bool has_choices = candidate_has_choices(search, geometries);
    if (has_choices && !is_tied_to_real_size(search)) {
        Stage reference = reference_stage();
        small = explore(search, geometries, &reference, guess);
        if (small->trial->error && status_of(small->trial->error) != STATUS_DEVICE_LIMIT)
            return (Found){g_steal_pointer(&small->trial)};
        if (trial_is_valid(small->trial)) {
            /* A tiny launch covers less whatever the rules, which is no reason to change them. */
            bool is_tiny = volume(geometries_real(geometries, small->local).global) <
                           volume(small->trial->launch->geometry.global);
            stage.good_enough = is_tiny ? -INFINITY : quality_score(&small->quality) - PROBE_SLACK;
            stage.must_write = small->quality.wrote;
            stage.usual.fuel = MAX(stage.usual.fuel, small->trial->fuel);
        } else {
            g_clear_pointer(&small, candidate_unref);
        }
        stage.budget /= 2;
    }

    g_autoptr(Candidate) real = explore(search, geometries, &stage, small ? small : guess);
    bool probed = trial_is_valid(real->trial) &&
                  real->trial->outcome->items < volume(real->trial->launch->geometry.global);
    g_autoptr(Trial) trial = take_trial(search, real);
    /* A work-group that the probes left out has a fault. */
    if (probed && has_choices && !trial->error && !trial_is_valid(trial)) {
        stage.usual.whole = stage.generous.whole = true;
        Candidate *again = explore(search, geometries, &stage, real);
        candidate_unref(real);
        real = again;
        trial_free(trial);
        trial = take_trial(search, real);
    }
    Found found = {g_steal_pointer(&trial), .ran_short_of_time = search->ran_short_of_time};
    if (!trial_is_valid(found.trial)) {
        found.hint = offset_hint(search, real, found.trial);
        return found;
    }
    found.warning = small ? describe_changed_rules(search, small, real) : NULL;
    if (!search->ran_short_of_time)
        memo_store(search, real->trial->launch, real->trial->fuel, found.warning);
    return found;
}

/* A remembered launch is guarded like any other, and if it faults the search runs after all. */
static Found recall_or_search(Search *search, const Geometries *geometries)
{
    Session *session = search->session;
    g_autoptr(Memo) memo = memo_recall(search);
    if (!memo)
        return search_afresh(search, geometries);
    session->is_crosschecked = memo->is_crosschecked;
    session->needs_state_machine |= memo->needs_state_machine;
    g_autoptr(Trial) trial = count_launch(session, memo->launch, memo->fuel);
    if (trial_is_valid(trial) && session->is_crosschecked && !memo->is_crosschecked)
        memo_store(search, memo->launch, memo->fuel, memo->warning);
    if (!trial->error && !trial_is_valid(trial))
        return search_afresh(search, geometries);
    return (Found){g_steal_pointer(&trial), g_steal_pointer(&memo->warning)};
}

Found search_launch(Session *session, const FixedArgs *fixed, const Geometries *geometries)
{
    Search search = {session, session->program, fixed};
    return (session->job->unchecked ? guess_unchecked : recall_or_search)(&search, geometries);
}

void found_clear(Found *found)
{
    trial_free(found->trial);
    g_free(found->warning);
    g_free(found->hint);
    *found = (Found){0};
}
