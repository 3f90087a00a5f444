#include "export/folder.h"

#include "export/ledger.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char *path; /* within the folder */
    GBytes *contents;
    char *digest;
    bool is_shared;
    bool stays;   /* the file that is there */
    bool is_kept; /* ...although the user has edited it */
    char *draft;  /* written, but not yet in its place */
} Entry;

struct Folder {
    char *path;
    bool force;
    int lock;
    ExportLedger *ledger;
    char *name;
    char *prefix;
    GArray *entries;
    GPtrArray *created; /* folders, outermost first */
};

static void entry_clear(void *data)
{
    Entry *entry = data;
    if (entry->draft)
        unlink(entry->draft);
    g_free(entry->draft);
    g_free(entry->path);
    g_free(entry->digest);
    g_bytes_unref(entry->contents);
}

void folder_free(Folder *folder)
{
    if (!folder)
        return;
    g_array_unref(folder->entries);
    /* Only empty ones go. */
    for (size_t i = folder->created->len; i-- > 0;)
        rmdir(folder->created->pdata[i]);
    g_ptr_array_unref(folder->created);
    if (folder->lock >= 0)
        close(folder->lock);
    export_ledger_free(folder->ledger);
    g_free(folder->prefix);
    g_free(folder->name);
    g_free(folder->path);
    g_free(folder);
}

static bool make_folders(Folder *folder, const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return true;
    g_autofree char *parent = g_path_get_dirname(path);
    if (!g_str_equal(parent, path) && !make_folders(folder, parent, error))
        return false;
    if (mkdir(path, 0777) == 0)
        g_ptr_array_add(folder->created, g_strdup(path));
    else if (errno != EEXIST || !g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail_file(error, "create the folder", path);
    return true;
}

Folder *folder_open(const char *path, bool force, GError **error)
{
    g_autoptr(Folder) folder = g_new0(Folder, 1);
    *folder =
        (Folder){g_strdup(path), force, -1, .entries = g_array_new(false, false, sizeof(Entry)),
                 .created = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(folder->entries, entry_clear);
    if (!make_folders(folder, path, error))
        return NULL;
    /* A file system without locks still serves one export at a time. */
    folder->lock = open(path, O_RDONLY | O_CLOEXEC);
    if (folder->lock >= 0)
        flock(folder->lock, LOCK_EX);
    folder->ledger = export_ledger_read(path, force, error);
    return folder->ledger ? g_steal_pointer(&folder) : NULL;
}

const char *folder_claim(Folder *folder, const char *before, const char *wanted, const char *after,
                         const char *origin)
{
    for (int number = 1;; number++) {
        g_autofree char *name =
            number == 1 ? g_strdup(wanted) : g_strdup_printf("%s-%d", wanted, number);
        g_autofree char *prefix = g_strconcat(before, name, after, NULL);
        if (export_ledger_claim(folder->ledger, prefix, origin)) {
            folder->prefix = g_steal_pointer(&prefix);
            return folder->name = g_steal_pointer(&name);
        }
    }
}

static void add_entry(Folder *folder, Entry entry)
{
    entry.digest =
        text_digest(g_bytes_get_data(entry.contents, NULL), g_bytes_get_size(entry.contents));
    g_array_append_val(folder->entries, entry);
}

void folder_add(Folder *folder, const char *rest, GBytes *contents)
{
    add_entry(folder, (Entry){g_strconcat(folder->prefix, rest, NULL), contents});
}

void folder_add_shared(Folder *folder, const char *path, const char *text)
{
    add_entry(folder, (Entry){g_strdup(path), g_bytes_new(text, strlen(text)), .is_shared = true});
}

static Entry *entry_at(const Folder *folder, size_t index)
{
    return &g_array_index(folder->entries, Entry, index);
}

/* Sets `stays` and `is_kept`. False when a user's file is in the way. */
static bool settle(const Folder *folder, Entry *entry)
{
    g_autofree char *path = g_build_filename(folder->path, entry->path, NULL);
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    if (S_ISDIR(status.st_mode))
        return false;
    g_autofree char *present = file_digest(path);
    const char *recorded = export_ledger_digest(folder->ledger, entry->path);
    entry->stays = g_strcmp0(present, entry->digest) == 0;
    if (entry->stays || folder->force || (recorded && g_strcmp0(present, recorded) == 0))
        return true;
    entry->stays = entry->is_kept = entry->is_shared && g_strcmp0(recorded, entry->digest) == 0;
    return entry->stays;
}

static bool settle_all(const Folder *folder, GError **error)
{
    g_autoptr(GString) obstacles = g_string_new(NULL);
    for (size_t i = 0; i < folder->entries->len; i++)
        if (!settle(folder, entry_at(folder, i)))
            g_string_append_printf(obstacles, "%s%s", obstacles->len ? ", " : "",
                                   entry_at(folder, i)->path);
    return obstacles->len == 0 ||
           fail_at(error, STATUS_INPUT_ERROR, folder->path, 0,
                   "%s: nothing was written, since these are yours or have been edited: %s\n%s",
                   folder->path, obstacles->str,
                   folder->force ? "Even --force does not replace a folder."
                                 : "Name another folder with -o, or replace them with --force.");
}

static bool write_draft(Folder *folder, Entry *entry, GError **error)
{
    g_autofree char *path = g_build_filename(folder->path, entry->path, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *draft = g_build_filename(parent, ".oclude-XXXXXX", NULL);
    if (!make_folders(folder, parent, error))
        return false;
    int fd = g_mkstemp_full(draft, O_WRONLY, 0666);
    if (fd < 0)
        return fail_file(error, "write", path);
    close(fd);
    entry->draft = g_steal_pointer(&draft);
    return file_write(entry->draft, g_bytes_get_data(entry->contents, NULL),
                      g_bytes_get_size(entry->contents), error);
}

static bool write_all(Folder *folder, GError **error)
{
    for (size_t i = 0; i < folder->entries->len; i++)
        if (!entry_at(folder, i)->stays && !write_draft(folder, entry_at(folder, i), error))
            return false;
    for (size_t i = 0; i < folder->entries->len; i++) {
        Entry *entry = entry_at(folder, i);
        g_autofree char *path = g_build_filename(folder->path, entry->path, NULL);
        if (entry->draft && rename(entry->draft, path) != 0)
            return fail_file(error, "write", path);
        g_clear_pointer(&entry->draft, g_free);
    }
    return true;
}

static bool has_entry(const Folder *folder, const char *path)
{
    for (size_t i = 0; i < folder->entries->len; i++)
        if (g_str_equal(entry_at(folder, i)->path, path))
            return true;
    return false;
}

/* Takes out of the ledger what only an earlier export of this kernel had, and returns those of the
 * files that nobody has edited. */
static GPtrArray *forget_stale(const Folder *folder)
{
    GPtrArray *stale = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) names = export_ledger_paths(folder->ledger);
    for (char **name = names; *name; name++) {
        if (!g_str_has_prefix(*name, folder->prefix) || strstr(*name, "/../") ||
            has_entry(folder, *name))
            continue;
        g_autofree char *path = g_build_filename(folder->path, *name, NULL);
        g_autofree char *present = file_digest(path);
        if (present && g_strcmp0(present, export_ledger_digest(folder->ledger, *name)) == 0)
            g_ptr_array_add(stale, g_steal_pointer(&path));
        export_ledger_forget(folder->ledger, *name);
    }
    return stale;
}

bool folder_commit(Folder *folder, ExportSummary *summary, GError **error)
{
    if (!settle_all(folder, error))
        return false;
    g_autoptr(GPtrArray) stale = forget_stale(folder);
    for (size_t i = 0; i < folder->entries->len; i++) {
        const Entry *entry = entry_at(folder, i);
        *list_add(summary, files) = (ExportedFile){g_strdup(entry->path), entry->is_kept};
        export_ledger_record(folder->ledger, entry->path, entry->digest);
    }
    g_autofree char *ledger = export_ledger_text(folder->ledger);
    folder_add_shared(folder, LEDGER_FILE, ledger);
    if (!write_all(folder, error))
        return false;
    for (size_t i = 0; i < stale->len; i++)
        unlink(stale->pdata[i]);
    return true;
}
