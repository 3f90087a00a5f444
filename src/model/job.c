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

unsigned job_dims(const Job *job)
{
    return job->grid_dims && job->local_dims ? MAX(job->grid_dims, job->local_dims)
                                             : job->geometry.dims;
}

static bool check_grid(const Job *job, GError **error)
{
    if (job->items || job->geometry.dims)
        return fail(error, STATUS_USAGE, "--grid and %s both give the size of the launch; use one",
                    job->items ? "-n" : "-g");
    if (job->local_dims && job->offset_dims > job_dims(job))
        return fail(error, STATUS_USAGE, "--offset has %u dimensions, and the launch only %u",
                    job->offset_dims, job_dims(job));
    return !job->local_dims || volume(job->grid) <= MAX_ITEMS / volume(job->geometry.local) ||
           fail(error, STATUS_USAGE, "--grid times --block is past the limit of 2^40");
}

bool job_check_sizes(const Job *job, GError **error)
{
    const Geometry *geometry = &job->geometry;
    if (job->grid_dims)
        return check_grid(job, error);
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

bool job_check_language(const Job *job, GError **error)
{
    if (job->linked && (job->preludes->len || job->declarations->len))
        return fail(error, STATUS_INPUT_ERROR, "%s does not go with files that were linked",
                    job->preludes->len ? "--prelude" : "--declare");
    const Language *language = &languages[job_language(job)];
    const uint64_t *offset = job->geometry.offset;
    if (!language->has_offsets && (offset[0] || offset[1] || offset[2]))
        return fail(error, STATUS_INPUT_ERROR,
                    "a launch in %s has no offset, so its indices start at 0; leave --offset out",
                    language->title);
    if (!language->has_cl_options && (job->language_given || job->cl_options->len))
        return fail(error, STATUS_INPUT_ERROR, "%s does not apply to a source in %s; leave it out",
                    job->language_given ? "-cl-std" : (char *)job->cl_options->pdata[0],
                    language->title);
    return language->launches_grids || !job->shared_given ||
           fail(error, STATUS_INPUT_ERROR,
                "--shared does not apply to a source in %s; give each local pointer its elements "
                "with --size",
                language->title);
}
