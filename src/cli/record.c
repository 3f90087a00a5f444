/* `oclude record`. The streams are the program's, so it speaks only of what went wrong, or to a
 * terminal. */
#include "cli/commands.h"
#include "cli/output.h"
#include "compile/cache.h"
#include "recording/hash.h"
#include "recording/reasons.h"

#include <unistd.h>

static void warn_about_choices(const RecordOptions *options, const Recording *recording,
                               json_t *result)
{
    for (size_t i = 0; i < options->n_choices; i++) {
        const CaptureChoice *choice = &options->choices[i];
        bool is_met = false;
        FOR_EACH (command, recording, commands) {
            const char *name =
                command->work == WORK_LAUNCH ? recording_kernel(recording, command)->name : NULL;
            if (name && command->launch.number >= choice->first &&
                (is_met = kernel_name_hash(name, strlen(name)) == choice->name))
                break;
        }
        if (!is_met)
            result_warn(result,
                        "--capture %s names no launch that the program made; oclude report lists "
                        "them",
                        choice->text);
    }
}

static void warn_about_sources(const Recording *recording, json_t *result)
{
    FOR_EACH (setup, recording, setups) {
        const RecordedKernel *kernel = &recording->kernels[setup->kernel];
        const char *reason = reason_for_no_source(kernel);
        if (reason) {
            result_warn(result, "'%s' cannot be replayed: %s", kernel->name, reason);
            return;
        }
    }
}

static void sum_up(const RecordOptions *options, const Recording *recording, json_t *result)
{
    g_autofree char *no_launch = reason_for_no_launch(recording);
    if (no_launch) {
        result_warn(result, "no kernel was recorded: %s", no_launch);
        return;
    }
    warn_about_choices(options, recording, result);
    g_auto(GStrv) ends = reasons_for_early_end(recording);
    for (char **sentence = ends; *sentence; sentence++)
        result_warn(result, "%s", *sentence);
    size_t launches = 0;
    FOR_EACH (command, recording, commands)
        launches += command->work == WORK_LAUNCH;
    g_autofree char *folder = g_shell_quote(recording->folder);
    g_autofree char *note =
        g_strdup_printf("launches: %s recorded, %s captured; next: oclude report %s",
                        grouped(launches).text, grouped(recording->n_captures).text, folder);
    if (!isatty(STDERR_FILENO))
        return;
    output_note(note);
    warn_about_sources(recording, result);
}

json_t *command_record(const Options *options, GString *out G_GNUC_UNUSED, Status *status)
{
    json_t *result = result_new(&options->job);
    g_autoptr(GError) error = NULL;
    g_autofree char *cache = cache_binaries_folder();
    RecordOutcome outcome;
    const RecordOptions *record = &options->record;
    if (record_program(record, (char **)options->job.files->pdata, cache, &outcome, &error) &&
        (outcome.may_lack_something || record->n_choices || isatty(STDERR_FILENO))) {
        g_autoptr(Recording) recording = recording_open(record->folder, &error);
        if (recording)
            sum_up(record, recording, result);
    }
    json_put_int(result, "exit_status", outcome.exit_status);
    json_put_int(result, "signal", outcome.signal);
    *status = result_finish(result, STATUS_OK, error);
    return result;
}
