#include "cli/commands.h"

#include "cli/output.h"
#include "cli/progress.h"
#include "profile/inspect.h"
#include "profile/profile.h"
#include "run/choose.h"
#include "run/runner.h"
#include "warp/gpu.h"

#include <stdio.h>
#include <unistd.h>

static void name_stage(const char *stage)
{
    progress_wipe();
    progress_stage(stage);
    output_note(stage);
}

static void show_printed(GBytes *output)
{
    progress_wipe();
    if (g_bytes_get_size(output) > 0)
        (void)fwrite(g_bytes_get_data(output, NULL), 1, g_bytes_get_size(output), stderr);
}

Observer command_observer(const Options *options)
{
    return (Observer){options->verbose ? name_stage : progress_stage, show_printed};
}

/* NULL when the user wants none. */
static const char *ask_for_kernel(const json_t *names)
{
    progress_stop();
    for (size_t i = 0; i < json_array_size(names); i++)
        (void)fprintf(stderr, "%3zu. %s\n", i + 1, json_string_value(json_array_get(names, i)));
    (void)fputs("Type the number of the kernel to run, or just Enter to stop: ", stderr);
    char answer[32];
    if (!fgets(answer, sizeof answer, stdin))
        return NULL;
    return json_string_value(json_array_get(names, g_ascii_strtoull(answer, NULL, 10) - 1));
}

json_t *command_kernel(const Options *options, GString *out, Status *status)
{
    Observer observer = command_observer(options);
    json_t *result = profile_run(&options->job, &observer, NULL, status);
    const json_t *names = json_object_get(result, "kernels");
    Job chosen = options->job;
    if (options->classic && names && isatty(STDIN_FILENO) &&
        (chosen.kernel = ask_for_kernel(names))) {
        G_GNUC_UNUSED g_autoptr(json_t) first = result;
        progress_start(chosen.time_limit);
        result = profile_run(&chosen, &observer, NULL, status);
    }

    if (json_object_get(result, "error"))
        return result;
    if (options->format == FORMAT_CLASSIC)
        report_classic(out, result, options->transfers);
    else if (options->format == FORMAT_TEXT)
        report_text(out, result, output_style());
    return result;
}

json_t *command_trace(const Options *options, GString *out, Status *status)
{
    Observer observer = command_observer(options);
    json_t *result = follow_run(&options->job, &options->trace, &observer, status);
    if (json_object_get(result, "trace"))
        report_steps(out, result, output_style());
    return result;
}

static bool inspect(const Options *options, GString *out, json_t *result, GError **error)
{
    const Job *job = &options->job;
    Deadline deadline = deadline_in(job->time_limit);
    g_autoptr(Runner) runner = runner_new(&deadline);
    const DeviceInfo *device = NULL;
    progress_stage("compiling");
    if ((job->device || job->platform >= 0) && !(device = runner_choose_device(runner, job, error)))
        return false;
    if (!options->emit) {
        bool done = inspect_kernels(job, device, result, error);
        report_inspection(out, result, output_style());
        return done;
    }
    g_autoptr(GBytes) form = inspect_emit(job, device, options->emit, error);
    if (form) {
        g_string_append_len(out, g_bytes_get_data(form, NULL), (gssize)g_bytes_get_size(form));
        json_put_text(result, options->emit, out->str);
    }
    return form;
}

json_t *command_inspect(const Options *options, GString *out, Status *status)
{
    json_t *result = result_new(&options->job);
    g_autoptr(GError) error = NULL;
    inspect(options, out, result, &error);
    *status = result_finish(result, STATUS_OK, error);
    return result;
}

/* A kernel that cannot be listed costs a warning, unless all are such. */
json_t *command_inspect_gather(const Options *options, json_t *results, GString *out,
                               Status *status)
{
    json_t *result = result_new(&options->job);
    g_autoptr(GError) error = NULL;
    size_t i = 0;
    json_t *one = NULL;
    json_array_foreach (results, i, one) {
        if (json_object_get(one, "error")) {
            result_warn(result, "in '%s': %s", result_kernel(one),
                        json_string_value(json_find(one, "error.message")));
            continue;
        }
        json_object_set(result, "compiler", json_object_get(one, "compiler"));
        json_array_extend(json_put_array(result, "kernels"), json_object_get(one, "kernels"));
    }
    if (json_object_get(result, "kernels"))
        report_inspection(out, result, output_style());
    else
        result_error(json_array_get(results, 0), &error);
    *status = result_finish(result, STATUS_OK, error);
    return result;
}

static void list_devices(Runner *runner, GString *out, json_t *result, GError **error)
{
    const DeviceList *list = runner_list_devices(runner, error);
    if (!list)
        return;
    json_object_set(result, "devices", list->descriptions);
    FOR_EACH (device, list, devices) {
        device_append_line(out, device);
        g_string_append_c(out, '\n');
    }
}

static void measure_device(const Options *options, Runner *runner, GString *out, json_t *result,
                           GError **error)
{
    const DeviceInfo *device = runner_choose_device(runner, &options->job, error);
    progress_stage("measuring the device");
    g_autoptr(json_t) measured = device ? runner_measure_device(runner, error) : NULL;
    if (!measured)
        return;
    json_put_int(result, "device_profile", DEVICE_PROFILE_VERSION);
    json_object_update(result, measured);
    if (options->format == FORMAT_CLASSIC)
        report_device_classic(out, result);
    else
        report_device(out, result, output_style());
}

json_t *command_device(const Options *options, GString *out, Status *status)
{
    json_t *result = result_new(&options->job);
    Deadline deadline = deadline_in(options->job.time_limit);
    g_autoptr(Runner) runner = runner_new(&deadline);
    g_autoptr(GError) error = NULL;
    if (options->list)
        list_devices(runner, out, result, &error);
    else
        measure_device(options, runner, out, result, &error);
    *status = result_finish(result, STATUS_OK, error);
    return result;
}
