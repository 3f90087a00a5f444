/* Preloaded, this leaves no room for files under $FULL_FOLDER. A real small disk would need a
 * mount, which containers and chroots refuse. */
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

static bool is_on_full_disk(const char *path)
{
    const char *folder = getenv("FULL_FOLDER");
    char real[PATH_MAX];
    return folder && realpath(path, real) && strncmp(real, folder, strlen(folder)) == 0;
}

ssize_t write(int fd, const void *buf, size_t n)
{
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    if (is_on_full_disk(path)) {
        errno = ENOSPC;
        return -1;
    }
    ssize_t (*next)(int, const void *, size_t) = dlsym(RTLD_NEXT, "write");
    return next(fd, buf, n);
}

int statvfs(const char *file, struct statvfs *buf)
{
    int (*next)(const char *, struct statvfs *) = dlsym(RTLD_NEXT, "statvfs");
    int status = next(file, buf);
    if (status == 0 && is_on_full_disk(file))
        buf->f_bfree = buf->f_bavail = 0;
    return status;
}
