/* `oclude export`: the launch, and what was written for it. */
#include "export/export.h"
#include "cli/commands.h"
#include "cli/output.h"

static void append_summary(GString *out, const json_t *result)
{
    const json_t *report = json_object_get(result, "export");
    const char *folder = json_get_text(report, "folder");
    const json_t *files = json_object_get(report, "files");
    const char *translation = report_timed_as(result);
    g_string_append_printf(out, "\nExported to %s%s%s:\n  ", folder, translation ? ", as " : "",
                           translation ? translation : "");
    report_join(out, files, "\n  ", false);
    g_autofree char *path = g_strconcat(*folder == '-' ? "./" : "", folder, NULL);
    g_autoptr(json_t) words = json_pack("[ss]", "cd", path);
    report_join(g_string_append(out, "\n\nTo run it:\n  "), words, " ", true);
    g_string_append_printf(out, " && %s\n", json_get_text(report, "command"));
}

json_t *command_export(const Options *options, GString *out, Status *status)
{
    Observer observer = command_observer(options);
    Export export = {options->output, options->to_oclgrind, options->fix_local_size,
                     options->force};
    json_t *result = export_run(&options->job, &export, &observer, status);
    if (json_object_get(result, "error")) {
        json_object_del(result, "counts");
        json_object_del(result, "time_ms");
        json_object_del(result, "achieved");
        return result;
    }
    report_heading(out, result, output_style());
    report_arguments(out, result, output_style());
    append_summary(out, result);
    return result;
}
