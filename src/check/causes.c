#include "check/causes.h"

#include "check/fault_problems.h"

/* Enough for a loop's condition to show what it rests on. */
#define ENDLESS_FUEL (1 << 14)

static bool touches_line(const Problem *problem, SourceLine line)
{
    FOR_EACH (party, problem, parties)
        if (party->place.line == line.line && g_strcmp0(party->place.file, line.file) == 0)
            return true;
    return false;
}

static bool is_fault(const Problem *problem)
{
    return problem->kind != STATUS_DATA_RACE && problem->kind != STATUS_UNINITIALISED;
}

static bool depends_on(const Trial *trial, const Site *site, const char *object)
{
    const Program *program = trial->build->program;
    FOR_EACH (input, site, inputs)
        if (g_strcmp0(program->signature->args[program->inputs[*input].arg].name, object) == 0)
            return true;
    return false;
}

/* A guess, which only decides the order. */
static bool may_cause(const Problem *problem, const Trial *trial, const Fault *fault)
{
    const Site *site = &trial->build->program->facts->sites[fault->site];
    if (problem->verdict != VERDICT_FOUND || is_fault(problem))
        return false;
    if (problem->kind == STATUS_UNINITIALISED)
        return touches_line(problem, site->place) || fault->object == NO_OBJECT;
    if (fault->kind == SITE_LOOP && touches_line(problem, site->place))
        return true;
    if (g_strcmp0(problem->space, "local") != 0)
        return depends_on(trial, site, problem->object);
    /* What flows through local memory is not known, but it flows down the page. */
    bool is_earlier = !site_is_meeting(fault->kind);
    FOR_EACH (party, problem, parties)
        is_earlier &= party->place.line <= site->place.line;
    return is_earlier &&
           (fault->object == NO_OBJECT ||
            g_strcmp0(program_object_name(trial->build->program, fault->object), problem->object));
}

static const Problem *endless_loop_in(const CheckReport *report)
{
    FOR_EACH (problem, report, problems)
        if (problem->kind == STATUS_TIMEOUT)
            return problem;
    return NULL;
}

/* Once the fuel is gone, all loops are skipped. So only what was seen at the loop itself stands. */
static void take_findings(CheckReport *report, const CheckReport *found)
{
    const Problem *loop = endless_loop_in(found);
    if (loop) {
        report->races = report->uninitialised = VERDICT_NOT_MADE;
        report->is_whole = false;
    }
    FOR_EACH (problem, found, problems) {
        if (loop && (is_fault(problem) || !touches_line(problem, loop->parties[0].place)))
            continue;
        check_report_add(report, problem_copy(problem));
        if (loop && problem->verdict == VERDICT_FOUND)
            *(problem->kind == STATUS_DATA_RACE ? &report->races : &report->uninitialised) =
                VERDICT_FOUND;
    }
}

static void move_cause_first(CheckReport *report, const Trial *faulty)
{
    FOR_EACH (problem, report, problems) {
        if (!may_cause(problem, faulty, outcome_fault(faulty->outcome, 0)))
            continue;
        Problem cause = *problem;
        memmove(report->problems + 1, report->problems,
                (problem - report->problems) * sizeof cause);
        report->problems[0] = cause;
        return;
    }
}

CheckReport *check_faulty_launch(Session *session, const Trial *faulty)
{
    const Outcome *outcome = faulty->outcome;
    bool ends = !outcome->out_of_fuel;
    g_autoptr(CheckReport) found = check_launch(
        session, faulty,
        (CheckOptions){.whole = ends, .strict_guards = true, .last_fuel = ends ? 0 : ENDLESS_FUEL});
    CheckReport *report = g_new(CheckReport, 1);
    *report = (CheckReport){found->races, found->uninitialised, found->is_whole,
                            .device_ms = found->device_ms, .shadow_bytes = found->shadow_bytes};
    for (size_t i = 0; i < (ends ? outcome->faults->len : 1); i++)
        check_report_add(report, fault_problem(session, faulty, outcome_fault(outcome, i)));
    take_findings(report, found);
    move_cause_first(report, faulty);
    return report;
}
