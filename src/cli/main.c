/* oclude: parses the command line, runs one command, prints its result and picks the exit status.
 */
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "compile/cache.h"
#include "profile/profile.h"

#include <locale.h>

static json_t *run_command(const Options *options, GString *out, Status *status)
{
    if (options->clear_cache)
        cache_clear();
    if (options->command == COMMAND_DEVICE)
        return command_device(options, out, status);
    if (options->job.files->len == 0)
        return NULL;
    return (options->command == COMMAND_INSPECT   ? command_inspect
            : options->command == COMMAND_EXPLAIN ? command_explain
            : options->command == COMMAND_TRACE   ? command_trace
                                                  : command_kernel)(options, out, status);
}

static void apply_machine_format(GString *out, const json_t *result, Format format)
{
    if (format == FORMAT_JSON) {
        report_json(g_string_truncate(out, 0), result);
        g_string_append_c(out, '\n');
    } else if (format == FORMAT_CSV) {
        report_csv_header(out);
        report_csv_row(out, result);
    }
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
        options_append_help(out, options.command);
    } else if (options.version) {
        g_string_append(out, PACKAGE_STRING " (LLVM " LLVM_VERSION ")\n");
    } else {
        progress_start(options.job.time_limit);
        result = run_command(&options, out, &status);
        progress_stop();
    }
    if (result)
        apply_machine_format(out, result, options.format);
    bool written = output_write(out->str, out->len);
    output_messages(result);
    return written ? status_exit_code(status) : 1;
}
