/* The search runs first at a small reference size, so that it is quick and picks the same rules
 * whatever -g is. It runs again at the real size only where those rules fail there. What it
 * finds is then mended, if it has a zero for a width or a race. */
#include "search/search.h"

#include "search/explore.h"
#include "search/memo.h"
#include "search/offset.h"
#include "search/overreach.h"
#include "search/repair.h"
#include "search/zeros.h"
#include "session/count.h"
#include "session/faults.h"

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
    uint64_t first_fuel =
        fixes_everything(search) && !build_is_interpreted(search->session->general)
            ? UNLIMITED_FUEL
            : REFERENCE_FUEL;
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
    Found found = {count_unchecked(search->session, launch)};
    if (missing->len)
        found.warning = g_strconcat("--unchecked runs on guesses that may go out of bounds; give",
                                    missing->str, NULL);
    return found;
}

static Trial *take_trial(Search *search, Candidate *candidate)
{
    return trial_is_valid(candidate->trial) ? count_valid(search->session, candidate->trial->launch,
                                                          probe_cost(candidate->trial))
                                            : g_steal_pointer(&candidate->trial);
}

/* The choices of one search, at both sizes. */
typedef struct {
    Choice reference; /* without a candidate if none is valid, or none was sought */
    Doubts reference_doubts;
    Choice real;
} Choices;

static void choices_clear(Choices *choices)
{
    g_clear_pointer(&choices->reference.candidate, candidate_unref);
    g_clear_pointer(&choices->real.candidate, candidate_unref);
    doubts_clear(&choices->reference_doubts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Choices, choices_clear)

/* Counts the real choice, without its zeros and races if that is valid in all work-groups. */
static Trial *mend_and_take(Search *search, const Geometries *geometries, Choices *choices,
                            Doubts *doubts)
{
    Choice *real = &choices->real;
    const Candidate *small = choices->reference.candidate;
    g_autoptr(Candidate) first = g_rc_box_acquire(real->candidate);
    doubts_clear(doubts);
    if (!trial_is_valid(first->trial) || search->session->job->skips_repairs)
        return take_trial(search, first);
    if (small && candidate_same_rules(search, small, first))
        doubts_add_all(doubts, &choices->reference_doubts);
    else
        zeros_replace(search, geometries, real->stage, &real->candidate, doubts);
    repair_races(search, geometries, &choices->reference, real, doubts);
    g_autoptr(Trial) trial = take_trial(search, real->candidate);
    if (real->candidate == first || trial_is_valid(trial))
        return g_steal_pointer(&trial);
    doubts_clear(doubts);
    if (!trial->error)
        doubts_add(
            doubts, fault_place(trial, outcome_fault(trial->outcome, 0)),
            say_for(search->program->signature,
                    "the search found no launch without a race or a width of zero that passes this "
                    "line in all work-groups"));
    candidate_keep(&real->candidate, first);
    return take_trial(search, first);
}

/* What the real size is held to follows from the reference size. */
static void expect_as_much(const Geometries *geometries, const Candidate *small, Stage *stage)
{
    /* A tiny launch covers less whatever the rules, which is no reason to change them. */
    bool is_tiny = volume(geometries_real(geometries, small->local).global) <
                   volume(small->trial->launch->geometry.global);
    stage->good_enough = is_tiny ? -INFINITY : quality_score(&small->quality) - PROBE_SLACK;
    stage->must_write = small->quality.wrote;
    stage->usual.fuel = MAX(stage->usual.fuel, small->trial->fuel);
}

static void conclude(Search *search, const Choices *choices, Found *found)
{
    const Candidate *small = choices->reference.candidate;
    const Candidate *real = choices->real.candidate;
    found->ran_short_of_time = search->ran_short_of_time;
    if (!trial_is_valid(found->trial)) {
        found->hint = offset_hint(search, real, found->trial, &found->with_offset);
        return;
    }
    found->warning = small ? describe_changed_rules(search, small, real) : NULL;
    if (overreach_doubt(search, found->trial, &found->doubts)) {
        g_autoptr(Trial) overwritten = found->trial;
        found->trial = count_sample(search->session, overwritten, 0);
    }
    if (!search->ran_short_of_time && !search->missed_check)
        memo_store(search, real->trial->launch, probe_cost(real->trial), found->warning,
                   &found->doubts);
}

static Found search_afresh(Search *search, const Geometries *geometries)
{
    Stage reference = reference_stage();
    Stage stage = real_stage(search, geometries);
    g_auto(Choices) choices = {{&reference}, .real = {&stage}};
    Candidate **small = &choices.reference.candidate;
    Candidate **real = &choices.real.candidate;
    g_autoptr(Candidate) guess = candidate_guess(search, geometries, GUESS_BEST);
    bool has_choices = candidate_has_choices(search, geometries);
    if (has_choices && !is_tied_to_real_size(search)) {
        *small = explore(search, geometries, &reference, guess);
        const GError *error = (*small)->trial->error;
        if (error && status_of(error) != STATUS_DEVICE_LIMIT)
            return (Found){g_steal_pointer(&(*small)->trial)};
        if (trial_is_valid((*small)->trial)) {
            if (!search->session->job->skips_repairs)
                zeros_replace(search, geometries, &reference, small, &choices.reference_doubts);
            expect_as_much(geometries, *small, &stage);
        } else {
            g_clear_pointer(small, candidate_unref);
        }
        stage.budget /= 2;
    }

    *real = explore(search, geometries, &stage, *small ? *small : guess);
    bool probed = trial_is_valid((*real)->trial) &&
                  (*real)->trial->outcome->items < volume((*real)->trial->launch->geometry.global);
    Found found = {0};
    found.trial = mend_and_take(search, geometries, &choices, &found.doubts);
    /* A work-group that the probes left out has a fault. */
    if (probed && has_choices && !found.trial->error && !trial_is_valid(found.trial)) {
        stage.usual.whole = stage.generous.whole = true;
        g_autoptr(Candidate) again = explore(search, geometries, &stage, *real);
        candidate_keep(real, again);
        trial_free(found.trial);
        found.trial = mend_and_take(search, geometries, &choices, &found.doubts);
    }
    conclude(search, &choices, &found);
    return found;
}

/* A remembered launch is guarded like any other, and if it faults the search runs after all. */
static Found recall_or_search(Search *search, const Geometries *geometries)
{
    Session *session = search->session;
    g_autoptr(Memo) memo = memo_recall(search);
    if (!memo)
        return search_afresh(search, geometries);
    g_autoptr(Trial) trial = count_valid(session, memo->launch, memo->cost);
    if (!trial->error && !trial_is_valid(trial))
        return search_afresh(search, geometries);
    Found found = {g_steal_pointer(&trial), g_steal_pointer(&memo->warning)};
    doubts_add_all(&found.doubts, &memo->doubts);
    return found;
}

Found search_launch(Session *session, const FixedArgs *fixed, const Geometries *geometries)
{
    g_autoptr(GHashTable) tried = tried_new();
    Search search = {session, session->program, fixed, tried};
    Found found =
        (session->job->unchecked ? guess_unchecked : recall_or_search)(&search, geometries);
    g_clear_pointer(&search.read_too_early, candidate_unref);
    return found;
}

void found_clear(Found *found)
{
    trial_free(found->trial);
    g_free(found->warning);
    g_free(found->hint);
    doubts_clear(&found->doubts);
    *found = (Found){0};
}
