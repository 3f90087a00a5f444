#include "compile/cache.h"

#include "base/files.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>

/* An entry is the SHA-256 of its key and its JSON text, then that text. */
#define ENTRY_FOLDER "v1"
#define LOG_FOLDER "tuning"
#define CHECKSUM_LENGTH 64
/* Trimming reads the whole folder, so it happens about once per this share of the limit. */
#define TRIM_SHARE (1.0 / 64)

typedef struct {
    char *path;
    int64_t used_ns;
    uint64_t size;
} Entry;

static char *cache_path(const char *folder, const char *name)
{
    return g_build_filename(g_get_user_cache_dir(), PACKAGE, folder, name, NULL);
}

char *cache_binaries_folder(void)
{
    return cache_path("recorded", NULL);
}

bool cache_holds(const char *path)
{
    g_autofree char *logs = cache_path(LOG_FOLDER, "/");
    return g_str_has_prefix(path, logs);
}

static char *checksum_of(const char *key, const char *text)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)key, -1);
    g_checksum_update(checksum, (const guchar *)text, -1);
    return g_strdup(g_checksum_get_string(checksum));
}

char *cache_program_identity(const char *path)
{
    GStatBuf info = {0};
    g_stat(path, &info);
    return g_strdup_printf("%jd %jd.%09ld", (intmax_t)info.st_size, (intmax_t)info.st_mtim.tv_sec,
                           info.st_mtim.tv_nsec);
}

char *cache_key(const json_t *ingredients)
{
    char *text = json_dumps(ingredients, JSON_COMPACT);
    char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    free(text);
    return key;
}

json_t *cache_lookup(const char *key)
{
    g_autofree char *path = cache_path(ENTRY_FOLDER, key);
    g_autofree char *contents = NULL;
    size_t size = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &contents, &size, NULL) || size <= CHECKSUM_LENGTH)
        return NULL;
    const char *text = contents + CHECKSUM_LENGTH;
    g_autofree char *checksum = checksum_of(key, text);
    if (memcmp(checksum, contents, CHECKSUM_LENGTH) != 0)
        return NULL;
    utimensat(AT_FDCWD, path, NULL, 0);
    return json_loads(text, 0, NULL);
}

static int newer_first(const void *a, const void *b)
{
    int64_t first = ((const Entry *)a)->used_ns;
    int64_t second = ((const Entry *)b)->used_ns;
    return (first < second) - (first > second);
}

static void trim(const char *folder, uint64_t limit_bytes)
{
    g_autofree char *whole = cache_path(folder, NULL);
    g_autoptr(GDir) dir = g_dir_open(whole, 0, NULL);
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry));
    for (const char *name = NULL; dir && (name = g_dir_read_name(dir));) {
        GStatBuf info = {0};
        char *path = cache_path(folder, name);
        g_stat(path, &info);
        Entry entry = {path, info.st_mtim.tv_sec * 1000000000 + info.st_mtim.tv_nsec, info.st_size};
        g_array_append_val(entries, entry);
    }
    g_array_sort(entries, newer_first);

    uint64_t total = 0;
    for (size_t i = 0; i < entries->len; i++) {
        Entry *entry = &g_array_index(entries, Entry, i);
        total += MAX(entry->size, 1);
        if (total > limit_bytes)
            (void)g_remove(entry->path);
        g_free(entry->path);
    }
}

void cache_store(const char *key, const json_t *entry)
{
    char *text = json_dumps(entry, JSON_COMPACT);
    g_autofree char *checksum = checksum_of(key, text);
    g_autofree char *contents = g_strconcat(checksum, text, NULL);
    free(text);

    /* A limit on the size of files is then like a full disk. */
    (void)signal(SIGXFSZ, SIG_IGN);
    g_autofree char *folder = cache_path(ENTRY_FOLDER, NULL);
    g_autofree char *path = cache_path(ENTRY_FOLDER, key);
    g_mkdir_with_parents(folder, 0700);
    g_file_set_contents_full(path, contents, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);

    const char *setting = g_getenv("OCLUDE_CACHE_MB");
    double limit_mb = setting ? g_ascii_strtod(setting, NULL) : CACHE_DEFAULT_MB;
    double limit_bytes = CLAMP(limit_mb, 0, 1e9) * (1 << 20);
    if (g_random_double() * TRIM_SHARE * limit_bytes <= (double)strlen(contents))
        trim(ENTRY_FOLDER, (uint64_t)limit_bytes);
}

void cache_clear(void)
{
    trim(ENTRY_FOLDER, 0);
    trim(LOG_FOLDER, 0);
    g_autofree char *binaries = cache_binaries_folder();
    file_remove_tree(binaries);
}
