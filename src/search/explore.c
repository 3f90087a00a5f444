#include "search/explore.h"

#include "run/limits.h"

#include <math.h>

#define MIN_GAIN 0.001
/* A rule that fits its role is only given up for more coverage, or for a clear gain. */
#define CLEAR_GAIN 0.25
#define MAX_SWEEPS 3
#define LARGE_KERNEL_SITES 100
#define RANDOM_ROUNDS 4
#define LAST_LOCAL_SIZES 3
#define RANDOM_STARTS 24
/* Of the budget, for polishing a launch that is already good. */
#define POLISH_SHARE 0.25
/* The first guess is the likeliest to be meant, also where it is long. */
#define FIRST_GUESS_FUEL_FACTOR 8
#define MOST_FUEL_FACTOR 16
#define LEAST_POLISH_FACTOR 8
#define LEAST_POLISH_FUEL 256
#define INSTRUCTIONS_PER_FUEL 6
/* Of the time limit: for the launches that count, and for those and the search at the real size. */
#define TIME_RESERVE 0.4
#define REFERENCE_RESERVE 0.5

/* What a fault costs: little at first, so that a busy launch gets mended and not just silenced. */
typedef enum { LENIENT = 2, STRICT = 12 } Severity;

typedef struct {
    Search *search;
    const Geometries *geometries;
    const Stage *stage;
    Allowances usual;
    double work_before;
    Candidate *best;    /* valid */
    Candidate *starved; /* the first that lacked only fuel or memory */
    bool ran_dry;
    Candidate *fatal; /* crashed, or ran out of time */
} Climber;

static bool is_valid(const Candidate *candidate)
{
    return trial_is_valid(candidate->trial);
}

static bool is_perfect(const Candidate *candidate)
{
    return candidate && is_valid(candidate) && candidate->cost == 0 &&
           quality_is_perfect(&candidate->quality);
}

static bool writes(const Candidate *candidate)
{
    return candidate && candidate->quality.wrote;
}

static bool is_good(const Candidate *candidate)
{
    return candidate && candidate->cost == 0 && quality_is_good(&candidate->quality);
}

bool explore_is_late(Search *search, const Stage *stage)
{
    const Deadline *deadline = &search->session->deadline;
    bool is_late = deadline_left_s(deadline) <
                   deadline->seconds * (stage->reference ? REFERENCE_RESERVE : TIME_RESERVE);
    search->ran_short_of_time |= is_late;
    return is_late;
}

static bool must_stop(const Climber *climber)
{
    double budget = climber->stage->budget * (is_good(climber->best) ? POLISH_SHARE : 1);
    if (climber->fatal || is_perfect(climber->best) ||
        climber->search->work - climber->work_before > budget)
        return true;
    return explore_is_late(climber->search, climber->stage);
}

static void judge(const Program *program, const Stage *stage, Candidate *candidate)
{
    const Trial *trial = candidate->trial;
    if (!trial->outcome)
        return;
    candidate->quality = quality_of(program, trial->outcome);
    if (trial->outcome->out_of_fuel)
        return;
    double instructions = outcome_per_item(trial->outcome);
    double bytes =
        (double)limits_global_bytes(trial->launch) / (double)volume(trial->launch->geometry.global);
    candidate->cost = 0.5 * (log2(fmax(instructions / stage->reasonable_instructions, 1)) +
                             log2(fmax(bytes / stage->reasonable_bytes, 1)));
}

static void run(Search *search, const Geometries *geometries, const Stage *stage,
                Candidate *candidate, Allowances allowances)
{
    Geometry geometry = stage->reference ? geometries_reference(geometries, candidate->local)
                                         : geometries_real(geometries, candidate->local);
    candidate->trial = tried_run(search->tried, search->session,
                                 candidate_launch(search, candidate, geometry), allowances);
    search->work += candidate->trial->work;
    judge(search->program, stage, candidate);
}

void explore_try_beside(Search *search, const Geometries *geometries, const Stage *stage,
                        const Candidate *valid, Candidate *candidate)
{
    Allowances allowances = stage->usual;
    allowances.fuel = MAX(allowances.fuel, valid->trial->fuel);
    allowances.memory = MAX(allowances.memory, 2 * limits_global_bytes(valid->trial->launch));
    run(search, geometries, stage, candidate, allowances);
}

static void try_with(Climber *climber, Candidate *candidate, Allowances allowances)
{
    run(climber->search, climber->geometries, climber->stage, candidate, allowances);
    const Trial *trial = candidate->trial;
    climber->ran_dry |= !trial->error && trial->outcome->out_of_fuel;
    if (trial->error && status_of(trial->error) != STATUS_DEVICE_LIMIT)
        candidate_keep(&climber->fatal, candidate);
    else if (!is_valid(candidate) && !climber->starved && trial_lacks_only_resources(trial))
        candidate_keep(&climber->starved, candidate);
    if (is_valid(candidate) && candidate->quality.read_unwritten_local &&
        !climber->search->read_too_early)
        candidate_keep(&climber->search->read_too_early, candidate);
}

static double penalty(const Candidate *candidate, Severity severity)
{
    const Outcome *outcome = candidate->trial->outcome;
    if (candidate->trial->error)
        return 100;
    if (outcome->faults->len == 0)
        return 0;
    return severity * (1 + log2(outcome->faults->len) / 4);
}

static double promise(const Candidate *candidate, Severity severity)
{
    return candidate_score(candidate) - penalty(candidate, severity);
}

static double structural_promise(const Candidate *candidate, Severity severity)
{
    return quality_structure(&candidate->quality) - penalty(candidate, severity);
}

static bool improves(const Candidate *next, const Candidate *current, Severity severity)
{
    bool structural = structural_promise(next, severity) > structural_promise(current, severity);
    return promise(next, severity) >
           promise(current, severity) + (structural ? MIN_GAIN : CLEAR_GAIN);
}

static void consider(Climber *climber, Candidate *candidate)
{
    if (is_valid(candidate) && (!climber->best || improves(candidate, climber->best, STRICT)))
        candidate_keep(&climber->best, candidate);
}

/* With a launch in hand that writes, another gets no more fuel than the budget for polishing would
 * pay for. The first tells what a trip through the hottest block costs. */
static Allowances affordable(const Climber *climber)
{
    Allowances allowances = climber->usual;
    if (!writes(climber->best))
        return allowances;
    const Outcome *outcome = climber->best->trial->outcome;
    double trips = 1;
    for (size_t row = 0; row < climber->search->program->facts->n_rows; row++)
        trips = fmax(trips, (double)outcome->rows[row] / (double)outcome->items);
    double times = climber->stage->budget * POLISH_SHARE / fmax(outcome->instructions, 1);
    double burnt = trips + outcome_per_item(outcome) / INSTRUCTIONS_PER_FUEL;
    double fuel = fmax(burnt * fmax(times, LEAST_POLISH_FACTOR), LEAST_POLISH_FUEL);
    if (fuel < (double)allowances.fuel)
        allowances.fuel = allowances.most_fuel = (uint64_t)fuel;
    return allowances;
}

static void try(Climber *climber, Candidate *candidate)
{
    try_with(climber, candidate, affordable(climber));
    consider(climber, candidate);
}

static void vary_input(Climber *climber, Candidate **current, size_t input, Severity severity)
{
    const Search *search = climber->search;
    g_autoptr(Type) owner = NULL;
    const Type *scalar = candidate_scalar(search, input, &owner);
    g_autoptr(GArray) rules =
        rules_alternatives(search->program, input, scalar, climber->geometries->dims);
    g_autoptr(GArray) seen = g_array_new(false, false, sizeof(Fill));
    Geometry geometry = (*current)->trial->launch->geometry;
    g_array_append_val(seen, (*current)->trial->launch->fills[input]);

    for (size_t i = 0; i < rules->len && !must_stop(climber); i++) {
        Fill fill = rule_fill(&g_array_index(rules, Rule, i), scalar, &geometry);
        if (memmem(seen->data, seen->len * sizeof fill, &fill, sizeof fill))
            continue;
        g_array_append_val(seen, fill);
        g_autoptr(Candidate) next = candidate_new(search, (*current)->rules, (*current)->local);
        next->rules[input] = g_array_index(rules, Rule, i);
        try(climber, next);
        if (improves(next, *current, severity))
            candidate_keep(current, next);
    }
}

/* Another local size can mean another build, which for a large kernel takes many seconds. */
static bool is_sound(const Climber *climber, const Candidate *candidate)
{
    bool is_large = climber->search->program->facts->n_sites > LARGE_KERNEL_SITES;
    const Quality *quality = &candidate->quality;
    return is_valid(candidate) && (is_large ? quality->wrote : quality->coverage == 1) &&
           !quality->read_unwritten_local;
}

static void vary_local(Climber *climber, Candidate **current, Severity severity)
{
    g_autoptr(GArray) sizes = geometries_alternatives(climber->geometries);
    for (size_t i = 0; i < sizes->len && !must_stop(climber) && !is_sound(climber, *current); i++) {
        const uint64_t *local = (const uint64_t *)sizes->data + 3 * i;
        if (memcmp(local, (*current)->local, sizeof(*current)->local) == 0)
            continue;
        g_autoptr(Candidate) next = candidate_new(climber->search, (*current)->rules, local);
        try_with(climber, next, climber->usual);
        if (structural_promise(next, severity) >
            structural_promise(*current, severity) + MIN_GAIN) {
            candidate_keep(current, next);
            consider(climber, next);
        } else if (!climber->best) {
            consider(climber, next);
        }
    }
}

/* The share of an access's reach that its declared array has room for, if nothing but the local ids
 * decides that reach; else 1. */
static double share_that_fits(const Facts *facts, const Fault *fault)
{
    const Site *site = &facts->sites[fault->site];
    const MemoryObject *array = &facts->objects[fault->object];
    bool is_by_local_ids = site->n_inputs == 0 && site->ids && site->ids < IDS_GROUP(0);
    return fault->kind <= SITE_WRITE && is_by_local_ids && fault->object != NO_OBJECT &&
                   !array->sized_by_host && fault->offset > 0
               ? fmin((double)array->size / ((double)fault->offset + 1), 1)
               : 1;
}

/* Whether the trouble looks like a group of the wrong size. A loop that retries until its write to
 * local memory shows never ends when the guards skip that write. */
static bool suspects_local_size(const Climber *climber, const Candidate *candidate)
{
    const Program *program = climber->search->program;
    const Outcome *outcome = candidate->trial->outcome;
    for (size_t i = 0; outcome && i < outcome->faults->len; i++) {
        const Fault *fault = outcome_fault(outcome, i);
        if (share_that_fits(program->facts, fault) < 1)
            return true;
        if ((program->facts->objects[fault->object].space == SPACE_LOCAL ||
             fault->kind == SITE_TRAP) &&
            (outcome->out_of_fuel || program->facts->sites[fault->site].n_inputs == 0))
            return true;
    }
    return !outcome;
}

/* First the inputs that a fault depends on, then whole numbers, then the rest. */
static size_t next_input(const Climber *climber, const Candidate *current, const bool *done)
{
    const Search *search = climber->search;
    const Program *program = search->program;
    const Outcome *outcome = current->trial->outcome;
    for (size_t i = 0; outcome && i < outcome->faults->len; i++) {
        FOR_EACH (input, &program->facts->sites[outcome_fault(outcome, i)->site], inputs)
            if (!done[*input] && candidate_varies_input(search, *input))
                return *input;
    }
    for (int reals = 0; reals <= 1; reals++) {
        for (size_t input = 0; input < program->signature->n_inputs; input++) {
            const Input *at = &program->inputs[input];
            bool is_real = at->leaf->scalar->kind == TYPE_FLOAT;
            /* Any number that the kernel reads may be why its output is not finite. */
            bool feeds_output = is_real && current->quality.nonfinite &&
                                !search->fixed->inputs[input] && !at->leaf->overlaid &&
                                (program->args[at->arg].is_input ||
                                 program->signature->args[at->arg].kind == ARG_VALUE);
            if (!done[input] && is_real == reals &&
                (candidate_varies_input(search, input) || feeds_output))
                return input;
        }
    }
    return SIZE_MAX;
}

static void sweep(Climber *climber, Candidate **current, Severity severity)
{
    g_autofree bool *done = g_new0(bool, climber->search->program->signature->n_inputs + 1);
    bool local_left = candidate_varies_local(climber->search, climber->geometries);
    while (!must_stop(climber)) {
        size_t input = next_input(climber, *current, done);
        if (local_left && (input == SIZE_MAX || suspects_local_size(climber, *current))) {
            vary_local(climber, current, severity);
            local_left = false;
        } else if (input != SIZE_MAX) {
            vary_input(climber, current, input, severity);
            done[input] = true;
        } else {
            return;
        }
    }
}

static void climb(Climber *climber, Candidate *start)
{
    g_autoptr(Candidate) current = g_rc_box_acquire(start);
    for (Severity severity = LENIENT;; severity = STRICT) {
        for (int i = 0; i < MAX_SWEEPS; i++) {
            g_autoptr(Candidate) before = g_rc_box_acquire(current);
            sweep(climber, &current, severity);
            if (current == before)
                break;
        }
        if (is_valid(current) || severity == STRICT)
            return;
    }
}

static bool wants_restart(const Climber *climber)
{
    return !must_stop(climber) && !is_good(climber->best) &&
           candidate_has_choices(climber->search, climber->geometries);
}

static void keep_if_more_promising(Climber *climber, Candidate **leader, Candidate *candidate)
{
    try(climber, candidate);
    if (!*leader || promise(candidate, LENIENT) > promise(*leader, LENIENT))
        candidate_keep(leader, candidate);
}

static void restart_from_guesses(Climber *climber)
{
    g_autoptr(Candidate) leader = NULL;
    for (Guess guess = GUESS_BEST + 1; guess < N_GUESSES && wants_restart(climber); guess++) {
        g_autoptr(Candidate) candidate =
            candidate_guess(climber->search, climber->geometries, guess);
        if (climber->best)
            memcpy(candidate->local, climber->best->local, sizeof candidate->local);
        keep_if_more_promising(climber, &leader, candidate);
    }
    if (leader)
        climb(climber, leader);
}

/* Changing several rules at once gets past conditions that no single one satisfies. */
static void restart_at_random(Climber *climber, const Candidate *base, GRand *random)
{
    const Search *search = climber->search;
    g_autoptr(Candidate) leader = NULL;
    for (int i = 0; i < RANDOM_STARTS && wants_restart(climber); i++) {
        g_autoptr(Candidate) candidate = candidate_new(search, base->rules, base->local);
        for (size_t input = 0; input < search->program->signature->n_inputs; input++) {
            if (!candidate_varies_input(search, input) || g_rand_boolean(random))
                continue;
            g_autoptr(Type) owner = NULL;
            g_autoptr(GArray) rules =
                rules_alternatives(search->program, input, candidate_scalar(search, input, &owner),
                                   climber->geometries->dims);
            candidate->rules[input] =
                g_array_index(rules, Rule, g_rand_int_range(random, 0, (int)rules->len));
        }
        keep_if_more_promising(climber, &leader, candidate);
    }
    if (leader)
        climb(climber, leader);
}

static Candidate *feed(Climber *climber, const Candidate *starved)
{
    Candidate *fed = candidate_new(climber->search, starved->rules, starved->local);
    Allowances allowances = climber->stage->generous;
    /* With a launch in hand, a loop gets only a little more time. */
    if (writes(climber->best))
        allowances.most_fuel = MIN(allowances.most_fuel / 64, climber->usual.most_fuel) * 64;
    try_with(climber, fed, allowances);
    consider(climber, fed);
    return fed;
}

/* Where the rules from the reference size fail, the first guess may still do. */
static void try_first_guess(Climber *climber, const Candidate *start)
{
    g_autoptr(Candidate) guess = candidate_guess(climber->search, climber->geometries, GUESS_BEST);
    if (!candidate_same_rules(climber->search, guess, start) && !climber->fatal)
        try(climber, guess);
}

/* One slow trial can use the whole budget up. Small numbers cost little, and beat a failure. */
static void try_last_resorts(Climber *climber)
{
    for (Guess guess = GUESS_SMALL;
         guess <= GUESS_ROOTS && !writes(climber->best) && !climber->fatal; guess++) {
        g_autoptr(Candidate) candidate =
            candidate_guess(climber->search, climber->geometries, guess);
        if (candidate_has_choices(climber->search, climber->geometries))
            try(climber, candidate);
    }
}

/* So can the builds for other local sizes, before the one is reached that local memory is for. */
static void try_smaller_groups(Climber *climber, const Candidate *first)
{
    if (!candidate_varies_local(climber->search, climber->geometries) || !first->trial->outcome ||
        !suspects_local_size(climber, first))
        return;
    double share = 1;
    for (size_t i = 0; i < first->trial->outcome->faults->len; i++)
        share = fmin(share, share_that_fits(climber->search->program->facts,
                                            outcome_fault(first->trial->outcome, i)));
    g_autoptr(GArray) sizes = geometries_alternatives(climber->geometries);
    for (size_t i = 0, tried = 0;
         i < sizes->len && tried < LAST_LOCAL_SIZES && !climber->best && !climber->fatal &&
         !explore_is_late(climber->search, climber->stage);
         i++) {
        const uint64_t *local = (const uint64_t *)sizes->data + 3 * i;
        if (volume(local) >= volume(first->local) ||
            (double)volume(local) > ceil(share * (double)volume(first->local)))
            continue;
        g_autoptr(Candidate) candidate = candidate_new(climber->search, first->rules, local);
        try(climber, candidate);
        tried++;
    }
}

/* A long trip burns much fuel, so even the smallest useful numbers can have run dry. */
static void restart_with_more_fuel(Climber *climber)
{
    uint64_t factor = MIN(climber->search->program->facts->most_fuel_per_trip, MOST_FUEL_FACTOR);
    if (factor <= 1 || !climber->stage->reference || !climber->ran_dry || writes(climber->best))
        return;
    climber->usual.fuel = climber->usual.most_fuel = factor * climber->usual.most_fuel;
    climber->work_before = climber->search->work;
    restart_from_guesses(climber);
}

static void search_on(Climber *climber, Candidate *first)
{
    try_first_guess(climber, first);
    climb(climber, first);
    restart_from_guesses(climber);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < RANDOM_ROUNDS; round++) {
        g_autoptr(Candidate) base =
            g_rc_box_acquire(climber->best && round % 2 ? climber->best : first);
        restart_at_random(climber, base, random);
    }
    restart_with_more_fuel(climber);
    if (climber->best && !is_good(climber->best))
        climb(climber, climber->best);
    try_smaller_groups(climber, first);
    try_last_resorts(climber);
}

/* Whether it ran dry in a loop whose end no input decides: other inputs would only do the same. */
static bool needs_fuel_regardless(const Climber *climber, const Candidate *candidate)
{
    const Outcome *outcome = candidate->trial->outcome;
    if (!outcome || !outcome->out_of_fuel || !climber->starved)
        return false;
    return climber->search->program->facts->sites[outcome_fault(outcome, 0)->site].n_inputs == 0;
}

Candidate *explore(Search *search, const Geometries *geometries, const Stage *stage,
                   const Candidate *start)
{
    Climber climber = {search, geometries, stage, stage->usual, .work_before = search->work};
    g_autoptr(Candidate) first = candidate_new(search, start->rules, start->local);
    Allowances for_first = stage->usual;
    for_first.most_fuel *= stage->reference ? FIRST_GUESS_FUEL_FACTOR : 1;
    try_with(&climber, first, for_first);
    consider(&climber, first);
    bool first_starved = climber.starved == first;
    bool is_fed = needs_fuel_regardless(&climber, first);
    if (is_fed) {
        g_autoptr(Candidate) fed = feed(&climber, first);
        candidate_keep(&first, fed);
        if (fed->trial->outcome && !fed->trial->outcome->out_of_fuel)
            climber.usual.fuel = climber.usual.most_fuel =
                MAX(fed->trial->fuel, stage->usual.most_fuel);
    }
    if (!climber.best || candidate_score(first) < stage->good_enough ||
        (stage->must_write && !first->quality.wrote))
        search_on(&climber, first);

    bool wants_more = !writes(climber.best) || (first_starved && !is_good(climber.best));
    if (climber.starved && !climber.fatal && wants_more && !(is_fed && first_starved)) {
        g_autoptr(Candidate) fed = feed(&climber, climber.starved);
        if (first_starved)
            candidate_keep(&first, fed);
    }

    g_autoptr(Candidate) best = climber.best;
    g_autoptr(Candidate) fatal = climber.fatal;
    g_clear_pointer(&climber.starved, candidate_unref);
    Candidate *failure = fatal ? fatal : first;
    /* A launch that is valid only because it does nothing would hide the kernel's fault. */
    bool hides_fault = best && !best->quality.wrote && !is_valid(failure) &&
                       (failure->quality.wrote || !failure->trial->outcome ||
                        failure->trial->outcome->out_of_fuel ||
                        failure->quality.coverage > best->quality.coverage);
    return g_rc_box_acquire(best && !hides_fault ? best : failure);
}
