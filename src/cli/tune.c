/* `oclude tune`. */
#include "tune/tune.h"
#include "base/files.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "session/helpers.h"
#include "tune/record_json.h"
#include "tune/t1.h"
#include "tune/t4.h"

static void count_record(const Record *record G_GNUC_UNUSED, double earlier, double done,
                         double left)
{
    progress_count("configurations", earlier, done, left);
}

static void name_record(const Record *record, double earlier, double done, double left)
{
    g_autoptr(json_t) json = record_to_json(record);
    g_autofree char *configuration = report_configuration(json);
    g_autofree char *line = g_strjoin(": ", configuration, status_name(record->status), NULL);
    count_record(record, earlier, done, left);
    progress_wipe();
    output_note(line);
}

static void report_interruption(void *unused G_GNUC_UNUSED)
{
    progress_stop();
    output_note("interrupted; the same command goes on from here");
}

static bool write_files(const json_t *result, const void *state, GError **error)
{
    const Options *options = state;
    g_autoptr(GString) page = g_string_new(NULL);
    if (options->html)
        report_tuning_page(page, result);
    return (!options->output || t4_write(options->output, result, error)) &&
           (!options->html || file_write(options->html, page->str, page->len, error));
}

static bool run_tuner(const Options *options, json_t *result, GError **error)
{
    static GMutex lock;
    if (options->output && !t4_check_path(options->output, error))
        return false;
    if (options->tune.replay)
        return tune_replay(&options->job, &options->tune, result, error) &&
               write_files(result, options, error);
    progress_stop();
    interrupt_watch(&lock, report_interruption, NULL);
    progress_start(0);
    progress_stage("finding valid inputs");
    return tune_run(&options->job, &options->tune,
                    &(TuneContext){options->threads, options->model, &lock,
                                   options->verbose ? name_record : count_record, write_files,
                                   options},
                    result, error);
}

json_t *command_tune(const Options *options, GString *out, Status *status)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) warnings = json_array();
    const char *first = options->job.files->pdata[0];
    g_autoptr(T1) t1 =
        first && file_has_extension(first, ".json") ? t1_read(first, warnings, &error) : NULL;
    g_auto(Options) described = {0};
    if (t1 && options_parse_after(&described, options, t1->words, &error))
        options = &described;
    described.tune.t1 = t1;
    json_t *result = result_new(&options->job);
    json_object_set(result, "warnings", warnings);
    if (!error)
        run_tuner(options, result, &error);
    if (json_object_get(result, "results"))
        report_tuning(out, result, output_style());
    *status = result_excuse(result, result_finish(result, STATUS_OK, error), false);
    return result;
}
