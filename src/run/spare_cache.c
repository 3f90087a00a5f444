#include "run/spare_cache.h"

#include <ftw.h>
#include <stdio.h>

#define OPEN_FOLDERS 8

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

static int remove_entry(const char *path, const struct stat *info G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

void spare_cache_free(char *path)
{
    if (path)
        nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    g_free(path);
}
