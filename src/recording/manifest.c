#include "recording/manifest.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define MANIFEST_BYTES 2048

bool fail_damaged(const char *path, const char *detail, GError **error)
{
    return fail_at(error, STATUS_INPUT_ERROR, path, 0,
                   "the recording is damaged: %s %s; copy it again, or record anew", path, detail);
}

bool recording_is_at(const char *path)
{
    g_autofree char *manifest = g_build_filename(path, RECORDING_MANIFEST, NULL);
    g_autofree char *log = g_strdup_printf("%s/" RECORDING_LOG, path, 1);
    return g_file_test(manifest, G_FILE_TEST_IS_REGULAR) ||
           g_file_test(log, G_FILE_TEST_IS_REGULAR);
}

bool recording_manifest_read(const char *folder, RecordingManifest *manifest, GError **error)
{
    if (access(folder, R_OK | X_OK) != 0 && !g_file_test(folder, G_FILE_TEST_IS_REGULAR))
        return fail_file(error, "open", folder);
    if (!recording_is_at(folder))
        return fail_at(error, STATUS_INPUT_ERROR, folder, 0,
                       "%s is no recording; name a folder that oclude record has written", folder);
    g_autofree char *path = g_build_filename(folder, RECORDING_MANIFEST, NULL);
    g_autoptr(json_t) json = json_read_file(path, 1 << 20, NULL);
    int64_t version = json_get_int(json, "recording");
    if (version > RECORDING_VERSION)
        return fail_at(error, STATUS_INPUT_ERROR, path, 0,
                       "%s is a recording of version %" G_GINT64_FORMAT
                       ", and this oclude reads up to %d; use a newer oclude",
                       folder, version, RECORDING_VERSION);
    if (version < 1 || !json_get_text(json, "program"))
        return fail_damaged(path, json ? "lacks its version or its program" : "cannot be read",
                            error);
    *manifest = (RecordingManifest){
        .program = g_strdup(json_get_text(json, "program")),
        .times_only = json_get_bool(json, "times_only"),
        .budget_bytes = json_get_int(json, "budget_bytes"),
        .has_ended = json_get_bool(json, "ended"),
        .exit_status = json_get_int(json, "exit_status"),
        .signal = json_get_int(json, "signal"),
        .processes = json_get_int(json, "processes"),
        .lost_processes = json_get_int(json, "lost_processes"),
        .lost_error = json_get_int(json, "lost_error"),
    };
    return true;
}

bool recording_manifest_write(const char *folder, const RecordingManifest *manifest, GError **error)
{
    g_autoptr(json_t) json = json_pack(
        "{sisssosbsIsbsisisisisi}", "recording", RECORDING_VERSION, "oclude", VERSION, "program",
        json_text(manifest->program), "times_only", manifest->times_only, "budget_bytes",
        (json_int_t)manifest->budget_bytes, "ended", manifest->has_ended, "exit_status",
        manifest->exit_status, "signal", manifest->signal, "processes", manifest->processes,
        "lost_processes", manifest->lost_processes, "lost_error", manifest->lost_error);
    g_autoptr(GString) text = g_string_new(NULL);
    json_append_text(text, json);
    g_string_append_printf(text, "%*s\n", MANIFEST_BYTES - (int)MIN(text->len, MANIFEST_BYTES), "");
    g_autofree char *path = g_build_filename(folder, RECORDING_MANIFEST, NULL);
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    bool written = file >= 0 && write(file, text->str, text->len) == (ssize_t)text->len;
    return (file >= 0 && close(file) == 0 && written) || fail_file(error, "write", path);
}
