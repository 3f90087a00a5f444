/* `oclude compare`: makes a job of each version. */
#include "cli/compare.h"

#include "base/files.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/replay.h"
#include "compare/verdict.h"
#include "warp/explain.h"

OwnOptions compare_own_options(const Options *first, const Options *second)
{
    /* The first job may be that of a recording by now. */
    g_auto(Options) given;
    options_parse(&given, first->argc, first->argv, NULL);
    const Job *a = &given.job;
    const Job *b = &second->job;
    size_t bytes = sizeof a->grid;
    return (OwnOptions){a->values->len,
                        a->sizes->len,
                        a->items != b->items || memcmp(a->grid, b->grid, bytes) != 0 ||
                            memcmp(a->geometry.global, b->geometry.global, bytes) != 0,
                        memcmp(a->geometry.local, b->geometry.local, bytes) != 0,
                        a->seed != b->seed,
                        b->offset_dims > 0};
}

/* A stored result has settled the launch, so all options for one are the second version's own. */
static OwnOptions own_beside_stored(const Job *job)
{
    return (OwnOptions){.has_global = job->items || job->grid_dims || job->geometry.dims,
                        .has_local = job->local_dims,
                        .has_seed = job->seed,
                        .has_offset = job->offset_dims};
}

/* Not at a comma among template arguments or parameters. */
static GStrv split_kernels(const char *names)
{
    int depth = 0;
    for (const char *at = names; at && *at; at++) {
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
        g_autofree char *first = *at == ',' && depth == 0 ? g_strndup(names, at - names) : NULL;
        if (first)
            return g_strdupv((char *[]){first, (char *)at + 1 + strspn(at + 1, " "), NULL});
    }
    return names ? g_strdupv((char *[]){(char *)names, (char *)names, NULL}) : g_new0(char *, 3);
}

/* It borrows from the options that it was made of. */
typedef struct {
    Options options;
    GPtrArray *files;
    Replayed *replayed;
} Version;

static void version_clear(Version *version)
{
    g_clear_pointer(&version->replayed, replayed_free);
    g_clear_pointer(&version->files, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Version, version_clear)

static const Job *version_job(Version *version, const char *file, const char *kernel,
                              GError **error)
{
    Job *job = &version->options.job;
    job->files = version->files = g_ptr_array_new_null_terminated(1, NULL, true);
    g_ptr_array_add(job->files, (char *)file);
    job->kernel = kernel;
    if (!recording_is_at(file))
        return job;
    version->replayed = replayed_from_options(&version->options, error);
    return version->replayed ? &version->replayed->job : NULL;
}

static GStrv words_of_second(const Options *options, GError **error)
{
    GStrv words = NULL;
    if (!options->compare)
        return g_new0(char *, 1);
    if (!g_shell_parse_argv(options->compare, NULL, &words, NULL))
        error_set(error, STATUS_USAGE, NULL, 0, "--b takes options as a shell would split them");
    return words;
}

static bool run(const Options *options, CompareOptions *request, json_t *result, GError **error)
{
    g_autoptr(Gpu) gpu = gpu_load(options->model, error);
    if (!gpu)
        return false;
    g_auto(GStrv) outputs = options->outputs ? g_strsplit(options->outputs, ",", -1) : NULL;
    ExtraStage stage = explain_totals_stage(gpu);
    request->stage = &stage;
    request->skips_outputs = g_strcmp0(options->outputs, "none") == 0;
    request->outputs = outputs;
    request->times_pairs = request->second->times;
    Observer observer = command_observer(options);
    g_auto(Compared) compared = compare_run(request, &observer);
    request->stage = NULL;
    if (!verdict_describe(&compared, options->limits, result, error))
        return false;
    return !outputs || !compared.not_compared ||
           fail(error, STATUS_INPUT_ERROR, "--outputs %s cannot be compared: %s", options->outputs,
                compared.not_compared);
}

static bool compare(const Options *options, json_t *result, GError **error)
{
    const GPtrArray *files = options->job.files;
    const char *first_file = files->pdata[0];
    const char *second_file = files->pdata[files->len - 1];
    g_auto(GStrv) kernels = split_kernels(options->job.kernel);
    g_auto(GStrv) words = words_of_second(options, error);
    g_auto(Options) own = {0};
    if (!words || !options_parse_compared(&own, options, words, error))
        return false;
    if (own.job.files->len != files->len || own.job.files->pdata[0] != first_file)
        return fail(error, STATUS_USAGE, "--b takes options, and no file");
    g_auto(Version) first = {*options};
    g_auto(Version) second = {own};
    g_autoptr(json_t) stored =
        file_has_extension(first_file, ".json") ? baseline_load(first_file, error) : NULL;
    if (*error)
        return false;
    CompareOptions request = {.stored = stored,
                              .own = stored ? own_beside_stored(&own.job)
                                            : compare_own_options(options, &own)};
    if (!stored && !(request.first = version_job(&first, first_file, kernels[0], error)))
        return false;
    const char *kernel = own.job.kernel != options->job.kernel ? own.job.kernel
                         : kernels[1] || !stored               ? kernels[1]
                                                               : result_kernel(stored);
    if (first.replayed && !recording_is_at(second_file)) {
        second.options.replay.source = second_file;
        second_file = first_file;
    }
    if (json_object_get(stored, "replay") && !recording_is_at(second_file))
        return fail(error, STATUS_INPUT_ERROR,
                    "%s is of a recorded launch, whose data it lacks; name the recording as B, "
                    "and an edited kernel with --b '--source FILE'",
                    first_file);
    request.second = version_job(&second, second_file, kernel, error);
    return request.second && run(options, &request, result, error);
}

json_t *command_compare(const Options *options, GString *out, Status *status)
{
    json_t *result = result_new(&options->job);
    g_autoptr(GError) error = NULL;
    compare(options, result, &error);
    *status = result_finish(result, STATUS_OK, error);
    if (options->format == FORMAT_MARKDOWN)
        report_comparison_markdown(out, result);
    else if (json_object_get(result, "ratios"))
        report_comparison(out, result, output_style());
    return result;
}
