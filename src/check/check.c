#include "check/check.h"

#include "check/fault_problems.h"
#include "check/race_words.h"
#include "compile/cache.h"
#include "run/limits.h"
#include "session/faults.h"
#include "session/specialise.h"

#include <math.h>

/* A sample is about this many instructions, and the same on every device. */
#define SAMPLE_INSTRUCTIONS 0x1p24
/* So short a launch gains less from an optimised build than that costs. */
#define BRIEF_INSTRUCTIONS 0x1p22
#define MOST_SAMPLE_ITEMS 0x1p16
#define SAMPLE_CELLS (1 << 21)
#define LEAST_GROUPS 2
/* At -O0 no loop is unrolled or summed up. */
#define FUEL_FACTOR 256
#define LEAST_FUEL (1 << 22)
/* Where a loop may rest on an uninitialised value, its fuel starts here, and grows. */
#define WARY_FUEL (1 << 14)
#define FUEL_GROWTH 16
#define MOST_GROWTH_ROUNDS 8
/* Beyond this, an access that only this launch makes is a stray one, and is skipped. */
#define MEMORY_GROWTH 16
#define LEAST_MEMORY (256 << 20)
#define MOST_RACES 8

typedef struct {
    Session *session;
    CheckOptions options;
    CheckReport *report;
    Launch *launch;
    Facts *proofs;
    Build *build;
    ShadowOptions shadow;
    uint64_t most_fuel;
    uint64_t most_memory;
    bool *races_in;  /* the shadow's */
    bool *has_raced; /* per object: it has had a harmful race */
    bool met_unset_local;
    GError *error; /* why the checks could not go on */
} Checker;

static void checker_clear(Checker *checker)
{
    launch_free(checker->launch);
    facts_free(checker->proofs);
    g_free(checker->races_in);
    g_free(checker->has_raced);
    g_clear_error(&checker->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Checker, checker_clear)

static unsigned instruments_for(CheckOptions options)
{
    return INSTRUMENTS_CHECKING | INSTRUMENTS_SHADOWING |
           (options.strict_guards ? INSTRUMENT_STRICT : 0);
}

static bool prove(Checker *checker)
{
    g_auto(Specialisation) known = specialisation_of(checker->launch);
    checker->proofs =
        session_prove(checker->session, instruments_for(checker->options), &known, &checker->error);
    if (!checker->proofs)
        return false;
    checker->races_in = g_new0(bool, checker->proofs->n_objects);
    checker->has_raced = g_new0(bool, checker->proofs->n_objects);
    return true;
}

/* An alias counts as its buffer, for which a proof through any one argument has seen all. */
static bool needs_shadow(const Checker *checker, size_t id)
{
    const MemoryObject *object = &checker->proofs->objects[id];
    if (!object->cell_bytes || (object->arg >= 0 && !launch_owns(checker->launch, object->arg)))
        return false;
    FOR_EACH (alias, checker->proofs, objects)
        if (alias->is_race_free &&
            (alias == object || (alias->arg >= 0 && checker->launch->bindings[alias->arg].buffer ==
                                                        (size_t)object->arg)))
            return false;
    return true;
}

/* After a sample, what is the same in all work-groups needs no more. Returns whether any is left.
 */
static bool choose_watched(Checker *checker, bool after_sample)
{
    bool any = false;
    for (size_t id = 1; id < checker->proofs->n_objects; id++) {
        bool is_settled =
            checker->has_raced[id] || (checker->proofs->objects[id].is_same_in_all_groups &&
                                       checker->report->races == VERDICT_NONE);
        checker->races_in[id] = needs_shadow(checker, id) && !(after_sample && is_settled);
        any |= checker->races_in[id];
    }
    return any;
}

static void choose_sample(Checker *checker, const Trial *valid)
{
    const Geometry *geometry = &checker->launch->geometry;
    double per_item = fmax(outcome_per_item(valid->outcome), 1);
    double items = fmin(SAMPLE_INSTRUCTIONS / per_item, MOST_SAMPLE_ITEMS);
    uint64_t wanted = MAX((uint64_t)items / volume(geometry->local), LEAST_GROUPS);
    uint64_t groups = volume(geometry->global) / volume(geometry->local);
    ShadowOptions *shadow = &checker->shadow;
    *shadow = (ShadowOptions){
        .leading_groups = wanted / 2,
        .fuel = MAX(MIN(valid->fuel, UNLIMITED_FUEL / FUEL_FACTOR) * FUEL_FACTOR, LEAST_FUEL),
        .races_in = checker->races_in,
        .unset_local = checker->proofs->may_use_unset,
        .most_cells = SAMPLE_CELLS};
    if (checker->options.last_fuel)
        shadow->fuel = checker->options.last_fuel;
    checker->most_fuel = shadow->fuel;
    if (checker->proofs->may_use_unset)
        shadow->fuel =
            (uint64_t)fmin(fmax(FUEL_GROWTH * per_item, WARY_FUEL), (double)shadow->fuel);
    /* A work-group that waits for one that sits out would never end. */
    while (groups > 2 * wanted && groups >> shadow->probe_shift > wanted / 2 &&
           !(checker->proofs->polls && valid->probe_shift == 0 && groups <= 4096))
        shadow->probe_shift++;
}

/* NULL, with the checker's error, unless it ran to its end. */
static Trial *run(Checker *checker, ShadowOptions *shadow)
{
    /* At -O0 a kernel keeps arrays that the optimiser would drop. */
    if (!limits_check_memory(checker->build->program, checker->session->device, checker->launch,
                             &checker->error))
        return NULL;
    uint64_t bytes = 0;
    for (int round = 0;; round++) {
        g_autoptr(Trial) trial =
            shadow_run(checker->session, checker->build, checker->launch, shadow, &bytes);
        checker->report->shadow_bytes = MAX(checker->report->shadow_bytes, bytes);
        if (!trial->error && trial->outcome->out_of_fuel &&
            !fault_blame_endless_loop(trial, checker->report) &&
            shadow->fuel < checker->most_fuel) {
            shadow->fuel = MIN(shadow->fuel, checker->most_fuel / FUEL_GROWTH + 1) * FUEL_GROWTH;
            round--;
            continue;
        }
        if (trial->error || (trial->outcome->out_of_fuel && !checker->options.last_fuel))
            fail_trial(checker->session, trial, &checker->error);
        else if (shadow_finding(trial, FINDING_NO_SLOT))
            error_set(
                &checker->error, STATUS_UNSUPPORTED, NULL, 0,
                say_for(checker->session->signature, "some work-items never came to their end"));
        else if (shadow_finding(trial, FINDING_LANES_WRAPPED))
            error_set(&checker->error, STATUS_UNSUPPORTED, NULL, 0,
                      "lanes meet more often than the race check can count");
        if (checker->error)
            return NULL;
        /* The optimiser may have dropped an access that reaches further than all others. */
        if (round == MOST_GROWTH_ROUNDS ||
            !trial_grow(checker->session, trial, checker->most_memory, round))
            return g_steal_pointer(&trial);
        launch_free(checker->launch);
        checker->launch = launch_copy(trial->launch);
    }
}

static bool is_benign(RaceClass race)
{
    return race >= RACE_BENIGN_OF_GROUPS;
}

/* Whether a shadow word can have taken two ordered accesses for a race. */
static bool may_be_mistaken(const Trial *trial)
{
    FOR_EACH (access, trial->build->program->facts, shared_accesses)
        if (access->touch & TOUCH_PEEK)
            return true;
    return shadow_finding(trial, FINDING_WRAPPED);
}

static bool may_be_ordered(const Facts *facts)
{
    unsigned releases = 0;
    unsigned acquires = 0;
    FOR_EACH (access, facts, shared_accesses) {
        releases |= access->releases;
        acquires |= access->acquires;
    }
    return (releases & acquires) || facts->has_sub_group_barriers;
}

/* Runs the launch again, with only the guilty buffer watched. */
static void find_witnesses(Checker *checker, const Trial *first, Race *race)
{
    g_autofree bool *only = g_new0(bool, checker->proofs->n_objects);
    only[race->owner] = true;
    ShadowOptions shadow = checker->shadow;
    shadow.races_in = only;
    shadow.unset_local = false;
    shadow.watched_race = race->race + 1;
    shadow.watched_key = race->key;
    g_autoptr(Trial) trial = run(checker, &shadow);
    if (!trial)
        return;
    witness_choose(trial, race);
    if (race->verdict > VERDICT_BENIGN || is_benign(race->race))
        return;
    *race = (Race){race->race, race->owner, race->key, VERDICT_FOUND};
    if (may_be_mistaken(first))
        error_set(&checker->error, STATUS_UNSUPPORTED, NULL, 0,
                  "a second launch did not confirm a conflict on '%s'",
                  program_object_name(first->build->program, race->owner));
}

static Verdict examine_class(Checker *checker, const Trial *trial, size_t owner, RaceClass class)
{
    CheckReport *report = checker->report;
    Race race = {class, owner};
    if (!shadow_race_key(trial, owner, class, &race.key))
        return VERDICT_NONE;
    race.verdict = is_benign(race.race) ? VERDICT_BENIGN : VERDICT_FOUND;
    bool is_listed = !checker->options.verdicts_only && report->n_problems < MOST_RACES;
    if (is_listed || may_be_mistaken(trial) || may_be_ordered(trial->build->program->facts))
        find_witnesses(checker, trial, &race);
    if (checker->error || race.verdict == VERDICT_NONE)
        return VERDICT_NONE;
    report->races = MAX(report->races, race.verdict);
    checker->has_raced[owner] = race.verdict == VERDICT_FOUND;
    if (is_listed)
        check_report_add(report, race_problem(trial, &race));
    return race.verdict;
}

/* A flag that may order the work-groups says nothing about the work-items of one. */
static void examine_object(Checker *checker, const Trial *trial, size_t owner)
{
    Verdict worst = VERDICT_NONE;
    for (RaceClass class = 0; class < N_RACE_CLASSES && !checker->error; class ++) {
        if (worst >= (is_benign(class) ? VERDICT_BENIGN : VERDICT_FOUND))
            return;
        Verdict verdict = examine_class(checker, trial, owner, class);
        worst = MAX(worst, verdict);
    }
}

static bool run_and_examine(Checker *checker)
{
    CheckReport *report = checker->report;
    g_autoptr(Trial) trial = run(checker, &checker->shadow);
    if (!trial)
        return false;
    report->device_ms += trial->device_ms;
    checker->met_unset_local |= shadow_finding(trial, FINDING_UNSET_LOCAL);
    const Facts *facts = trial->build->program->facts;
    for (size_t id = 1; id < facts->n_objects && !checker->error; id++)
        if (checker->races_in[id] && !checker->has_raced[id])
            examine_object(checker, trial, id);
    uint64_t copy = shadow_finding(trial, FINDING_UNAWAITED);
    if (copy && report->races < VERDICT_FOUND) {
        report->races = VERDICT_FOUND;
        check_report_add(report, race_unawaited_copy(trial, &facts->shared_accesses[copy - 1]));
    }
    bool has_local_race = false;
    for (size_t id = 1; id < facts->n_objects; id++)
        has_local_race |= checker->has_raced[id] && facts->objects[id].space == SPACE_LOCAL;
    /* So that the verdict does not depend on the schedule. */
    if (has_local_race && facts->may_use_unset && report->uninitialised == VERDICT_NONE)
        report->uninitialised = VERDICT_NOT_MADE;
    fault_problems_add(checker->session, trial, checker->options.strict_guards, has_local_race,
                       report);
    return !checker->error;
}

/* If the sample read only what it had set, so do all work-groups that make the same accesses. */
static bool must_watch_unset_local(const Checker *checker)
{
    bool varies = false;
    FOR_EACH (object, checker->proofs, objects)
        varies |= object->space == SPACE_LOCAL && object->read && !object->is_same_in_all_groups;
    return checker->proofs->may_use_unset && (varies || checker->met_unset_local);
}

/* The shadow takes at most twice the buffers' memory, if need be in several launches. */
static bool run_whole(Checker *checker)
{
    ShadowOptions *shadow = &checker->shadow;
    const DeviceInfo *device = checker->session->device;
    uint64_t buffers = limits_global_bytes(checker->launch);
    uint64_t room = MIN(MIN(2 * buffers, device->max_buffer_bytes / 2),
                        (device->global_bytes - MIN(buffers, device->global_bytes)) / 2);
    shadow->probe_shift = 0;
    shadow->most_cells = MAX(room / sizeof(uint64_t), SAMPLE_CELLS);
    uint64_t windows = shadow_windows(checker->build->program, checker->launch, shadow);
    shadow->unset_local = must_watch_unset_local(checker);
    for (shadow->window = 0; shadow->window < windows; shadow->window++)
        if (!run_and_examine(checker))
            return false;
    /* Unless one of them stored a variable there that had no value. */
    return shadow->unset_local || !must_watch_unset_local(checker) || run_whole(checker);
}

static bool look(Checker *checker, const Trial *valid)
{
    CheckReport *report = checker->report;
    const Facts *proofs = checker->proofs;
    report->races = report->uninitialised = VERDICT_NONE;
    report->is_whole = true;
    bool looks_everywhere = proofs->may_use_unset || checker->options.strict_guards;
    bool may_race = choose_watched(checker, false);
    if (!may_race && !looks_everywhere)
        return true;
    const Geometry *geometry = &checker->launch->geometry;
    double per_item = outcome_per_item(valid->outcome);
    checker->build = session_checked_build(
        checker->session, instruments_for(checker->options), volume(geometry->local),
        per_item * (double)volume(geometry->global) <= BRIEF_INSTRUCTIONS, &checker->error);
    choose_sample(checker, valid);
    if (!checker->build)
        return false;
    build_expect_instructions(checker->build, per_item);
    /* Without shadows, a sample has nothing to settle. */
    if (checker->options.whole && !may_race && !checker->build->program->facts->takes_slot)
        checker->shadow.probe_shift = 0;
    bool is_sample = checker->shadow.probe_shift ||
                     shadow_windows(checker->build->program, checker->launch, &checker->shadow) > 1;
    if (!run_and_examine(checker))
        return false;
    geometry = &checker->launch->geometry;
    bool tells_items_apart = volume(geometry->global) / volume(geometry->local) <=
                             UINT64_C(1) << (SHADOW_WHO_BITS - shadow_item_bits(geometry));
    bool watches = is_sample && choose_watched(checker, true);
    if (!is_sample || !(watches || looks_everywhere))
        return true;
    report->is_whole = checker->options.whole && (!watches || tells_items_apart);
    return !checker->options.whole || run_whole(checker);
}

static CheckReport *check_afresh(Session *session, const Trial *valid, CheckOptions options)
{
    CheckReport *report = g_new0(CheckReport, 1);
    g_auto(Checker) checker = {
        session, options, report, launch_copy(valid->launch),
        .most_memory = MAX(MEMORY_GROWTH * limits_global_bytes(valid->launch), LEAST_MEMORY)};
    if (prove(&checker) && look(&checker, valid))
        return report;
    /* What was found stands, but that nothing else is there does not. */
    report->races = report->races == VERDICT_FOUND ? VERDICT_FOUND : VERDICT_NOT_MADE;
    report->uninitialised =
        report->uninitialised == VERDICT_FOUND ? VERDICT_FOUND : VERDICT_NOT_MADE;
    report->is_whole = false;
    report->shortfall = g_strdup(checker.error->message);
    report->shortfall_status = status_of(checker.error);
    return report;
}

/* NULL when an argument comes from a file, which may have changed. */
static char *key_of(const Session *session, const Trial *valid, CheckOptions options)
{
    FOR_EACH (binding, valid->launch, bindings)
        if (binding->file)
            return NULL;
    DeviceInfo device = *session->device;
    device.global_bytes = 0;
    g_autofree char *identity = cache_program_identity("/proc/self/exe");
    g_autofree char *build = g_strconcat(session->compiler->key, session->signature->name, NULL);
    g_autofree char *source =
        g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, session->compiler->unit.original);
    /* The search asks before the buffers have their final sizes, which change no verdict. */
    g_autoptr(Launch) launch = launch_copy(valid->launch);
    for (size_t i = 0; i < launch->n_bindings; i++)
        if (launch_may_resize(launch, i))
            launch->bindings[i].extent[0] = launch->bindings[i].capacity = 0;
    g_autoptr(json_t) ingredients =
        json_pack("[sssoob]", identity, build, source, codec_encode(&device_info_codec, &device),
                  codec_encode(&launch_codec, launch), options.verdicts_only);
    return cache_key(ingredients);
}

CheckReport *check_launch(Session *session, const Trial *valid, CheckOptions options)
{
    bool is_cached =
        !options.whole && !options.strict_guards && !session->compiler->unit.is_volatile;
    g_autofree char *key = is_cached ? key_of(session, valid, options) : NULL;
    g_autoptr(json_t) entry = key && !session->job->ignore_cache ? cache_lookup(key) : NULL;
    if (entry)
        return codec_new(&check_report_codec, entry);
    CheckReport *report = check_afresh(session, valid, options);
    entry = key && !report->shortfall ? codec_encode(&check_report_codec, report) : NULL;
    if (entry)
        cache_store(key, entry);
    return report;
}
