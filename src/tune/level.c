#include "tune/level.h"

#define MOST_SITES 256

static bool prepare(Workshop *workshop, const Job *job, Bench *bench, GError **error)
{
    if (!workshop_open(workshop, job, bench, error) || !workshop_compile(workshop, bench, error))
        return false;
    json_t *signature = compiler_find_kernel(bench->compiler, job->kernel, error);
    return signature && bench_instrument(bench, signature, error);
}

bool level_prepare(Workshop *workshop, Job *job, Bench *bench, GError **error)
{
    if (!prepare(workshop, job, bench, error))
        return false;
    if (job->level == 0 || json_array_size(bench->program->sites) <= MOST_SITES)
        return true;
    job->level = 0;
    bench_clear(bench);
    return prepare(workshop, job, bench, error);
}
