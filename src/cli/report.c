/* `oclude report`: the analysis, its formats, and the explanations for its page. */
#include "base/files.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "report/chrome.h"
#include "report/csv.h"
#include "timeline/describe.h"
#include "warp/explain.h"

#include <errno.h>
#include <unistd.h>

/* A page starts no explanation beyond these, so that hundreds of kernels do not hold it up. */
#define MOST_EXPLANATIONS 40
#define EXPLAINING_SECONDS 60

/* The result, or why there is none. */
static json_t *explain_kernel(const Options *options, const Recording *recording,
                              const KernelSummary *kernel, json_t *report)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Replayed) replayed =
        replayed_new(recording, kernel->replayable, &options->job, NULL, &error);
    if (replayed) {
        Observer observer = command_observer(options);
        Status status = STATUS_OK;
        g_autoptr(json_t) result = explain_run(&replayed->job, options->model, &observer, &status);
        result_error(result, &error);
        if (!error)
            return g_steal_pointer(&result);
    }
    const char *status = status_name(status_of(error));
    result_warn(report, "'%s' has no explanation: %s: %.*s", kernel->name, status,
                (int)strcspn(error->message, "\n"), error->message);
    g_autofree char *reason =
        g_strdup_printf("Its explanation failed: %s: %s", status, error->message);
    return json_text(reason);
}

static void announce(const KernelSummary *kernel, size_t number, size_t count)
{
    g_autofree char *note = g_strdup_printf("explaining %s (%zu of %zu)", kernel->name, number,
                                            MIN(count, MOST_EXPLANATIONS));
    output_note(note);
}

/* As report_recording_page takes them. */
static json_t *explain_kernels(const Options *options, const Timeline *timeline, json_t *report)
{
    size_t replayable = 0;
    FOR_EACH (kernel, timeline, kernels)
        replayable += kernel->replayable != NULL;
    json_t *explanations = json_array();
    double deadline_ms = now_ms() + 1000 * EXPLAINING_SECONDS;
    size_t tried = 0;
    FOR_EACH (kernel, timeline, kernels) {
        json_t *entry = NULL;
        if (!kernel->replayable) {
            entry = json_null();
        } else if (options->skips_explanations) {
            entry = json_string("The page was made with --no-explanations.");
        } else if (tried == MOST_EXPLANATIONS || now_ms() > deadline_ms) {
            entry = json_sprintf("The page explains only the %zu longest kernels, since it stops "
                                 "at %d of them or after %d seconds.",
                                 tried, MOST_EXPLANATIONS, EXPLAINING_SECONDS);
        } else {
            /* Each has a time limit of its own. */
            progress_stop();
            announce(kernel, ++tried, replayable);
            progress_start(options->job.time_limit);
            entry = explain_kernel(options, timeline->recording, kernel, report);
        }
        json_array_append_new(explanations, entry);
    }
    if (tried < replayable && !options->skips_explanations)
        result_warn(report, "the page leaves %zu of the %zu kernels unexplained, to save time",
                    replayable - tried, replayable);
    return explanations;
}

static bool write_page(const Options *options, const Timeline *timeline, json_t *result,
                       GError **error)
{
    /* A slip in either should show now, and not after the explanations. */
    g_autoptr(Gpu) gpu = gpu_load(options->model, error);
    g_autofree char *folder = g_path_get_dirname(options->html);
    if (!gpu)
        return false;
    if (access(folder, X_OK) != 0)
        return fail_file(error, "write", options->html);
    /* The page shows a failed explanation at its kernel, and not among the recording's warnings. */
    g_autoptr(json_t) shown = json_deep_copy(result);
    g_autoptr(json_t) explanations = explain_kernels(options, timeline, result);
    g_auto(Overview) overview = overview_of(timeline->recording);
    g_autoptr(json_t) tracks = describe_overview(timeline, &overview);
    g_autoptr(GString) page = g_string_new(NULL);
    report_recording_page(page, shown, tracks, explanations);
    return file_write(options->html, page->str, page->len, error);
}

static void append_rows(GString *out, const json_t *kernels)
{
    csv_append_header(out, CSV_KERNEL);
    for (size_t i = 0; i < json_array_size(kernels); i++)
        csv_append_row(g_string_append_c(out, '\n'), CSV_KERNEL, json_array_get(kernels, i));
    g_string_append_c(out, '\n');
}

static bool report(const Options *options, json_t *result, GString *out, GError **error)
{
    /* The time limit is only that of an explanation. */
    progress_stop();
    g_autoptr(Recording) recording = recording_open(options->job.files->pdata[0], error);
    if (!recording)
        return false;
    g_autoptr(Timeline) timeline = timeline_new(recording);
    describe_timeline(timeline, result);
    if (options->format == FORMAT_CSV)
        append_rows(out, json_object_get(result, "kernels"));
    else
        report_recording(out, result, output_style());
    return (!options->chrome || chrome_trace_write(recording, options->chrome, error)) &&
           (!options->html || write_page(options, timeline, result, error));
}

json_t *command_report(const Options *options, GString *out, Status *status)
{
    json_t *result = result_new(&options->job);
    g_autoptr(GError) error = NULL;
    report(options, result, out, &error);
    *status = result_finish(result, STATUS_OK, error);
    return result;
}
