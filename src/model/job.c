#include "model/job.h"

#include "base/status.h"

LanguageId job_language(const Job *job)
{
    return job->source_language            ? (LanguageId)(job->source_language - languages)
           : job->files && job->files->len ? language_of_file(job->files->pdata[0])
                                           : LANGUAGE_OPENCL;
}

unsigned size_parse(const char *text, uint64_t size[3])
{
    g_auto(GStrv) parts = g_strsplit_set(text, ",xX", -1);
    unsigned dims = g_strv_length(parts);
    size[0] = size[1] = size[2] = 1;
    for (unsigned d = 0; d < dims; d++)
        if (d >= 3 || !g_ascii_string_to_unsigned(g_strstrip(parts[d]), 10, 1,
                                                  MAX_ITEMS / volume(size), &size[d], NULL))
            return 0;
    return dims;
}

bool job_check_sizes(const Job *job, GError **error)
{
    const Geometry *geometry = &job->geometry;
    if (job->items && geometry->dims)
        return fail(error, STATUS_USAGE, "-n and -g both give the size of the launch; use one");
    if (geometry->dims && job->offset_dims > geometry->dims)
        return fail(error, STATUS_USAGE, "--offset has %u dimensions, and -g only %u",
                    job->offset_dims, geometry->dims);
    if (!geometry->dims || !job->local_dims)
        return true;
    g_autofree char *global = size_text(geometry->global, geometry->dims);
    g_autofree char *local = size_text(geometry->local, job->local_dims);
    if (job->local_dims > geometry->dims)
        return fail(error, STATUS_USAGE, "-l %s has more dimensions than -g %s", local, global);
    for (unsigned d = 0; d < geometry->dims; d++)
        if (!job->pad && geometry->global[d] % geometry->local[d] != 0)
            return fail(error, STATUS_USAGE,
                        "-l %s does not divide -g %s; change one, or round -g up with --pad", local,
                        global);
    return true;
}
