#include "export/summary.h"

#include "profile/result.h"

void export_summary_clear(ExportSummary *summary)
{
    FOR_EACH (file, summary, files)
        g_free(file->path);
    g_free(summary->files);
    g_free(summary->outputs);
    g_free(summary->command);
}

static void warn(const ExportSummary *summary, json_t *result)
{
    if (!g_str_equal(summary->name, summary->wanted_name))
        result_warn(result, "the folder has a '%s' from another file, so this one is '%s'",
                    summary->wanted_name, summary->name);
    FOR_EACH (file, summary, files)
        if (file->is_kept)
            result_warn(result, "%s has been edited, and was left as it is; --force replaces it",
                        file->path);
    FOR_EACH (output, summary, outputs)
        if (output->may_vary)
            result_warn(result,
                        "the output '%s' may vary from run to run: %s. The benchmark reports a "
                        "difference in it, but fails only with --strict",
                        output->name, output->may_vary);
}

void export_summary_describe(const ExportSummary *summary, json_t *result)
{
    json_t *json = json_pack("{sssossso}", "to", summary->to_oclgrind ? "oclgrind" : "c", "folder",
                             json_text(summary->folder), "name", summary->name, "command",
                             json_text(summary->command));
    json_t *outputs = summary->to_oclgrind ? NULL : json_put_array(json, "outputs");
    FOR_EACH (output, summary, outputs) {
        json_array_append_new(outputs, json_text(output->name));
        if (output->may_vary)
            json_put_text(json_put_object(json, "may_vary"), output->name, output->may_vary);
    }
    FOR_EACH (file, summary, files)
        if (file->is_kept)
            json_array_append_new(json_put_array(json, "kept"), json_text(file->path));
    FOR_EACH (file, summary, files)
        json_array_append_new(json_put_array(json, "files"), json_text(file->path));
    warn(summary, result);
    json_object_set_new(result, "export", json);
}
