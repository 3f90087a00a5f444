#include "check/fault_problems.h"

#include "check/shadow_run.h"
#include "session/faults.h"

#include <math.h>

static Party party_at(const Trial *trial, const Site *site)
{
    SourceLine place = site->place.file ? site->place : trial->launch->signature->place;
    return (Party){{g_strdup(place.file), place.line}};
}

Problem fault_problem(const Session *session, const Trial *trial, const Fault *fault)
{
    const Program *program = trial->build->program;
    const Site *site = &program->facts->sites[fault->site];
    g_autoptr(GError) error = NULL;
    fail_fault(session, trial, fault, &error);
    Problem problem = {status_of(error), VERDICT_FOUND, .message = g_strdup(error->message)};
    *list_add(&problem, parties) = party_at(trial, site);
    if (fault->object == NO_OBJECT)
        return problem;
    const MemoryObject *object = &program->facts->objects[fault->object];
    bool is_image = object->arg >= 0 && session->signature->args[object->arg].image;
    problem.space = g_strdup(is_image ? "image" : space_name(object->space));
    problem.object = g_strdup(program_object_name(program, fault->object));
    problem.has_index = !is_image && (fault->kind == SITE_READ || fault->kind == SITE_WRITE);
    uint64_t size = object->arg < 0 ? MAX(object->element_size, 1)
                                    : launch_element_size(trial->launch, object->arg);
    problem.index = (int64_t)floor((double)fault->offset / (double)size);
    return problem;
}

/* Such a fault has an origin in place of its object, and a work-item in place of its offset. */
static bool is_from_local_memory(const Facts *facts, const Fault *fault)
{
    return fault->object < facts->n_objects && facts->objects[fault->object].space == SPACE_LOCAL;
}

/* Adds the party that uses the value, and starts the message. */
static GString *name_user(const Trial *trial, const Fault *fault, Problem *problem)
{
    const Geometry *geometry = &trial->launch->geometry;
    Party *party = list_add(problem, parties);
    *party = party_at(trial, &trial->build->program->facts->sites[fault->site]);
    party->has_item = true;
    shadow_global_id(geometry, (UINT64_C(1) << SHADOW_WHO_BITS) - 1 - fault->offset, party->item);

    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s:%d: ", party->place.file, party->place.line);
    item_append(text, trial->launch, party->item);
    return text;
}

static Problem absent_lane_problem(const Trial *trial, const Fault *fault, SourceLine shuffle)
{
    Problem problem = {STATUS_UNINITIALISED, VERDICT_FOUND};
    GString *text = name_user(trial, fault, &problem);
    shuffle = shuffle.file ? shuffle : trial->launch->signature->place;
    g_string_append_printf(
        text, " uses a value that the shuffle at %s:%d took from a lane that had no part in it",
        shuffle.file, shuffle.line);
    problem.message = g_string_free(text, false);
    problem.remedy = g_strdup("Let every lane take part, those without data with a neutral value; "
                              "or ignore what comes from the others.");
    return problem;
}

static Problem unset_problem(const Trial *trial, const Fault *fault)
{
    const Facts *facts = trial->build->program->facts;
    size_t variable = fault->object - facts->n_objects;
    if (variable - facts->n_unset_variables < facts->n_shuffles)
        return absent_lane_problem(trial, fault,
                                   facts->shuffles[variable - facts->n_unset_variables]);
    const char *name = variable < facts->n_unset_variables
                           ? facts->unset_variables[variable]
                           : program_object_name(trial->build->program, fault->object);
    bool is_local = is_from_local_memory(facts, fault);
    Problem problem = {STATUS_UNINITIALISED, VERDICT_FOUND,
                       g_strdup(is_local ? "local" : "private"), g_strdup(name)};
    GString *text = name_user(trial, fault, &problem);
    g_string_append_printf(
        text, " uses a value that comes from '%s' in %s memory, where nothing had been written",
        name, say_for(trial->launch->signature, problem.space));
    problem.message = g_string_free(text, false);
    problem.remedy =
        is_local ? g_strdup_printf(
                       say_for(trial->launch->signature,
                               "Local memory starts with anything: write each element of '%s' that "
                               "is read, also past the end of the data, and then pass a barrier."),
                       name)
                 : g_strdup_printf("Give '%s' a value on every path before it is read.", name);
    return problem;
}

bool fault_blame_endless_loop(const Trial *trial, CheckReport *report)
{
    const Site *sites = trial->build->program->facts->sites;
    const Outcome *outcome = trial->outcome;
    for (size_t i = 1; i < outcome->faults->len; i++) {
        SourceLine loop = sites[outcome_fault(outcome, 0)->site].place;
        const Fault *fault = outcome_fault(outcome, i);
        SourceLine use = sites[fault->site].place;
        if (fault->kind == SITE_UNSET && use.line == loop.line &&
            g_strcmp0(use.file, loop.file) == 0) {
            report->uninitialised = VERDICT_FOUND;
            check_report_add(report, unset_problem(trial, fault));
            return true;
        }
    }
    return false;
}

void fault_problems_add(const Session *session, const Trial *trial, bool all, bool has_local_race,
                        CheckReport *report)
{
    const Facts *facts = trial->build->program->facts;
    /* A write that a guard has skipped leaves its place unset. */
    bool has_skipped = false;
    for (size_t i = 0; i < trial->outcome->faults->len; i++) {
        const Fault *fault = outcome_fault(trial->outcome, i);
        has_skipped |=
            fault->kind == SITE_WRITE && facts->objects[fault->object].space != SPACE_GLOBAL;
        if (fault->kind != SITE_UNSET) {
            if (all)
                check_report_add(report, fault_problem(session, trial, fault));
        } else if (has_skipped || (has_local_race && is_from_local_memory(facts, fault))) {
            report->uninitialised =
                report->uninitialised == VERDICT_FOUND ? VERDICT_FOUND : VERDICT_NOT_MADE;
        } else {
            report->uninitialised = VERDICT_FOUND;
            check_report_add(report, unset_problem(trial, fault));
        }
    }
}
