#include "search/explore.h"

#include "run/limits.h"

#include <math.h>

#define MIN_GAIN 0.001
/* A rule that fits its role is only given up for more coverage, or for a clear gain. */
#define CLEAR_GAIN 0.25
#define MAX_SWEEPS 3
#define LARGE_KERNEL_SITES 100
#define RANDOM_ROUNDS 4
#define RANDOM_STARTS 24
/* Of the budget, for polishing a launch that is already good. */
#define POLISH_SHARE 0.25
/* Of the time limit: for the launches that count, and for those and the search at the real size. */
#define TIME_RESERVE 0.4
#define REFERENCE_RESERVE 0.5

/* What a fault costs: little at first, so that a busy launch gets mended and not just silenced. */
typedef enum { LENIENT = 2, STRICT = 12 } Severity;

typedef struct {
    Bench *bench;
    const Shaper *shaper;
    const Stage *stage;
    Allowances usual;
    double work_before;
    Candidate *best;    /* valid */
    Candidate *starved; /* the first that lacked only fuel or memory */
    Candidate *fatal;   /* crashed, or ran out of time */
} Search;

static bool is_valid(const Candidate *candidate)
{
    return trial_is_valid(candidate->trial);
}

static bool is_perfect(const Candidate *candidate)
{
    return candidate && is_valid(candidate) && candidate->cost == 0 &&
           quality_is_perfect(&candidate->quality);
}

static bool is_good(const Candidate *candidate)
{
    return candidate && candidate->cost == 0 && quality_is_good(&candidate->quality);
}

static bool must_stop(const Search *search)
{
    double budget = search->stage->budget * (is_good(search->best) ? POLISH_SHARE : 1);
    if (search->fatal || is_perfect(search->best) ||
        search->bench->work - search->work_before > budget)
        return true;
    const Deadline *deadline = &search->bench->deadline;
    bool is_late =
        deadline_left_s(deadline) <
        deadline->seconds * (search->stage->reference ? REFERENCE_RESERVE : TIME_RESERVE);
    search->bench->ran_short_of_time |= is_late;
    return is_late;
}

static bool lacks_only_resources(const Trial *trial)
{
    if (trial->error)
        return false;
    for (size_t i = 0; i < trial->outcome->faults->len; i++) {
        const Fault *fault = outcome_fault(trial->outcome, i);
        /* A work-item that runs dry leaves the others alone at the next barrier. */
        bool from_fuel = trial->outcome->out_of_fuel &&
                         (fault->kind == SITE_LOOP || fault->kind == SITE_BARRIER);
        bool from_memory = trial->oversize && fault->offset > 0 && fault->kind <= SITE_WRITE;
        if (!from_fuel && !from_memory)
            return false;
    }
    return true;
}

static void judge(const Search *search, Candidate *candidate)
{
    const Trial *trial = candidate->trial;
    if (!trial->outcome)
        return;
    const Program *program = search->bench->program;
    candidate->quality = quality_of(program, trial->outcome);
    if (trial->outcome->out_of_fuel)
        return;
    double instructions =
        quality_instructions(program, trial->outcome) / (double)trial->outcome->items;
    double bytes =
        (double)limits_global_bytes(trial->launch) / (double)volume(trial->launch->geometry.global);
    candidate->cost = 0.5 * (log2(fmax(instructions / search->stage->reasonable_instructions, 1)) +
                             log2(fmax(bytes / search->stage->reasonable_bytes, 1)));
}

static void try_with(Search *search, Candidate *candidate, Allowances allowances)
{
    Geometry geometry = search->stage->reference
                            ? shaper_reference(search->shaper, candidate->local)
                            : shaper_real(search->shaper, candidate->local);
    candidate->trial =
        trial_run(search->bench, candidate_launch(search->bench, candidate, geometry), allowances);
    judge(search, candidate);
    const Trial *trial = candidate->trial;
    if (trial->error && status_of(trial->error) != STATUS_DEVICE_LIMIT)
        candidate_keep(&search->fatal, candidate);
    else if (!is_valid(candidate) && !search->starved && lacks_only_resources(trial))
        candidate_keep(&search->starved, candidate);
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

static void consider(Search *search, Candidate *candidate)
{
    if (is_valid(candidate) && (!search->best || improves(candidate, search->best, STRICT)))
        candidate_keep(&search->best, candidate);
}

static void try(Search *search, Candidate *candidate)
{
    try_with(search, candidate, search->usual);
    consider(search, candidate);
}

static void vary_input(Search *search, Candidate **current, size_t input, Severity severity)
{
    const Bench *bench = search->bench;
    g_autoptr(Type) owner = NULL;
    const Type *scalar = candidate_scalar(bench, input, &owner);
    g_autoptr(GArray) rules =
        rules_alternatives(bench->program, input, scalar, search->shaper->dims);
    g_autoptr(GArray) seen = g_array_new(false, false, sizeof(Fill));
    Geometry geometry = (*current)->trial->launch->geometry;
    g_array_append_val(seen, (*current)->trial->launch->fills[input]);

    for (size_t i = 0; i < rules->len && !must_stop(search); i++) {
        Fill fill = rule_fill(&g_array_index(rules, Rule, i), scalar, &geometry);
        if (memmem(seen->data, seen->len * sizeof fill, &fill, sizeof fill))
            continue;
        g_array_append_val(seen, fill);
        g_autoptr(Candidate) next = candidate_new(bench, (*current)->rules, (*current)->local);
        next->rules[input] = g_array_index(rules, Rule, i);
        try(search, next);
        if (improves(next, *current, severity))
            candidate_keep(current, next);
    }
}

/* Another local size can mean another build, which for a large kernel takes many seconds. */
static bool is_sound(const Search *search, const Candidate *candidate)
{
    bool is_large = json_array_size(search->bench->program->sites) > LARGE_KERNEL_SITES;
    const Quality *quality = &candidate->quality;
    return is_valid(candidate) && (is_large ? quality->wrote : quality->coverage == 1) &&
           !quality->read_unwritten_local;
}

static void vary_local(Search *search, Candidate **current, Severity severity)
{
    g_autoptr(GArray) sizes = shaper_alternatives(search->shaper);
    for (size_t i = 0; i < sizes->len && !must_stop(search) && !is_sound(search, *current); i++) {
        const uint64_t *local = (const uint64_t *)sizes->data + 3 * i;
        if (memcmp(local, (*current)->local, sizeof(*current)->local) == 0)
            continue;
        g_autoptr(Candidate) next = candidate_new(search->bench, (*current)->rules, local);
        try_with(search, next, search->usual);
        if (structural_promise(next, severity) >
            structural_promise(*current, severity) + MIN_GAIN) {
            candidate_keep(current, next);
            consider(search, next);
        } else if (!search->best) {
            consider(search, next);
        }
    }
}

/* Whether the trouble looks like a group of the wrong size. A loop that retries until its write to
 * local memory shows never ends when the guards skip that write. */
static bool suspects_local_size(const Search *search, const Candidate *candidate)
{
    const Program *program = search->bench->program;
    const Outcome *outcome = candidate->trial->outcome;
    for (size_t i = 0; outcome && i < outcome->faults->len; i++) {
        const Fault *fault = outcome_fault(outcome, i);
        if (json_get_int(json_array_get(program->objects, fault->object), "space") == SPACE_LOCAL &&
            (outcome->out_of_fuel ||
             json_array_size(
                 json_object_get(json_array_get(program->sites, fault->site), "inputs")) == 0))
            return true;
    }
    return !outcome;
}

/* First the inputs that a fault depends on, then whole numbers, then the rest. */
static size_t next_input(const Search *search, const Candidate *current, const bool *done)
{
    const Bench *bench = search->bench;
    const Program *program = bench->program;
    const Outcome *outcome = current->trial->outcome;
    for (size_t i = 0; outcome && i < outcome->faults->len; i++) {
        const json_t *inputs = json_object_get(
            json_array_get(program->sites, outcome_fault(outcome, i)->site), "inputs");
        for (size_t k = 0; k < json_array_size(inputs); k++)
            if (!done[json_at_int(inputs, k)] &&
                candidate_varies_input(bench, json_at_int(inputs, k)))
                return json_at_int(inputs, k);
    }
    for (int reals = 0; reals <= 1; reals++) {
        for (size_t input = 0; input < program->signature->n_inputs; input++) {
            const Input *at = &program->inputs[input];
            bool is_real = at->leaf->scalar->kind == TYPE_FLOAT;
            /* Any number that the kernel reads may be why its output is not finite. */
            bool feeds_output = is_real && current->quality.nonfinite &&
                                !bench->given->inputs[input] && !at->leaf->overlaid &&
                                (program->args[at->arg].read ||
                                 program->signature->args[at->arg].kind == ARG_VALUE);
            if (!done[input] && is_real == reals &&
                (candidate_varies_input(bench, input) || feeds_output))
                return input;
        }
    }
    return SIZE_MAX;
}

static void sweep(Search *search, Candidate **current, Severity severity)
{
    g_autofree bool *done = g_new0(bool, search->bench->program->signature->n_inputs + 1);
    bool local_left = candidate_varies_local(search->bench, search->shaper);
    while (!must_stop(search)) {
        size_t input = next_input(search, *current, done);
        if (local_left && (input == SIZE_MAX || suspects_local_size(search, *current))) {
            vary_local(search, current, severity);
            local_left = false;
        } else if (input != SIZE_MAX) {
            vary_input(search, current, input, severity);
            done[input] = true;
        } else {
            return;
        }
    }
}

static void climb(Search *search, Candidate *start)
{
    g_autoptr(Candidate) current = g_rc_box_acquire(start);
    for (Severity severity = LENIENT;; severity = STRICT) {
        for (int i = 0; i < MAX_SWEEPS; i++) {
            g_autoptr(Candidate) before = g_rc_box_acquire(current);
            sweep(search, &current, severity);
            if (current == before)
                break;
        }
        if (is_valid(current) || severity == STRICT)
            return;
    }
}

static bool wants_restart(const Search *search)
{
    return !must_stop(search) && !is_good(search->best) &&
           candidate_has_choices(search->bench, search->shaper);
}

static void keep_if_more_promising(Search *search, Candidate **leader, Candidate *candidate)
{
    try(search, candidate);
    if (!*leader || promise(candidate, LENIENT) > promise(*leader, LENIENT))
        candidate_keep(leader, candidate);
}

static void restart_from_guesses(Search *search)
{
    g_autoptr(Candidate) leader = NULL;
    for (Guess guess = GUESS_BEST + 1; guess < N_GUESSES && wants_restart(search); guess++) {
        g_autoptr(Candidate) candidate = candidate_guess(search->bench, search->shaper, guess);
        if (search->best)
            memcpy(candidate->local, search->best->local, sizeof candidate->local);
        keep_if_more_promising(search, &leader, candidate);
    }
    if (leader)
        climb(search, leader);
}

/* Changing several rules at once gets past conditions that no single one satisfies. */
static void restart_at_random(Search *search, const Candidate *base, GRand *random)
{
    const Bench *bench = search->bench;
    g_autoptr(Candidate) leader = NULL;
    for (int i = 0; i < RANDOM_STARTS && wants_restart(search); i++) {
        g_autoptr(Candidate) candidate = candidate_new(bench, base->rules, base->local);
        for (size_t input = 0; input < bench->program->signature->n_inputs; input++) {
            if (!candidate_varies_input(bench, input) || g_rand_boolean(random))
                continue;
            g_autoptr(Type) owner = NULL;
            g_autoptr(GArray) rules =
                rules_alternatives(bench->program, input, candidate_scalar(bench, input, &owner),
                                   search->shaper->dims);
            candidate->rules[input] =
                g_array_index(rules, Rule, g_rand_int_range(random, 0, (int)rules->len));
        }
        keep_if_more_promising(search, &leader, candidate);
    }
    if (leader)
        climb(search, leader);
}

static Candidate *feed(Search *search, const Candidate *starved)
{
    Candidate *fed = candidate_new(search->bench, starved->rules, starved->local);
    Allowances allowances = search->stage->generous;
    /* With a launch in hand, a loop gets only a little more time. */
    if (search->best && search->best->quality.wrote)
        allowances.most_fuel = MIN(allowances.most_fuel / 64, search->usual.most_fuel) * 64;
    try_with(search, fed, allowances);
    consider(search, fed);
    return fed;
}

/* Where the rules from the reference size fail, the first guess may still do. */
static void try_first_guess(Search *search, const Candidate *start)
{
    g_autoptr(Candidate) guess = candidate_guess(search->bench, search->shaper, GUESS_BEST);
    bool differs = false;
    for (size_t input = 0; input < search->bench->program->signature->n_inputs; input++)
        differs = differs || !rule_equal(&guess->rules[input], &start->rules[input]);
    if (differs && !search->fatal)
        try(search, guess);
}

/* One slow trial can use the whole budget up. Small numbers cost little, and beat a failure. */
static void try_last_resorts(Search *search)
{
    for (Guess guess = GUESS_SMALL; guess <= GUESS_ROOTS && !search->best && !search->fatal;
         guess++) {
        g_autoptr(Candidate) candidate = candidate_guess(search->bench, search->shaper, guess);
        if (candidate_has_choices(search->bench, search->shaper))
            try(search, candidate);
    }
}

static void search_on(Search *search, Candidate *first)
{
    try_first_guess(search, first);
    climb(search, first);
    restart_from_guesses(search);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < RANDOM_ROUNDS; round++) {
        g_autoptr(Candidate) base =
            g_rc_box_acquire(search->best && round % 2 ? search->best : first);
        restart_at_random(search, base, random);
    }
    if (search->best && !is_good(search->best))
        climb(search, search->best);
    try_last_resorts(search);
}

/* Whether it ran dry in a loop whose end no input decides: other inputs would only do the same. */
static bool needs_fuel_regardless(const Search *search, const Candidate *candidate)
{
    const Outcome *outcome = candidate->trial->outcome;
    if (!outcome || !outcome->out_of_fuel || !search->starved)
        return false;
    const json_t *site =
        json_array_get(search->bench->program->sites, outcome_fault(outcome, 0)->site);
    return json_array_size(json_object_get(site, "inputs")) == 0;
}

Candidate *explore(Bench *bench, const Shaper *shaper, const Stage *stage, const Candidate *start)
{
    Search search = {bench, shaper, stage, stage->usual, .work_before = bench->work};
    g_autoptr(Candidate) first = candidate_new(bench, start->rules, start->local);
    try(&search, first);
    bool first_starved = search.starved == first;
    bool is_fed = needs_fuel_regardless(&search, first);
    if (is_fed) {
        g_autoptr(Candidate) fed = feed(&search, first);
        candidate_keep(&first, fed);
        if (fed->trial->outcome && !fed->trial->outcome->out_of_fuel)
            search.usual.fuel = search.usual.most_fuel =
                MAX(fed->trial->fuel, stage->usual.most_fuel);
    }
    if (!search.best || candidate_score(first) < stage->good_enough ||
        (stage->must_write && !first->quality.wrote))
        search_on(&search, first);

    bool wants_more =
        !search.best || !search.best->quality.wrote || (first_starved && !is_good(search.best));
    if (search.starved && !search.fatal && wants_more && !(is_fed && first_starved)) {
        g_autoptr(Candidate) fed = feed(&search, search.starved);
        if (first_starved)
            candidate_keep(&first, fed);
    }

    g_autoptr(Candidate) best = search.best;
    g_autoptr(Candidate) fatal = search.fatal;
    g_clear_pointer(&search.starved, candidate_unref);
    Candidate *failure = fatal ? fatal : first;
    /* A launch that is valid only because it does nothing would hide the kernel's fault. */
    bool hides_fault = best && !best->quality.wrote && !is_valid(failure) &&
                       (failure->quality.wrote || !failure->trial->outcome ||
                        failure->trial->outcome->out_of_fuel ||
                        failure->quality.coverage > best->quality.coverage);
    return g_rc_box_acquire(best && !hides_fault ? best : failure);
}
