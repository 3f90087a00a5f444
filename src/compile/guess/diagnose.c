#include "compile/guess/diagnose.h"

#include "compile/attempts.h"
#include "compile/guess/text.h"
#include "compile/request.h"

#define MOST_PARSES 120
#define MOST_COMPILATIONS 16

static bool is_only_parsed(const Job *job)
{
    return job_language(job) == LANGUAGE_OPENCL;
}

unsigned diagnose_most_trials(const Job *job)
{
    return is_only_parsed(job) ? MOST_PARSES : MOST_COMPILATIONS;
}

/* In the widest dialect, so that no built-in of a newer language is taken for a macro. */
static bool parse(const Compiler *compiler, Diagnostics *errors)
{
    const char *own = compiler->job->language;
    Dialect dialect = {g_str_has_prefix(own, "CL1.") ? "CL3.0" : own, ALLOW_ALL};
    g_autoptr(SourceRequest) request = request_new(compiler, dialect, NULL);
    return request && toolchain_ask(compiler->toolchain, &diagnose_operation, request, errors,
                                    compiler->deadline, NULL);
}

static void add_errors(Diagnostics *errors, const char *message)
{
    g_autoptr(GPtrArray) lines = text_matches(message, "^(.+?):(\\d+):(?:(\\d+):)? error: (.*)");
    for (size_t i = 0; i < lines->len; i++) {
        GStrv groups = ((Match *)lines->pdata[i])->groups;
        *list_add(errors, errors) = (Diagnostic){g_strdup(groups[4]), g_strdup(groups[1]),
                                                 (int)g_ascii_strtoll(groups[2], NULL, 10),
                                                 (int)g_ascii_strtoll(groups[3], NULL, 10)};
    }
    /* The front end of CUDA takes a missing header for empty, and only names it in a hint. */
    g_autoptr(GPtrArray) headers =
        text_matches(message, "(?:^These headers were not found.*?: |\\G(?!\\A), )('[^']+')");
    for (size_t i = 0; i < headers->len; i++)
        *list_add(errors, errors) = (Diagnostic){
            g_strconcat(((Match *)headers->pdata[i])->groups[1], " file not found", NULL)};
}

/* A CUDA file also has the host's code, whose errors do not matter. Only compiling it tells which
 * errors cost a kernel. */
static bool compile(const Compiler *compiler, Diagnostics *errors)
{
    Compiler trial = {compiler->toolchain, compiler->job, compiler->device, compiler->deadline,
                      compiler->source};
    g_autoptr(GError) failure = NULL;
    g_autoptr(SourceRequest) request =
        request_new(&trial, (Dialect){trial.job->language, ALLOW_DEVICE}, &failure);
    if (request && !attempts_compile(&trial, request, &failure))
        add_errors(errors, failure->message);
    FOR_EACH (kernel, &trial.unit, kernels)
        if (kernel->refusal.status == STATUS_COMPILE_ERROR)
            add_errors(errors, kernel->refusal.message);
    errors->has_kernels = trial.unit.n_kernels > 0;
    unit_clear(&trial.unit);
    return !failure || errors->n_errors;
}

bool diagnose(const Compiler *compiler, Diagnostics *errors)
{
    return is_only_parsed(compiler->job) ? parse(compiler, errors) : compile(compiler, errors);
}
