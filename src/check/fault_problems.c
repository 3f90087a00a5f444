#include "check/fault_problems.h"

#include "session/faults.h"

#include <math.h>

Problem fault_problem(const Session *session, const Trial *trial, const Fault *fault)
{
    const Program *program = trial->build->program;
    const Site *site = &program->facts->sites[fault->site];
    g_autoptr(GError) error = NULL;
    fail_fault(session, trial, fault, &error);
    Problem problem = {status_of(error), VERDICT_FOUND, .message = g_strdup(error->message)};
    SourceLine place = site->place.file ? site->place : session->signature->place;
    *list_add(&problem, parties) = (Party){{g_strdup(place.file), place.line}};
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

void fault_problems_add(const Session *session, const Trial *trial, bool all,
                        bool has_local_race G_GNUC_UNUSED, CheckReport *report)
{
    for (size_t i = 0; all && i < trial->outcome->faults->len; i++)
        check_report_add(report, fault_problem(session, trial, outcome_fault(trial->outcome, i)));
}
