#include "profile/findings.h"

#include "compile/listing.h"
#include "profile/result.h"

static char *text_at(const Compiler *compiler, Listing *listing, SourceLine place)
{
    if (!place.file || place.line < 1)
        return NULL;
    listing_add(listing, compiler, place.file);
    FOR_EACH (listed, listing, files)
        if (g_str_equal(listed->file, place.file) &&
            (unsigned)place.line <= g_strv_length(listed->lines))
            return g_strdup(listed->lines[place.line - 1]);
    return NULL;
}

void findings_describe(json_t *result, const Session *session, CheckReport *report, unsigned dims)
{
    g_auto(Listing) listing = {0};
    FOR_EACH (problem, report, problems)
        FOR_EACH (party, problem, parties)
            party->text = text_at(session->compiler, &listing, party->place);
    check_report_describe(report, dims, result);
}

static const char *headline_of(const Problem *problem)
{
    return problem->kind == STATUS_DATA_RACE         ? "a data race"
           : g_strcmp0(problem->space, "local") == 0 ? UNWRITTEN_LOCAL_WARNING
                                                     : "an uninitialised value";
}

void findings_warn(json_t *result, const Signature *signature, const CheckReport *report)
{
    const Problem *worst = check_report_failure(report, false);
    if (worst)
        result_warn(result, "%s: %s.\nThe figures may mislead; oclude check says more.",
                    say_for(signature, headline_of(worst)), worst->message);
    if (report->shortfall)
        result_warn(result, "the launch was not %schecked for races and uninitialised values: %s",
                    worst ? "fully " : "", report->shortfall);
}

bool findings_blame_local_memory(const CheckReport *report)
{
    FOR_EACH (problem, report, problems)
        if (problem->verdict == VERDICT_FOUND && g_strcmp0(problem->space, "local") == 0)
            return true;
    return false;
}
