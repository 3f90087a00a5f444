#include "compile/guess/surroundings.h"

#include "base/files.h"
#include "compile/guess/text.h"
#include "compile/source.h"

/* Levels of folders above the source's, and below each of those. */
#define HEADERS_UP 3
#define HEADERS_DOWN 3
#define HOST_UP 1
#define HOST_DOWN 1
#define MOST_ENTRIES 20000
#define MOST_HOST_BYTES (4 << 20)
#define MOST_DEFINERS 6
#define MOST_FILES_READ 2000

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

typedef struct {
    GPtrArray *folders;
    GPtrArray *files;
} Tree;

static void tree_clear(Tree *tree)
{
    g_ptr_array_unref(tree->folders);
    g_ptr_array_unref(tree->files);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tree, tree_clear)

static void add_entries(Tree *tree, const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    size_t known = tree->folders->len + tree->files->len;
    for (const char *name = NULL;
         listing && known + paths->len < MOST_ENTRIES && (name = g_dir_read_name(listing));)
        if (*name != '.')
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, by_name);
    for (size_t i = 0; i < paths->len; i++) {
        bool is_folder = g_file_test(paths->pdata[i], G_FILE_TEST_IS_DIR);
        g_ptr_array_add(is_folder ? tree->folders : tree->files, g_steal_pointer(&paths->pdata[i]));
    }
}

/* The shallowest come first. */
static Tree tree_of(const char *top, int depth)
{
    Tree tree = {g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(tree.folders, g_strdup(top));
    for (size_t next = 0; depth-- > 0;)
        for (size_t end = tree.folders->len; next < end; next++)
            add_entries(&tree, tree.folders->pdata[next]);
    return tree;
}

/* NULL for the root of the file system, which is no project's. */
static char *folder_above(const char *source, int levels)
{
    char *folder = g_path_get_dirname(source);
    while (levels-- > 0) {
        g_autofree char *below = folder;
        folder = g_str_equal(below, ".")         ? g_strdup("..")
                 : g_str_has_suffix(below, "..") ? g_build_filename(below, "..", NULL)
                                                 : g_path_get_dirname(below);
    }
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    if (g_str_equal(whole, "/"))
        g_clear_pointer(&folder, g_free);
    return folder;
}

char *surroundings_find_header(const char *source, const char *name)
{
    for (int up = 0; up <= HEADERS_UP; up++) {
        g_autofree char *top = folder_above(source, up);
        if (!top)
            break;
        g_auto(Tree) tree = tree_of(top, HEADERS_DOWN);
        for (size_t i = 0; i < tree.folders->len; i++) {
            g_autofree char *path = g_build_filename(tree.folders->pdata[i], name, NULL);
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
                return g_strdup(tree.folders->pdata[i]);
        }
    }
    return NULL;
}

static bool is_of_device(const char *path)
{
    return text_has(path, "(?i)\\.(cl|clh|ocl|opencl|cuh)\\z");
}

/* A macro without arguments in a header of the host gives only its value, as a stated one. */
static bool defines(const char *path, const char *name)
{
    bool can_be_included = (is_of_device(path) || text_has(path, "(?i)\\.(h|hpp|inc)\\z")) &&
                           !strpbrk(path, "\"\r\n") && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autoptr(GString) text = can_be_included ? source_read_file(path, NULL) : NULL;
    g_autofree char *code =
        text && strstr(text->str, name) ? text_without_comments(text->str) : NULL;
    return code && (text_has(code, "(\\}|\\btypedef\\b[^;{}]*)\\s*\\b%s\\s*;", name) ||
                    text_has(code, "\\w[ \\t*]+%s\\s*\\([^;{}]*\\)\\s*\\{", name) ||
                    text_has(code, "^[\\w \\t]*constant_*\\b[\\w \\t]*\\b%s\\s*\\[[^;=]*=", name) ||
                    text_has(code, DEFINE "%s%s", name, is_of_device(path) ? "\\b" : "\\(") ||
                    text_has(code, "#\\s*ifndef\\s+%s\\s+#\\s*define\\s+%s[ \\t]+\\S", name, name));
}

GPtrArray *surroundings_find_definers(const char *source, const char *name)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *own = g_canonicalize_filename(source, NULL);
    for (int up = 0; up <= HOST_UP && found->len == 0; up++) {
        g_autofree char *top = folder_above(source, up);
        if (!top)
            break;
        g_auto(Tree) tree = tree_of(top, 1 + HOST_DOWN);
        for (size_t i = 0; i < MIN(tree.files->len, MOST_FILES_READ) && found->len < MOST_DEFINERS;
             i++) {
            g_autofree char *whole = g_canonicalize_filename(tree.files->pdata[i], NULL);
            if (!g_str_equal(whole, own) && defines(tree.files->pdata[i], name))
                g_ptr_array_add(found, g_strdup(tree.files->pdata[i]));
        }
    }
    return found;
}

static bool is_of_host(const char *path)
{
    return g_regex_match_simple("(\\.(c|cc|cpp|cxx|h|hh|hpp|py|mk|sh)|/Makefile|/CMakeLists.txt)$",
                                path, G_REGEX_RAW | G_REGEX_CASELESS, 0) &&
           g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* Other kernels state a value only as a default, under #ifndef. */
static void append_defaults(GString *text, const char *path)
{
    g_autoptr(GString) own = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                 ? file_read_text(path, MOST_HOST_BYTES, NULL)
                                 : NULL;
    g_autoptr(GPtrArray) defaults =
        text_matches(own ? own->str : "", "#\\s*ifndef\\s+(\\w+)\\s+(#\\s*define\\s+\\1\\b.*)");
    for (size_t i = 0; i < defaults->len; i++)
        g_string_append_printf(text, "%s\n", ((Match *)defaults->pdata[i])->groups[2]);
}

char *surroundings_read_host(const char *source)
{
    GString *text = g_string_new(NULL);
    for (int up = 0; up <= HOST_UP; up++) {
        g_autofree char *top = folder_above(source, up);
        if (!top)
            break;
        g_auto(Tree) tree = tree_of(top, 1 + HOST_DOWN);
        for (size_t i = 0; i < tree.files->len && text->len < MOST_HOST_BYTES; i++) {
            const char *path = tree.files->pdata[i];
            g_autoptr(GString) own =
                is_of_host(path) ? file_read_text(path, MOST_HOST_BYTES, NULL) : NULL;
            if (own)
                g_string_append_printf(text, "%s\n", own->str);
            else if (i < MOST_FILES_READ && is_of_device(path))
                append_defaults(text, path);
        }
    }
    return g_string_free(text, false);
}
