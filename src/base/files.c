#include "base/files.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define OPEN_FOLDERS 8

static const char byte_order_mark[] = "\xef\xbb\xbf";

bool file_has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path);
    return length >= strlen(extension) &&
           g_ascii_strcasecmp(path + length - strlen(extension), extension) == 0;
}

static bool read_stream(const char *path, size_t limit, GString *text, GError **error)
{
    FILE *file = g_str_equal(path, "-") ? stdin : fopen(path, "rb");
    if (!file)
        return fail_at(error, STATUS_INPUT_ERROR, path, 0, "%s: %s", path, g_strerror(errno));
    char chunk[1 << 16];
    while (text->len <= limit && !feof(file) && !ferror(file))
        g_string_append_len(text, chunk, (gssize)fread(chunk, 1, sizeof chunk, file));
    int failure = ferror(file) ? errno : 0;
    if (file != stdin)
        (void)fclose(file);
    return !failure ||
           fail_at(error, STATUS_INPUT_ERROR, path, 0, "%s: %s", path, g_strerror(failure));
}

/* A tuner reads its source for each configuration, and the standard input comes only once. */
static bool read_up_to(const char *path, size_t limit, GString *text, GError **error)
{
    static GMutex lock;
    static char *input;
    if (!g_str_equal(path, "-"))
        return read_stream(path, limit, text, error);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (input)
        return g_string_append(text, input);
    bool is_read = read_stream(path, limit, text, error);
    input = g_strdup(text->str);
    return is_read;
}

GString *file_read_text(const char *path, size_t limit, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *name = g_str_equal(path, "-") ? "<stdin>" : path;
    if (!read_up_to(path, limit, text, error))
        return NULL;
    if (text->len > limit)
        error_set(error, STATUS_INPUT_ERROR, name, 0,
                  "%s: the file is larger than the limit of %zu MiB", name, limit >> 20);
    else if (strlen(text->str) != text->len)
        error_set(error, STATUS_INPUT_ERROR, name, 0,
                  "%s: the file has NUL bytes, so it is binary or UTF-16; save it as UTF-8", name);
    else if (g_str_has_prefix(text->str, byte_order_mark))
        return g_string_erase(g_steal_pointer(&text), 0, strlen(byte_order_mark));
    else
        return g_steal_pointer(&text);
    return NULL;
}

bool file_write(const char *path, const void *data, size_t size, GError **error)
{
    FILE *file = fopen(path, "wb");
    bool written = file && (size == 0 || fwrite(data, 1, size, file) == size);
    return (file && fclose(file) == 0 && written) || fail_file(error, "write", path);
}

bool file_make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 || fail_file(error, "create", path);
}

static int remove_entry(const char *path, const struct stat *info G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

bool file_remove_tree(const char *path)
{
    return nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0;
}

char *file_own_temporary_folder(void)
{
    g_autofree char *folder = g_strdup_printf("%s/" PACKAGE "-%u", g_get_tmp_dir(), getuid());
    struct stat info;
    mkdir(folder, 0700);
    bool is_ours = lstat(folder, &info) == 0 && S_ISDIR(info.st_mode) && info.st_uid == getuid();
    return is_ours ? g_steal_pointer(&folder) : NULL;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool file_find_all(const char *folder, const char *extension, GPtrArray *paths, GError **error)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
    g_autoptr(GPtrArray) inside = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = NULL; dir && (name = g_dir_read_name(dir));)
        if (*name != '.')
            g_ptr_array_add(inside, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(inside, by_name);
    for (size_t i = 0; i < inside->len; i++) {
        const char *path = inside->pdata[i];
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (file_has_extension(path, extension))
                g_ptr_array_add(paths, g_strdup(path));
            /* A link could lead in a circle. */
        } else if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
                   !file_find_all(path, extension, paths, error)) {
            return false;
        }
    }
    return dir;
}

char *text_digest(const char *text, size_t size)
{
    g_autofree char *sum =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text, size);
    return g_strdup_printf("h%.16s", sum);
}

char *file_digest(const char *path)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, false, NULL) : NULL;
    return file ? text_digest(g_mapped_file_get_contents(file), g_mapped_file_get_length(file))
                : NULL;
}
