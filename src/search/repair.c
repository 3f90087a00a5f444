#include "search/repair.h"

#include "check/check.h"
#include "search/spacing.h"

#define MOST_CHECKS 48
#define MOST_BENIGN_CHECKS 6
#define REPAIR_BUDGET 3e9
/* A checked launch costs about so many plain ones, up to the size of its sample. */
#define CHECK_SLOWDOWN 16
#define SAMPLE_INSTRUCTIONS 0x1p24
/* In smaller groups, a missing barrier can go unnoticed. */
#define LEAST_GROUP 16
/* Each costs two builds. */
#define MOST_LOCAL_SIZES 3
/* Of the time limit, for the launches that count. */
#define TIME_RESERVE 0.4

typedef struct {
    Search *search;
    const Stage *stage;
    Geometries geometries; /* of `best` */
    Candidate *best;
    Verdict races;
    Verdict uninitialised;
    int checks;
    double work_before;
} Repairer;

static void repairer_clear(Repairer *repairer)
{
    g_clear_pointer(&repairer->best, candidate_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Repairer, repairer_clear)

static bool is_out_of_time(Search *search)
{
    bool is_out = deadline_left_s(&search->session->deadline) <= 0;
    search->ran_short_of_time |= is_out;
    return is_out;
}

static bool must_stop(const Repairer *repairer)
{
    return repairer->checks >= MOST_CHECKS ||
           repairer->search->work - repairer->work_before > REPAIR_BUDGET ||
           is_out_of_time(repairer->search);
}

static CheckReport *check(Search *search, const Candidate *candidate, bool verdicts_only)
{
    search->work +=
        CHECK_SLOWDOWN * MIN(candidate->trial->outcome->instructions, SAMPLE_INSTRUCTIONS);
    CheckReport *report = check_launch(search->session, candidate->trial,
                                       (CheckOptions){.verdicts_only = verdicts_only});
    g_debug("check: races %d", report->races);
    is_out_of_time(search);
    search->missed_check |= report->shortfall && report->shortfall_status != STATUS_UNSUPPORTED;
    return report;
}

/* Keeps the candidate if it does as much as `measure`, and its races are no worse than `worst`. */
static bool take(Repairer *repairer, const Geometries *geometries, Candidate *next,
                 const Candidate *measure, Verdict worst)
{
    if (must_stop(repairer))
        return false;
    explore_try_beside(repairer->search, geometries, repairer->stage, measure, next);
    if (!candidate_does_as_much(repairer->search, next, measure))
        return false;
    repairer->checks++;
    g_autoptr(CheckReport) report = check(repairer->search, next, true);
    /* A race in local memory leaves the other verdict open. */
    bool reads_unset =
        report->uninitialised == VERDICT_FOUND && repairer->uninitialised == VERDICT_NONE;
    if (report->shortfall || report->races > worst || reads_unset)
        return false;
    candidate_keep(&repairer->best, next);
    repairer->geometries = *geometries;
    repairer->races = report->races;
    return true;
}

static bool take_rule(Repairer *repairer, const Candidate *racing, size_t input, const Rule *rule)
{
    g_autoptr(Candidate) next =
        candidate_new(repairer->search, repairer->best->rules, repairer->best->local);
    next->rules[input] = *rule;
    return take(repairer, &repairer->geometries, next, racing, repairer->races);
}

/* By bisection, to the lowest rung that does as well. */
static void narrow(Repairer *repairer, const Candidate *racing, size_t input)
{
    g_autoptr(GArray) ladder = spacing_ladder(repairer->search, input, &racing->rules[input],
                                              &racing->trial->launch->geometry);
    size_t low = 0;
    size_t high = 0;
    for (size_t i = 0; i < ladder->len; i++)
        if (rule_equal(&g_array_index(ladder, Rule, i), &repairer->best->rules[input]))
            high = i;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (take_rule(repairer, racing, input, &g_array_index(ladder, Rule, middle)))
            high = middle;
        else
            low = middle + 1;
    }
}

/* Undoes each change that is not needed, and makes the others as small as they can be. */
static void trim(Repairer *repairer, const Candidate *racing)
{
    size_t n_inputs = repairer->search->program->signature->n_inputs;
    for (size_t input = 0; input < n_inputs; input++) {
        g_autoptr(Candidate) next =
            candidate_new(repairer->search, repairer->best->rules, repairer->best->local);
        next->rules[input] = racing->rules[input];
        if (!candidate_same_rules(repairer->search, next, repairer->best) &&
            !candidate_same_rules(repairer->search, next, racing))
            take(repairer, &repairer->geometries, next, racing, repairer->races);
    }
    /* A slice can be narrowed only after its rows, in whatever order the two are declared. */
    for (unsigned dimensions = 1; dimensions <= 8; dimensions *= 2) {
        for (size_t input = 0; input < n_inputs; input++) {
            unsigned own = IDS_DIMENSIONS(repairer->search->program->inputs[input].stride_ids) | 8;
            if ((own & -own) == dimensions)
                narrow(repairer, racing, input);
        }
    }
}

/* Rows that overlap are as wrong when they are all given the same value, so a benign race counts.
 */
static void space_out(Repairer *repairer)
{
    g_autoptr(Candidate) racing = g_rc_box_acquire(repairer->best);
    g_autoptr(GPtrArray) proposals = spacing_proposals(repairer->search, racing);
    /* Most benign races are meant. The last of the checks are for trimming. */
    int most_checks = repairer->races == VERDICT_FOUND ? MOST_CHECKS * 2 / 3 : MOST_BENIGN_CHECKS;
    for (size_t i = 0; i < proposals->len && repairer->checks < most_checks; i++) {
        Verdict worst = repairer->races == VERDICT_FOUND ? VERDICT_POSSIBLE : VERDICT_NONE;
        if (take(repairer, &repairer->geometries, proposals->pdata[i], racing, worst))
            most_checks =
                repairer->checks + (repairer->races == VERDICT_BENIGN ? MOST_BENIGN_CHECKS : 0);
    }
    if (repairer->best != racing)
        trim(repairer, racing);
}

/* Work-items that the kernel cannot tell apart all do the same. */
static void drop_unused_ids(Repairer *repairer)
{
    Search *search = repairer->search;
    g_autoptr(Candidate) racing = g_rc_box_acquire(repairer->best);
    Geometries narrower = repairer->geometries;
    if (!geometries_drop_unused_ids(&narrower, racing->local))
        return;
    g_autoptr(Candidate) next = candidate_new(search, racing->rules, narrower.local);
    /* Counts must not shrink with the launch, if it is the loops that go through the data. */
    bool shrinks =
        volume(geometries_real(&narrower, narrower.local).global) == volume(narrower.local);
    for (size_t input = 0; shrinks && input < search->program->signature->n_inputs; input++) {
        Rule *rule = &next->rules[input];
        *rule = (Rule){rule->kind, BASE_ONE, rule_quantity(rule, &racing->trial->launch->geometry),
                       .low = rule->low};
    }
    take(repairer, &narrower, next, racing, VERDICT_FOUND);
}

static void change_local_size(Repairer *repairer)
{
    unsigned local_ids = IDS_GROUP(0) - 1;
    if (!candidate_varies_local(repairer->search, &repairer->geometries) ||
        !(repairer->search->program->facts->address_ids & local_ids))
        return;
    g_autoptr(Candidate) racing = g_rc_box_acquire(repairer->best);
    g_autoptr(GArray) sizes =
        geometries_against_races(&repairer->geometries, racing->local, LEAST_GROUP);
    for (size_t i = 0; i < MIN(sizes->len, MOST_LOCAL_SIZES); i++) {
        g_autoptr(Candidate) next =
            candidate_new(repairer->search, racing->rules, (const uint64_t *)sizes->data + 3 * i);
        if (take(repairer, &repairer->geometries, next, racing, VERDICT_POSSIBLE))
            return;
    }
}

/* Whether its races have become any better. */
static bool repair(Repairer *repairer)
{
    Verdict first = repairer->races;
    if (first == VERDICT_FOUND)
        drop_unused_ids(repairer);
    if (repairer->races == VERDICT_FOUND || first == VERDICT_BENIGN)
        space_out(repairer);
    if (repairer->races == VERDICT_FOUND)
        change_local_size(repairer);
    return repairer->races < first;
}

static Repairer repairer_for(Search *search, const Geometries *geometries, const Choice *choice,
                             const CheckReport *report)
{
    return (Repairer){search,
                      choice->stage,
                      *geometries,
                      g_rc_box_acquire(choice->candidate),
                      report->races,
                      report->uninitialised,
                      .work_before = search->work};
}

/* At the real size, only what the reference size cannot show is sought. */
static bool repair_at_either_size(Repairer *real, Choice *reference)
{
    Search *search = real->search;
    if (!reference->candidate || !candidate_same_rules(search, reference->candidate, real->best) ||
        memcmp(reference->candidate->local, real->best->local, sizeof real->best->local) != 0)
        return repair(real);
    g_autoptr(CheckReport) report = check(search, reference->candidate, true);
    if (report->races != real->races)
        return repair(real);
    g_auto(Repairer) small = repairer_for(search, &real->geometries, reference, report);
    if (!repair(&small))
        return false;
    candidate_keep(&reference->candidate, small.best);
    g_autoptr(Candidate) racing = g_rc_box_acquire(real->best);
    g_autoptr(Candidate) scaled = candidate_new(search, small.best->rules, small.best->local);
    real->work_before = search->work;
    return take(real, &small.geometries, scaled, racing, real->races - 1) || repair(real);
}

static char *geometry_text(const Launch *launch)
{
    return geometry_options(&launch->geometry, signature_language(launch->signature));
}

static bool is_read(const Program *program, const char *name)
{
    for (size_t id = 1; id < program->facts->n_objects; id++)
        if (program->facts->objects[id].read &&
            g_strcmp0(program_object_name(program, id), name) == 0)
            return true;
    return false;
}

static void doubt_geometry(const Candidate *first, const Candidate *taken, const Problem *race,
                           Doubts *doubts)
{
    g_autofree char *before = geometry_text(first->trial->launch);
    g_autofree char *after = geometry_text(taken->trial->launch);
    if (!g_str_equal(before, after))
        doubts_add(
            doubts, race->parties[0].place,
            say_for(first->trial->launch->signature,
                    "work-items race on '%s' with the first choice, %s, so the search took %s"),
            race->object, before, after);
}

/* The launch is free of races, but the kernel may be meant for one like the first. */
static void doubt_repair(const Search *search, const Candidate *first, const Candidate *repaired,
                         const Problem *race, Doubts *doubts)
{
    const Program *program = search->program;
    doubt_geometry(first, repaired, race, doubts);
    for (size_t input = 0; is_read(program, race->object) && input < program->signature->n_inputs;
         input++) {
        bool picks_element =
            !rules_is_one_number(program, input) || (program->inputs[input].roles & ROLE_DIVISOR);
        if (!picks_element || rule_equal(&first->rules[input], &repaired->rules[input]))
            continue;
        g_autofree char *name = program_input_name(program, input);
        doubts_add(
            doubts, race->parties[0].place,
            say_for(
                first->trial->launch->signature,
                "work-items race on '%s' with the first choice for '%s', so the search took one "
                "that gives no two of them the same element"),
            race->object, name);
    }
}

static const Problem *first_race(const CheckReport *report)
{
    FOR_EACH (problem, report, problems)
        if (problem->kind == STATUS_DATA_RACE && problem->verdict == VERDICT_FOUND &&
            problem->object)
            return problem;
    return NULL;
}

/* The search shuns reads of unwritten local memory. Where a race causes them, it may have got away
 * from them by a tiny group or by doing less, and then the launch that races is the better one. */
static void undo_dodge(Search *search, const Geometries *geometries, Choice *reference,
                       Choice *real, Doubts *doubts)
{
    const Candidate *early = search->read_too_early;
    if (!early || real->candidate->quality.read_unwritten_local)
        return;
    g_autoptr(Candidate) dodged = candidate_new(search, early->rules, early->local);
    explore_try_beside(search, geometries, real->stage, real->candidate, dodged);
    if (!trial_is_valid(dodged->trial) || !dodged->quality.wrote)
        return;
    bool is_tiny = volume(real->candidate->local) < MIN(LEAST_GROUP, volume(dodged->local));
    bool does_less = is_tiny || !candidate_does_as_much(search, real->candidate, dodged);
    if (!does_less && memcmp(dodged->local, real->candidate->local, sizeof dodged->local) == 0)
        return;
    g_autoptr(CheckReport) report = check(search, dodged, false);
    const Problem *race = first_race(report);
    if (!race || g_strcmp0(race->space, "local") != 0)
        return;
    if (does_less) {
        candidate_keep(&real->candidate, dodged);
        g_clear_pointer(&reference->candidate, candidate_unref);
        doubts_clear(doubts);
    } else {
        doubt_geometry(dodged, real->candidate, race, doubts);
    }
}

static void check_and_repair(Search *search, const Geometries *geometries, Choice *reference,
                             Choice *real, Doubts *doubts)
{
    undo_dodge(search, geometries, reference, real, doubts);
    /* With its problems, so that profiling finds this report in the cache. */
    g_autoptr(CheckReport) report = check(search, real->candidate, false);
    const Problem *race = first_race(report);
    if (!race && report->races != VERDICT_BENIGN)
        return;
    g_auto(Repairer) repairer = repairer_for(search, geometries, real, report);
    bool is_repaired = repair_at_either_size(&repairer, reference);
    if (race && is_repaired)
        doubt_repair(search, real->candidate, repairer.best, race, doubts);
    else if (race && candidate_has_choices(search, geometries))
        doubts_add(
            doubts, race->parties[0].place,
            "the search found no launch without a race on '%s'; that is the kernel's bug, or "
            "it needs arguments that the search cannot make",
            race->object);
    doubts->avoided_race = race && is_repaired;
    if (is_repaired)
        candidate_keep(&real->candidate, repairer.best);
}

void repair_races(Search *search, const Geometries *geometries, Choice *reference, Choice *real,
                  Doubts *doubts)
{
    Geometries narrower = *geometries;
    if (!candidate_has_choices(search, geometries) &&
        !geometries_drop_unused_ids(&narrower, real->candidate->local))
        return;
    /* One slow build of the checked kernel must not take the time of the launches that count. */
    Deadline *deadline = &search->session->deadline;
    Deadline whole = *deadline;
    if (deadline->at != NO_DEADLINE)
        deadline->at -= (int64_t)(TIME_RESERVE * deadline->seconds * G_USEC_PER_SEC);
    if (!is_out_of_time(search))
        check_and_repair(search, geometries, reference, real, doubts);
    *deadline = whole;
}
