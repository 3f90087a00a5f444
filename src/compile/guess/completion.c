#include "compile/guess/completion.h"

#include "compile/source.h"

/* `given`, which may be NULL, and then what follows the prefix in each option that has it. */
static GPtrArray *with_guessed(GPtrArray *given, const GPtrArray *options, const char *prefix)
{
    GPtrArray *all = g_ptr_array_new_null_terminated(1, NULL, true);
    if (given)
        g_ptr_array_extend(all, given, NULL, NULL);
    for (size_t i = 0; i < options->len; i++)
        if (g_str_has_prefix(options->pdata[i], prefix))
            g_ptr_array_add(all, (char *)options->pdata[i] + strlen(prefix));
    return all;
}

CompletedJob completed_job(const Job *job, const GPtrArray *options)
{
    CompletedJob completed = *job;
    completed.definitions = with_guessed(job->definitions, options, "-D");
    completed.include_folders = with_guessed(job->include_folders, options, "-I");
    completed.preludes = with_guessed(job->preludes, options, GUESSED_PRELUDE);
    completed.declarations = with_guessed(job->declarations, options, GUESSED_DECLARATION);
    completed.omitted_headers = with_guessed(job->omitted_headers, options, GUESSED_OMISSION);
    return completed;
}

void completed_job_clear(CompletedJob *job)
{
    g_ptr_array_unref(job->definitions);
    g_ptr_array_unref(job->include_folders);
    g_ptr_array_unref(job->preludes);
    g_ptr_array_unref(job->declarations);
    g_ptr_array_unref(job->omitted_headers);
}

GBytes *completed_source(GBytes *source, const GPtrArray *options)
{
    g_autoptr(GPtrArray) declarations = with_guessed(NULL, options, GUESSED_DECLARATION);
    g_autoptr(GPtrArray) preludes = with_guessed(NULL, options, GUESSED_PRELUDE);
    g_autoptr(GPtrArray) omitted = with_guessed(NULL, options, GUESSED_OMISSION);
    g_autoptr(GBytes) kept = source_without_headers(omitted, source);
    return source_after(declarations, preludes, kept);
}
