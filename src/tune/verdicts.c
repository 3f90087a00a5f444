#include "tune/verdicts.h"

#include "profile/result.h"

static const struct {
    Status status;
    const char *words;
} kinds[] = {{STATUS_DATA_RACE, "a data race"}, {STATUS_UNINITIALISED, "an uninitialised value"}};

CheckReport *verdicts_find(Session *session, const Trial *valid)
{
    if (session->job->unchecked)
        return NULL;
    session->deadline = deadline_in(session->job->time_limit);
    return check_launch(session, valid, (CheckOptions){.whole = true});
}

/* NULL unless one was found. */
static const Problem *first_of_kind(const CheckReport *report, Status kind)
{
    FOR_EACH (problem, report, problems)
        if (problem->kind == kind && problem->verdict == VERDICT_FOUND)
            return problem;
    return NULL;
}

bool verdicts_allow(const CheckReport *configuration, const CheckReport *reference, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const Problem *problem = first_of_kind(configuration, kinds[i].status);
        if (problem && !first_of_kind(reference, kinds[i].status))
            return fail_at(error, problem->kind, problem->parties[0].place.file,
                           problem->parties[0].place.line, "%s%s%s", problem->message,
                           problem->remedy ? "\n" : "", problem->remedy ? problem->remedy : "");
    }
    return true;
}

void verdicts_warn_of_reference(const CheckReport *reference, json_t *result)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const Problem *problem = first_of_kind(reference, kinds[i].status);
        if (problem)
            result_warn(result,
                        "the reference itself has %s, so a configuration with one may win; "
                        "--reference chooses another: %s",
                        kinds[i].words, problem->message);
    }
    if (reference->shortfall)
        result_warn(result, "the reference was not checked for races and uninitialised values: %s",
                    reference->shortfall);
}
