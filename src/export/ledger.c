#include "export/ledger.h"

#define LEDGER_VERSION 1

struct ExportLedger {
    json_t *document;
    json_t *kernels; /* prefix -> origin; both belong to the document */
    json_t *files;   /* path -> digest */
};

static ExportLedger *ledger_new(json_t *document)
{
    ExportLedger *ledger = g_new(ExportLedger, 1);
    *ledger = (ExportLedger){document, json_object_get(document, "kernels"),
                             json_object_get(document, "files")};
    return ledger;
}

ExportLedger *export_ledger_read(const char *folder, bool force, GError **error)
{
    g_autofree char *path = g_build_filename(folder, LEDGER_FILE, NULL);
    g_autoptr(ExportLedger) stored = ledger_new(json_load_file(path, 0, NULL));
    /* The first ledgers had no version. */
    if (json_get_number(stored->document, "version") > LEDGER_VERSION) {
        (void)fail_at(error, STATUS_INPUT_ERROR, path, 0,
                      "%s is from a newer oclude; name another folder with -o", path);
        return NULL;
    }
    if (json_is_object(stored->files) && json_is_object(stored->kernels))
        return g_steal_pointer(&stored);
    if (force || !g_file_test(path, G_FILE_TEST_EXISTS))
        return ledger_new(json_pack("{s{}s{}}", "kernels", "files"));
    (void)fail_at(error, STATUS_INPUT_ERROR, path, 0,
                  "%s is damaged, so nothing was written; --force replaces it", path);
    return NULL;
}

void export_ledger_free(ExportLedger *ledger)
{
    if (ledger)
        json_decref(ledger->document);
    g_free(ledger);
}

char *export_ledger_text(ExportLedger *ledger)
{
    json_put_int(ledger->document, "version", LEDGER_VERSION);
    return json_dumps(ledger->document, JSON_INDENT(1));
}

bool export_ledger_claim(ExportLedger *ledger, const char *prefix, const char *origin)
{
    const char *owner = json_get_text(ledger->kernels, prefix);
    if (owner && !g_str_equal(owner, origin))
        return false;
    json_put_text(ledger->kernels, prefix, origin);
    return true;
}

const char *export_ledger_digest(const ExportLedger *ledger, const char *path)
{
    return json_get_text(ledger->files, path);
}

void export_ledger_record(ExportLedger *ledger, const char *path, const char *digest)
{
    json_put_text(ledger->files, path, digest);
}

void export_ledger_forget(ExportLedger *ledger, const char *path)
{
    json_object_del(ledger->files, path);
}

GStrv export_ledger_paths(const ExportLedger *ledger)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    const char *path = NULL;
    json_t *digest = NULL;
    json_object_foreach (ledger->files, path, digest)
        g_strv_builder_add(paths, path);
    return g_strv_builder_end(paths);
}
