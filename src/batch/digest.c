#include "batch/digest.h"

#include "base/files.h"
#include "compile/headers.h"

#include <stdlib.h>

static GHashTable *path_set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
}

/* A digest's first word. `seen` gets the real paths of the headers that it covers. */
static char *hash_of_spelt_out(const Entry *entry, GHashTable *seen)
{
    g_autofree char *own = file_digest(entry->file);
    if (!own)
        return NULL;
    g_autoptr(GPtrArray) headers =
        headers_spelt_out(entry->file, entry->option_set->job->include_folders);
    g_autoptr(GString) digests = g_string_new(own);
    for (size_t i = 0; i < headers->len; i++) {
        g_autofree char *digest = file_digest(headers->pdata[i]);
        char *real = digest ? realpath(headers->pdata[i], NULL) : NULL;
        if (real && g_hash_table_add(seen, real))
            g_string_append(digests, digest);
    }
    return g_hash_table_size(seen) ? text_digest(digests->str, digests->len)
                                   : g_steal_pointer(&own);
}

/* Its second word, from the rest. */
static char *hash_of_listed(char *const *escaped_paths)
{
    g_autoptr(GString) digests = g_string_new(NULL);
    for (; *escaped_paths; escaped_paths++) {
        g_autofree char *path = g_uri_unescape_string(*escaped_paths, NULL);
        g_autofree char *digest = path ? file_digest(path) : NULL;
        g_string_append(digests, digest ? digest : "-");
    }
    return text_digest(digests->str, digests->len);
}

static void list_unseen(GPtrArray *others, GHashTable *seen, const char *path)
{
    char *real = realpath(path, NULL);
    if (real && g_hash_table_add(seen, real))
        g_ptr_array_add(others, g_uri_escape_string(path, "/", false));
}

char *digest_new(const Entry *entry, const Compiler *compiler)
{
    g_autoptr(GHashTable) seen = path_set_new();
    g_autofree char *first = hash_of_spelt_out(entry, seen);
    g_autoptr(GPtrArray) others = g_ptr_array_new_null_terminated(1, g_free, true);
    if (first && compiler) {
        FOR_EACH (include, &compiler->unit, includes)
            list_unseen(others, seen, include->path);
        for (size_t i = 0; i < compiler->job->preludes->len; i++)
            list_unseen(others, seen, compiler->job->preludes->pdata[i]);
    }
    if (others->len == 0)
        return g_steal_pointer(&first);
    g_autofree char *second = hash_of_listed((char **)others->pdata);
    g_autofree char *paths = g_strjoinv(" ", (char **)others->pdata);
    return g_strjoin(" ", first, second, paths, NULL);
}

static GStrv words_of(const char *digest)
{
    return g_strsplit(digest ? digest : "", " ", -1);
}

bool digest_is_current(const char *digest, const Entry *entry)
{
    g_auto(GStrv) words = words_of(digest);
    g_autofree char *second = words[0] && words[1] ? hash_of_listed(words + 2) : NULL;
    if (second && !g_str_equal(second, words[1]))
        return false;
    /* Most files have no header, and the first datasets knew a source by its own file alone. */
    g_autofree char *alone = file_digest(entry->file);
    if (g_strcmp0(alone, words[0]) == 0)
        return true;
    g_autoptr(GHashTable) seen = path_set_new();
    g_autofree char *first = hash_of_spelt_out(entry, seen);
    return g_strcmp0(first, words[0]) == 0;
}

bool digests_agree(const char *first, const char *second)
{
    if (!first || !second || g_str_equal(first, second))
        return !first == !second;
    g_auto(GStrv) a = words_of(first);
    g_auto(GStrv) b = words_of(second);
    return a[0] && b[0] && g_str_equal(a[0], b[0]) && (!a[1] || !b[1] || g_str_equal(a[1], b[1]));
}

bool fail_source_changed(const Entry *entry, GError **error)
{
    return fail_at(error, STATUS_INPUT_ERROR, entry->file, 0,
                   "%s has changed since its rows were written, or a header of it has",
                   entry->file);
}
