/* oclude: parses the command line, runs one command, prints its result and picks the exit status.
 */
#include "cli/command_table.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "cli/hints.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/replay.h"
#include "compile/cache.h"
#include "profile/profile.h"
#include "report/csv.h"

#include <locale.h>
#include <signal.h>
#include <sys/prctl.h>

static void hide_clang_warnings(json_t *result)
{
    json_t *warnings = json_object_get(result, "warnings");
    for (size_t i = json_array_size(warnings); i-- > 0;)
        if (strstr(json_string_value(json_array_get(warnings, i)), "from clang:\n"))
            json_array_remove(warnings, i);
    if (json_array_size(warnings) == 0)
        json_object_del(result, "warnings");
}

static json_t *run_command(const Options *options, GString *out, Status *status)
{
    if (options->clear_cache)
        cache_clear();
    if (options->job.files->len == 0 && options->command != COMMAND_DEVICE && !options->tune.replay)
        return NULL;
    json_t *result = names_recording(options)
                         ? command_on_recording(options, out, status)
                         : command_row(options->command)->run(options, out, status);
    hint_add_to_result(result, options, *status);
    if (options->hides_clang)
        hide_clang_warnings(result);
    return result;
}

static void apply_machine_format(GString *out, const json_t *result, const Options *options)
{
    bool rows_had_stdout = json_object_get(result, "rows") && !options->output;
    if (options->format == FORMAT_JSON && !rows_had_stdout) {
        json_append_text(g_string_truncate(out, 0), result);
        g_string_append_c(out, '\n');
    } else if (options->format == FORMAT_CSV &&
               !(options->command & (COMMAND_BATCH | COMMAND_REPORT))) {
        csv_append_header(out, CSV_RESULT);
        const json_t *results = json_object_get(result, "results");
        for (size_t i = 0; i < MAX(json_array_size(results), 1); i++)
            csv_append_row(g_string_append_c(out, '\n'), CSV_RESULT,
                           results ? json_array_get(results, i) : result);
        g_string_append_c(out, '\n');
    }
}

/* As the recorded program did. Its core has been dumped, and ours would take that file's place. */
static void end_by_signal(int number)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    prctl(PR_SET_DUMPABLE, 0);
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

int main(int argc, char **argv)
{
    /* Only the character set: numbers look the same everywhere. */
    (void)setlocale(LC_CTYPE, "");
    g_auto(Options) options;
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(json_t) result = NULL;
    Status status = STATUS_OK;

    if (!options_parse(&options, argc, argv, &error)) {
        result = result_new(&options.job);
        status = result_finish(result, status, error);
    } else if (options.help) {
        help_append(out, options.command);
    } else if (options.version) {
        g_string_append(out, PACKAGE_STRING " (LLVM " LLVM_VERSION ")\n");
    } else if (options.command == COMMAND_RECORD) {
        result = command_record(&options, out, &status);
    } else {
        /* Each of several kernels has a limit of its own. */
        bool has_one_limit = options.command != COMMAND_COMPARE &&
                             (options.command != COMMAND_CHECK || options.job.kernel);
        progress_start(has_one_limit ? options.job.time_limit : 0);
        result = run_command(&options, out, &status);
        progress_stop();
    }
    if (result)
        apply_machine_format(out, result, &options);
    bool written = output_write(out->str, out->len);
    output_messages(result);
    if (options.command == COMMAND_RECORD && json_object_get(result, "exit_status")) {
        if (json_get_int(result, "signal"))
            end_by_signal((int)json_get_int(result, "signal"));
        return (int)json_get_int(result, "exit_status");
    }
    return written ? status_exit_code(status) : 1;
}
