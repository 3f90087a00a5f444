#include "tune/level.h"

#define MOST_SITES 256

void level_fit(Workshop *workshop, Job *job)
{
    Deadline deadline = deadline_in(job->time_limit);
    const json_t *device =
        runner_choose_device(workshop_runner(workshop, job, &deadline), job, NULL);
    g_autoptr(GError) ignored = NULL;
    g_autoptr(Compiler) compiler =
        device ? compiler_new(workshop->toolchain, job, device, &deadline, &ignored) : NULL;
    json_t *signature = compiler ? compiler_find_kernel(compiler, job->kernel, NULL) : NULL;
    g_autoptr(json_t) facts =
        signature ? compiler_instrument(compiler, signature, compiler_form(job, VARIANT_GENERAL),
                                        false, NULL, NULL)
                  : NULL;
    if (json_array_size(json_object_get(facts, "sites")) > MOST_SITES)
        job->level = 0;
}
