#include "cli/replay.h"

#include "cli/command_table.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "recording/selection.h"

bool names_recording(const Options *options)
{
    return (options->command & COMMANDS_ON_ONE_KERNEL) && options->job.files->len == 1 &&
           recording_is_at(options->job.files->pdata[0]);
}

/* The tuner rounds the global size up by itself. */
static Replayed *replay_launch(const Recording *recording, const RecordedCommand *launch,
                               const Options *options, GError **error)
{
    g_autoptr(Replayed) replayed =
        (options->command == COMMAND_INSPECT ? replayed_source : replayed_new)(
            recording, launch, &options->job, options->replay.source, error);
    return replayed && (options->command == COMMAND_TUNE || job_check_sizes(&replayed->job, error))
               ? g_steal_pointer(&replayed)
               : NULL;
}

static Replayed *replay_chosen(const Recording *recording, const Options *options, GError **error)
{
    const RecordedCommand *launch =
        select_launch(recording, options->job.kernel, &options->replay, error);
    return launch ? replay_launch(recording, launch, options, error) : NULL;
}

Replayed *replayed_from_options(const Options *options, GError **error)
{
    g_autoptr(Recording) recording = recording_open(options->job.files->pdata[0], error);
    return recording ? replay_chosen(recording, options, error) : NULL;
}

static json_t *failed(const Job *job, const GError *error, Status *status)
{
    json_t *result = result_new(job);
    *status = result_finish(result, STATUS_OK, error);
    return result;
}

static json_t *run_on(const Recording *recording, const Options *options, GString *out,
                      Status *status)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Replayed) replayed = replay_chosen(recording, options, &error);
    if (!replayed)
        return failed(&options->job, error, status);
    Options own = *options;
    own.job = replayed->job;
    return command_row(options->command)->run(&own, out, status);
}

static json_t *run_on_each(const Recording *recording, const GPtrArray *launches,
                           const Options *options, GString *out, Status *status)
{
    g_autoptr(json_t) results = json_array();
    for (size_t i = 0; i < launches->len; i++) {
        Options own = *options;
        own.job.kernel = recording_kernel(recording, launches->pdata[i])->name;
        g_autofree char *save =
            options->job.save_folder
                ? g_build_filename(options->job.save_folder, own.job.kernel, NULL)
                : NULL;
        g_autofree char *keep =
            options->job.keep_folder
                ? g_build_filename(options->job.keep_folder, own.job.kernel, NULL)
                : NULL;
        own.job.save_folder = save;
        own.job.keep_folder = keep;
        g_autoptr(GString) unshown = g_string_new(NULL);
        json_array_append_new(results, run_on(recording, &own, unshown, status));
    }
    return (options->command == COMMAND_CHECK ? command_check_gather : command_inspect_gather)(
        options, results, out, status);
}

static bool takes_each(const Options *options)
{
    return !options->job.kernel && !options->emit && !options->replay.source &&
           (options->command & (COMMAND_CHECK | COMMAND_INSPECT));
}

json_t *command_on_recording(const Options *options, GString *out, Status *status)
{
    g_autoptr(GError) error = NULL;
    progress_stage("reading the recording");
    g_autoptr(Recording) recording = recording_open(options->job.files->pdata[0], &error);
    g_autoptr(GPtrArray) launches = recording && takes_each(options)
                                        ? select_each_kernel(recording, &options->replay, &error)
                                        : NULL;
    if (error)
        return failed(&options->job, error, status);
    return launches && launches->len > 1 ? run_on_each(recording, launches, options, out, status)
                                         : run_on(recording, options, out, status);
}
