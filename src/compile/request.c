#include "compile/request.h"

#include "compile/cache.h"
#include "compile/source.h"

/* A job that owns its lists of files, definitions and include folders, but not their strings. */
typedef Job PartJob;

static void part_job_clear(PartJob *job)
{
    g_ptr_array_unref(job->files);
    g_ptr_array_unref(job->definitions);
    g_ptr_array_unref(job->include_folders);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PartJob, part_job_clear)

/* Either may be NULL. */
static GPtrArray *joined(GPtrArray *first, GPtrArray *second)
{
    GPtrArray *both = g_ptr_array_new();
    if (first)
        g_ptr_array_extend(both, first, NULL, NULL);
    if (second)
        g_ptr_array_extend(both, second, NULL, NULL);
    return both;
}

/* Files that are not linked are one part. The job's own options win: the last -D does, and the
 * first -I. */
static PartJob job_of_part(const Job *job, size_t index)
{
    LinkedFile own = job->linked ? job->linked[index] : (LinkedFile){0};
    PartJob part = *job;
    part.files = joined(job->linked ? NULL : job->files, NULL);
    if (job->linked)
        g_ptr_array_add(part.files, job->files->pdata[index]);
    part.definitions = joined(own.definitions, job->definitions);
    part.include_folders = joined(job->include_folders, own.include_folders);
    return part;
}

GStrv request_include_folders(const Job *job, size_t part)
{
    g_auto(PartJob) own = job_of_part(job, part);
    return command_include_folders(&own);
}

static GStrv definitions_of(const Job *job)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < job->definitions->len; i++)
        g_strv_builder_add(builder, job->definitions->pdata[i]);
    return g_strv_builder_end(builder);
}

static bool add_parts(SourceRequest *request, const Compiler *compiler, const Job *job,
                      Allowance allowance, GError **error)
{
    for (size_t i = 0; i < (job->linked ? job->files->len : 1); i++) {
        g_auto(PartJob) own = job_of_part(job, i);
        SourcePart *part = list_add(request, parts);
        part->definitions = definitions_of(&own);
        part->source = job->linked ? source_of_file(compiler->source, job->files, i)
                                   : g_bytes_ref(compiler->source);
        part->command = command_for_clang(&own, compiler->device, allowance, error);
        if (!part->command)
            return false;
    }
    return true;
}

SourceRequest *request_new(const Compiler *compiler, Dialect dialect, GError **error)
{
    Job job = *compiler->job;
    job.language = dialect.language;
    g_autoptr(SourceRequest) request = g_new0(SourceRequest, 1);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    request->language = job_language(&job);
    request->level = job.level;
    request->with_variables = job.with_variables;
    if (job.linked || (dialect.is_mended && !languages[request->language].has_templates)) {
        if (!add_parts(request, compiler, &job, dialect.allowance, error))
            return NULL;
        /* The parts have expanded them, and a macro can mention its own name. */
        job.definitions = none;
    } else {
        request->source = g_bytes_ref(compiler->source);
    }
    if (dialect.is_mended)
        request->mending = (MendOptions){true, g_strdup(job.kernel), job.is_lenient};
    request->command = command_for_clang(&job, compiler->device, dialect.allowance, error);
    if (!request->command)
        return NULL;
    g_autofree char *identity = cache_program_identity(request->command[0]);
    g_autofree char *environment = command_environment();
    request->clang_identity = g_strconcat(identity, environment, NULL);
    request->definitions = definitions_of(&job);
    request->only_bitcode = job.only_bitcode || !compiler->device;
    return g_steal_pointer(&request);
}
