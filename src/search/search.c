/* The search runs first at a small reference size, so that it is quick and picks the same rules
 * whatever -g is. It runs again at the real size only where those rules fail there. */
#include "search/search.h"

#include "run/choose.h"
#include "search/crosscheck.h"
#include "search/explore.h"
#include "search/faults.h"
#include "search/lean.h"
#include "search/memo.h"

#include <math.h>

#define REFERENCE_FUEL (1 << 14)
#define REFERENCE_MEMORY (64 << 20)
#define REFERENCE_INSTRUCTIONS 65536.0
#define REFERENCE_BYTES 32768.0
#define SEARCH_BUDGET 4e9
#define LONG_PROBE_INSTRUCTIONS 1e9
/* A probe sees fewer work-groups, and so a little less, than the reference launch did. */
#define PROBE_SLACK 1.0
/* Instructions that one compute unit gets through in a few seconds. */
#define CPU_UNIT_WORK 1e10
#define GPU_UNIT_WORK 1e11

static bool fixes_everything(const Bench *bench)
{
    g_autoptr(GString) missing = g_string_new(NULL);
    given_append_missing(bench->given, bench->program, missing);
    return missing->len == 0;
}

/* Sizes, and bounds on ids, that the user chose for the real launch may not suit another. */
static bool is_tied_to_real_size(const Bench *bench)
{
    const Signature *signature = bench->program->signature;
    for (size_t i = 0; i < signature->n_args; i++)
        if (bench->given->sizes[i] && arg_is_transferred(&signature->args[i]))
            return true;
    for (size_t i = 0; i < signature->n_inputs; i++)
        if (bench->given->inputs[i] && (bench->program->inputs[i].roles & ROLE_ID_BOUND))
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

static Stage real_stage(const Bench *bench, const Shaper *shaper)
{
    const Job *job = bench->job;
    double items = (double)volume(shaper_real(shaper, shaper->local).global);
    bool is_cpu = device_is_cpu(bench->device);
    double affordable =
        (is_cpu ? CPU_UNIT_WORK : GPU_UNIT_WORK) *
        (double)json_get_int(bench->device, "compute_units") *
        (job->time_limit > 0 ? fmax(job->time_limit / DEFAULT_TIME_LIMIT, 1) : 1e6) / items;
    uint64_t fuel = (uint64_t)fmin(fmax(affordable / 4, REFERENCE_FUEL), 256.0 * REFERENCE_FUEL);
    uint64_t memory = (uint64_t)fmax(items * 1024, 32.0 * REFERENCE_MEMORY);
    uint64_t first_fuel = fixes_everything(bench) ? UNLIMITED_FUEL : REFERENCE_FUEL;
    return (Stage){
        .usual = {first_fuel, fuel, memory},
        .generous = {first_fuel, UNLIMITED_FUEL, UINT64_MAX},
        .reasonable_instructions = fmax(affordable, 1000),
        .reasonable_bytes = INFINITY,
        .good_enough = INFINITY,
        .budget = SEARCH_BUDGET,
    };
}

static bool is_sized_by_search(const Bench *bench, size_t arg)
{
    ArgKind kind = bench->program->signature->args[arg].kind;
    return (kind == ARG_BUFFER || kind == ARG_LOCAL) && !bench->given->sizes[arg];
}

/* Random indices rarely reach the very last element; "one per work-item" is what is meant. */
static void settle_extents(const Bench *bench, Launch *launch)
{
    uint64_t items = volume(launch->geometry.global);
    for (size_t i = 0; i < launch->signature->n_args; i++) {
        Binding *binding = &launch->bindings[i];
        if (!is_sized_by_search(bench, i))
            continue;
        if (!bench->job->tight_buffers && binding->extent[0] > items - items / 8 &&
            items <= binding->capacity)
            binding->extent[0] = MAX(binding->extent[0], items);
        binding->extent[0] = MAX(binding->extent[0], 1);
    }
}

static Trial *run_whole(Bench *bench, Launch *launch, uint64_t fuel)
{
    double wasted_ms = 0;
    Trial *trial =
        bench->lean && !bench->lean_has_failed ? lean_run(bench, launch, &wasted_ms) : NULL;
    if (trial) {
        launch_free(launch);
        trial->fuel = fuel;
        return trial;
    }
    trial = trial_run(bench, launch,
                      (Allowances){fuel, UNLIMITED_FUEL, UINT64_MAX, .whole = true, .final = true});
    settle_extents(bench, trial->launch);
    trial->device_ms += wasted_ms;
    return trial;
}

/* From a probe, which is consumed, to the whole launch. */
static Trial *scale_up(Bench *bench, Trial *probe)
{
    if (trial_is_valid(probe))
        crosscheck_run(bench, probe);
    if (!trial_is_valid(probe) || bench_is_void(bench))
        return probe;
    g_autoptr(Trial) owned = probe;
    settle_extents(bench, owned->launch);
    if (!owned->outcome->is_contradictory && !bench->job->tight_buffers && lean_pays(bench, owned))
        lean_prepare(bench, owned);
    return run_whole(bench, launch_copy(owned->launch), owned->fuel);
}

/* A probe with empty extents finds how much of each buffer is used, and warms the driver up. That
 * takes every access down the slow path, so a long kernel starts from one element per work-item;
 * and if its probe would be the whole launch, that is the one that counts. */
static Trial *confirm(Bench *bench, const Trial *found)
{
    /* One that was made for an earlier candidate would count this one wrongly. */
    g_clear_pointer(&bench->lean, program_free);
    Launch *launch = launch_copy(found->launch);
    bool is_long = quality_instructions(bench->program, found->outcome) > LONG_PROBE_INSTRUCTIONS;
    for (size_t i = 0; i < launch->signature->n_args; i++) {
        Binding *binding = &launch->bindings[i];
        if (is_sized_by_search(bench, i))
            binding->extent[0] = is_long && !bench->job->tight_buffers
                                     ? MIN(binding->extent[0], volume(launch->geometry.global))
                                     : 0;
    }
    uint64_t fuel = MIN(found->fuel, UNLIMITED_FUEL / 16) * 16;
    if (is_long && found->probe_shift == 0) {
        crosscheck_run(bench, found);
        return run_whole(bench, launch, fuel);
    }
    return scale_up(
        bench,
        trial_run(bench, launch, (Allowances){fuel, UNLIMITED_FUEL, UINT64_MAX, .warm_up = true}));
}

static void warn_about_changed_rules(const Bench *bench, const Candidate *small,
                                     const Candidate *real, json_t *warnings)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t input = 0; input < bench->program->signature->n_inputs; input++) {
        g_autofree char *name = program_input_name(bench->program, input);
        if (!rule_equal(&small->rules[input], &real->rules[input]))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", name);
    }
    if (names->len)
        json_array_append_new(
            warnings,
            json_sprintf("at this size the search chose %s by another rule than at others, "
                         "so counts may not grow smoothly with the launch",
                         names->str));
}

static Trial *run_unchecked(Bench *bench, const Shaper *shaper, json_t *warnings)
{
    g_autoptr(Candidate) guess = candidate_guess(bench, shaper, GUESS_BEST);
    Launch *launch = candidate_launch(bench, guess, shaper_real(shaper, shaper->local));
    for (size_t i = 0; i < launch->signature->n_args; i++) {
        bool local = launch->signature->args[i].kind == ARG_LOCAL;
        if (is_sized_by_search(bench, i))
            launch->bindings[i].extent[0] = launch->bindings[i].capacity =
                volume(local ? launch->geometry.local : launch->geometry.global);
    }
    g_autoptr(GString) missing = g_string_new(NULL);
    given_append_missing(bench->given, bench->program, missing);
    if (missing->len)
        json_array_append_new(
            warnings, json_sprintf("--unchecked runs on guesses that may go out of bounds; give%s",
                                   missing->str));
    /* With no fuel to stop it, a work-group could wait for ever for one that sits out. */
    bool polls = json_get_bool(bench->program->facts, "polls");
    return scale_up(bench, trial_run(bench, launch, (Allowances){.whole = polls, .warm_up = true}));
}

static Trial *take_trial(Bench *bench, Candidate *candidate)
{
    bench->is_crosschecked = false;
    return trial_is_valid(candidate->trial) ? confirm(bench, candidate->trial)
                                            : g_steal_pointer(&candidate->trial);
}

static Trial *run_checked(Bench *bench, const Shaper *shaper, json_t *warnings)
{
    Stage stage = real_stage(bench, shaper);
    g_autoptr(Candidate) guess = candidate_guess(bench, shaper, GUESS_BEST);
    g_autoptr(Candidate) small = NULL;
    bool has_choices = candidate_has_choices(bench, shaper);
    if (has_choices && !is_tied_to_real_size(bench)) {
        Stage reference = reference_stage();
        small = explore(bench, shaper, &reference, guess);
        if (small->trial->error && status_of(small->trial->error) != STATUS_DEVICE_LIMIT)
            return g_steal_pointer(&small->trial);
        if (trial_is_valid(small->trial)) {
            /* A tiny launch covers less whatever the rules, which is no reason to change them. */
            bool is_tiny = volume(shaper_real(shaper, small->local).global) <
                           volume(small->trial->launch->geometry.global);
            stage.good_enough = is_tiny ? -INFINITY : quality_score(&small->quality) - PROBE_SLACK;
            stage.must_write = small->quality.wrote;
            stage.usual.fuel = MAX(stage.usual.fuel, small->trial->fuel);
        } else {
            g_clear_pointer(&small, candidate_unref);
        }
        stage.budget /= 2;
    }

    g_autoptr(Candidate) real = explore(bench, shaper, &stage, small ? small : guess);
    bool probed = trial_is_valid(real->trial) &&
                  real->trial->outcome->items < volume(real->trial->launch->geometry.global);
    g_autoptr(Trial) trial = take_trial(bench, real);
    /* A work-group that the probes left out has a fault. */
    if (probed && has_choices && !trial->error && !trial_is_valid(trial)) {
        stage.usual.whole = stage.generous.whole = true;
        Candidate *again = explore(bench, shaper, &stage, real);
        candidate_unref(real);
        real = again;
        trial_free(trial);
        trial = take_trial(bench, real);
    }
    if (small && trial_is_valid(trial))
        warn_about_changed_rules(bench, small, real, warnings);
    if (trial_is_valid(trial) && !bench->ran_short_of_time)
        memo_store(bench, real->trial, warnings);
    return g_steal_pointer(&trial);
}

/* A remembered launch is guarded like any other, and if it faults the search runs after all. */
static Trial *recall_or_search(Bench *bench, const Shaper *shaper, json_t *warnings)
{
    g_autoptr(Memo) memo = memo_recall(bench);
    if (!memo)
        return run_checked(bench, shaper, warnings);
    bench->is_crosschecked = memo->is_crosschecked;
    bench->needs_machine |= memo->needs_machine;
    g_autoptr(Trial) found =
        trial_run(bench, launch_copy(memo->launch),
                  (Allowances){memo->fuel, memo->fuel, UINT64_MAX, .warm_up = true});
    g_autoptr(Trial) trial =
        trial_is_valid(found) ? confirm(bench, found) : g_steal_pointer(&found);
    if (trial_is_valid(trial) && bench->is_crosschecked && !memo->is_crosschecked)
        memo_store(bench, found, memo->warnings);
    if (!trial->error && !trial_is_valid(trial))
        return run_checked(bench, shaper, warnings);
    json_array_extend(warnings, memo->warnings);
    return g_steal_pointer(&trial);
}

static Trial *valid_or_error(Bench *bench, Trial *trial, GError **error)
{
    if (!trial_is_valid(trial))
        fail_trial(bench, trial, error);
    else if (trial->outcome->is_contradictory)
        error_set(error, STATUS_UNSUPPORTED, NULL, 0,
                  "the counters contradict each other: they passed 2^63, or the driver compiled "
                  "the instrumented kernel wrongly; try another -O level or device");
    else
        return trial;
    if (!trial->error && trial->outcome->faults->len)
        bench->faulty = trial;
    else
        trial_free(trial);
    return NULL;
}

Trial *search_launch(Bench *bench, const Shaper *shaper, json_t *warnings, GError **error)
{
    Trial *trial =
        (bench->job->unchecked ? run_unchecked : recall_or_search)(bench, shaper, warnings);
    return bench_is_void(bench) ? trial : valid_or_error(bench, trial, error);
}

Trial *search_resample(Bench *bench, const Trial *first, uint64_t sample, GError **error)
{
    Launch *launch = launch_copy(first->launch);
    launch->sample = sample;
    return valid_or_error(bench, run_whole(bench, launch, first->fuel), error);
}
