#include "export/export.h"

#include "export/benchmark.h"
#include "export/simulation.h"

#include <stdlib.h>

/* The same for a kernel that is exported again, even after its file was edited. */
static char *origin_of(const Compiler *compiler, const char *kernel)
{
    g_autoptr(GString) origin = g_string_new(kernel);
    const GPtrArray *files = compiler->job->files;
    for (size_t i = 0; i < files->len; i++) {
        g_autofree char *path =
            g_str_equal(files->pdata[i], "-") ? NULL : realpath(files->pdata[i], NULL);
        if (!path)
            path = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, compiler->source);
        g_string_append_printf(origin, "\n%s", path);
    }
    return text_digest(origin->str, origin->len);
}

static bool check_launch(const Export *export, const Launch *launch, const Profiled *profiled,
                         GError **error)
{
    if (export->to_oclgrind)
        return simulation_check(launch, profiled->counts, error);
    const char *reason = profiled->no_times;
    return !reason ||
           fail(error, STATUS_UNSUPPORTED, "this kernel cannot be a benchmark: %s", reason);
}

static bool add_simulation(Folder *folder, const char *name, const Job *job, const Launch *launch,
                           const Sources *sources, GError **error)
{
    GBytes *text = simulation_text(job, sources, launch, name, error);
    if (!text)
        return false;
    folder_add(folder, "", text);
    folder_add(folder, ".cl", g_bytes_new(sources->text->str, sources->text->len));
    return true;
}

static Sources *sources_for(const Export *export, Session *session, GError **error)
{
    if (!signature_language(session->signature)->is_translated)
        return sources_new(session->compiler, !export->to_oclgrind);
    const Build *translation = session_original(session, error);
    return translation ? sources_of_translation(translation, session->signature) : NULL;
}

static bool export_launch(const void *state, const Profiled *profiled, json_t *result,
                          GError **error)
{
    Session *session = profiled->session;
    const Export *export = state;
    g_autoptr(Launch) launch = launch_without_spare_local(profiled->trial->launch);
    g_autoptr(Sources) sources =
        check_launch(export, launch, profiled, error) ? sources_for(export, session, error) : NULL;
    if (!sources || (export->fix_local_size && !sources_fix_local_size(sources, launch, error)))
        return false;
    g_autoptr(Folder) folder = folder_open(export->folder, export->force, error);
    if (!folder)
        return false;

    g_autofree char *wanted = sources_plain_name(signature_file_name(launch->signature));
    g_autofree char *origin = origin_of(session->compiler, launch->signature->name);
    const char *name = export->to_oclgrind ? folder_claim(folder, "", wanted, ".sim", origin)
                                           : folder_claim(folder, "kernels/", wanted, "/", origin);
    Job job = compiler_job(session->compiler);
    g_auto(ExportSummary) summary = {export->to_oclgrind, export->folder, wanted, name,
                                     export->to_oclgrind ? simulation_command(&job, sources, name)
                                                         : g_strdup("make run")};
    bool added = export->to_oclgrind
                     ? add_simulation(folder, name, session->job, launch, sources, error)
                     : benchmark_add(folder, session, launch, sources, &summary, error);
    if (!added || !folder_commit(folder, &summary, error))
        return false;
    export_summary_describe(&summary, result);
    return true;
}

json_t *export_run(const Job *job, const Export *export, const Observer *observer, Status *status)
{
    return profile_run(job, observer, &(ExtraStage){"exporting", export_launch, export}, status);
}
