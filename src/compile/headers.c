#include "compile/headers.h"

#include "base/files.h"

#include <stdlib.h>

typedef struct {
    const GPtrArray *folders;
    const char *own_folder;
    GRegex *directive;
    GHashTable *seen; /* real paths */
    GPtrArray *paths;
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
        char *real = header ? realpath(header, NULL) : NULL;
        if (real && g_hash_table_add(walk->seen, real)) {
            g_ptr_array_add(walk->paths, g_strdup(header));
            add_headers(walk, header);
        }
    }
}

GPtrArray *headers_spelt_out(const char *path, const GPtrArray *folders)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GRegex) directive =
        g_regex_new("#[ \\t]*include[ \\t]*[\"<]([^\">\\r\\n]+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    add_headers(&(Walk){folders, folder, directive, seen, paths}, path);
    return paths;
}
