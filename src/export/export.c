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
    GBytes *text = simulation_text(job, launch, name, error);
    if (!text)
        return false;
    folder_add(folder, "", text);
    folder_add(folder, ".cl", g_bytes_new(sources->text->str, sources->text->len));
    return true;
}

static void warn(json_t *result, const json_t *report, const char *wanted_name)
{
    const char *name = json_get_text(report, "name");
    if (!g_str_equal(name, wanted_name))
        result_warn(result, "the folder has a '%s' from another file, so this one is '%s'",
                    wanted_name, name);
    const json_t *kept = json_object_get(report, "kept");
    for (size_t i = 0; i < json_array_size(kept); i++)
        result_warn(result, "%s has been edited, and was left as it is; --force replaces it",
                    json_string_value(json_array_get(kept, i)));
    json_t *reason = NULL;
    json_object_foreach (json_object_get(report, "may_vary"), name, reason)
        result_warn(result,
                    "the output '%s' may vary from run to run: %s. The benchmark reports a "
                    "difference in it, but fails only with --strict",
                    name, json_string_value(reason));
}

static bool export_launch(const void *state, const Profiled *profiled, json_t *result,
                          GError **error)
{
    Session *session = profiled->session;
    const Export *export = state;
    g_autoptr(Launch) launch = launch_without_spare_local(profiled->trial->launch);
    g_autoptr(Sources) sources = sources_new(session->compiler, !export->to_oclgrind);
    if (!check_launch(export, launch, profiled, error) ||
        (export->fix_local_size && !sources_fix_local_size(sources, launch, error)))
        return false;
    g_autoptr(Folder) folder = folder_open(export->folder, export->force, error);
    if (!folder)
        return false;

    g_autofree char *wanted = sources_plain_name(launch->signature->name);
    g_autofree char *origin = origin_of(session->compiler, launch->signature->name);
    const char *name = export->to_oclgrind ? folder_claim(folder, "", wanted, ".sim", origin)
                                           : folder_claim(folder, "kernels/", wanted, "/", origin);
    g_autofree char *command =
        export->to_oclgrind ? simulation_command(session->job, name) : g_strdup("make run");
    g_autoptr(json_t) report =
        json_pack("{sssossso}", "to", export->to_oclgrind ? "oclgrind" : "c", "folder",
                  json_text(export->folder), "name", name, "command", json_text(command));
    bool added = export->to_oclgrind
                     ? add_simulation(folder, name, session->job, launch, sources, error)
                     : benchmark_add(folder, session, launch, sources, report, error);
    if (!added || !folder_commit(folder, report, error))
        return false;
    warn(result, report, wanted);
    json_object_set(result, "export", report);
    return true;
}

json_t *export_run(const Job *job, const Export *export, const Observer *observer, Status *status)
{
    return profile_run(job, observer, &(ExtraStage){"exporting", export_launch, export}, status);
}
