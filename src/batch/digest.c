#include "batch/digest.h"

#include "base/files.h"

#include <stdlib.h>

#define MAX_HEADER_BYTES (64 << 20)

typedef struct {
    const GPtrArray *folders; /* -I */
    const char *own_folder;
    GRegex *directive;
    GHashTable *seen; /* real paths */
    GString *digests;
} Walk;

static char *find_header(const Walk *walk, const char *beside, const char *name)
{
    const char *first[] = {g_path_is_absolute(name) ? "" : beside, walk->own_folder};
    for (size_t i = 0; i < G_N_ELEMENTS(first) + walk->folders->len; i++) {
        const char *folder =
            i < G_N_ELEMENTS(first) ? first[i] : walk->folders->pdata[i - G_N_ELEMENTS(first)];
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static void add_headers(const Walk *walk, const char *path)
{
    g_autoptr(GString) text = file_read_text(path, MAX_HEADER_BYTES, NULL);
    g_autofree char *beside = g_path_get_dirname(path);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(walk->directive, text ? text->str : "", 0, &match);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *header = find_header(walk, beside, name);
        g_autofree char *digest = header ? file_digest(header) : NULL;
        char *real = digest ? realpath(header, NULL) : NULL;
        if (real && g_hash_table_add(walk->seen, real)) {
            g_string_append(walk->digests, digest);
            add_headers(walk, header);
        }
    }
}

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
    g_autofree char *folder = g_path_get_dirname(entry->file);
    g_autoptr(GRegex) directive =
        g_regex_new("#[ \\t]*include[ \\t]*[\"<]([^\">\\r\\n]+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) digests = g_string_new(own);
    add_headers(&(Walk){entry->option_set->job->include_folders, folder, directive, seen, digests},
                entry->file);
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

char *digest_new(const Entry *entry, const Unit *unit)
{
    g_autoptr(GHashTable) seen = path_set_new();
    g_autofree char *first = hash_of_spelt_out(entry, seen);
    g_autoptr(GPtrArray) others = g_ptr_array_new_null_terminated(1, g_free, true);
    for (size_t i = 0; first && unit && i < unit->n_includes; i++) {
        char *real = realpath(unit->includes[i].path, NULL);
        if (real && g_hash_table_add(seen, real))
            g_ptr_array_add(others, g_uri_escape_string(unit->includes[i].path, "/", false));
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
