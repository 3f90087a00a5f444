#include "run/driver_cache.h"

#include "base/files.h"

#include <sys/statvfs.h>
#include <unistd.h>

#define CACHE_VARIABLE "POCL_CACHE_DIR"
#define LEAST_FREE_BYTES (4 << 20)

static char *usual_folder(void)
{
    const char *chosen = g_getenv(CACHE_VARIABLE);
    return chosen ? g_strdup(chosen)
                  : g_build_filename(g_get_user_cache_dir(), "pocl", "kcache", NULL);
}

GStrv driver_cache_environment(const char *spare)
{
    GStrv environment = g_get_environ();
    if (!spare && g_getenv(CACHE_VARIABLE))
        return environment;
    g_autofree char *cache = spare ? g_strdup(spare) : usual_folder();
    if (g_mkdir_with_parents(cache, 0700) != 0 || access(cache, W_OK) != 0) {
        g_autofree char *temporary = file_own_temporary_folder();
        if (!temporary)
            return environment;
        g_free(cache);
        cache = g_build_filename(temporary, "pocl", NULL);
    }
    return g_environ_setenv(environment, CACHE_VARIABLE, cache, true);
}

static bool is_full(const char *folder)
{
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 && disk.f_blocks > 0 &&
           disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES;
}

/* TMPDIR stands in for a cache that cannot be used, so that alone is no excuse. */
bool driver_cache_check_room(GError **error)
{
    const char *temporary = g_get_tmp_dir();
    g_autofree char *cache = usual_folder();
    if (is_full(temporary))
        return fail(error, STATUS_INPUT_ERROR, "the driver needs room in %s, whose disk is full",
                    temporary);
    return access(temporary, W_OK) == 0 ||
           (g_mkdir_with_parents(cache, 0700) == 0 && access(cache, W_OK) == 0 &&
            !is_full(cache)) ||
           fail(error, STATUS_INPUT_ERROR,
                "the driver can write neither to %s nor to %s; set TMPDIR to a folder with room",
                cache, temporary);
}

bool spare_cache_may_help(const GError *failure)
{
    /* What the driver's compiler finds in the source is not its cache's doing. */
    return status_of(failure) == STATUS_CRASH ||
           (status_of(failure) == STATUS_UNSUPPORTED && !strstr(failure->message, "error:"));
}

char *spare_cache_new(void)
{
    return g_dir_make_tmp(PACKAGE "-pocl-XXXXXX", NULL);
}

void spare_cache_free(char *path)
{
    if (path)
        file_remove_tree(path);
    g_free(path);
}
