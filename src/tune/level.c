#include "tune/level.h"

#define MOST_SITES 256

static bool prepare(Helpers *helpers, const Job *job, Session *session, GError **error)
{
    if (!session_open(helpers, job, session, error) || !session_compile(session, error))
        return false;
    Signature *signature = compiler_find_kernel(session->compiler, job->kernel, error);
    return signature && session_choose_kernel(session, signature, error);
}

bool level_prepare(Helpers *helpers, Job *job, Session *session, GError **error)
{
    if (!prepare(helpers, job, session, error))
        return false;
    if (job->level == 0 || session->program->facts->n_sites <= MOST_SITES)
        return true;
    job->level = 0;
    session_clear(session);
    return prepare(helpers, job, session, error);
}
