#include "disk.h"

#include "log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* What stays free: this much, or an eighth of a smaller disk. */
#define SPARE_BYTES (UINT64_C(64) << 20)

char *text_printf(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = NULL;
    if (vasprintf(&text, format, args) < 0)
        text = NULL;
    va_end(args);
    return text;
}

void free_text(char **text)
{
    free(*text);
}

int disk_check_room(size_t more_bytes, size_t file_bytes)
{
    struct rlimit limit;
    struct statvfs disk;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && file_bytes > limit.rlim_cur)
        return EFBIG;
    if (statvfs(recording_folder, &disk) != 0 || disk.f_blocks == 0)
        return 0;
    uint64_t eighth = disk.f_blocks * disk.f_frsize / 8;
    uint64_t spare = eighth < SPARE_BYTES ? eighth : SPARE_BYTES;
    return disk.f_bavail * disk.f_frsize >= more_bytes + spare ? 0 : ENOSPC;
}

bool disk_has(const char *path)
{
    AUTO_TEXT whole = text_printf("%s/%s", recording_folder, path);
    return whole && access(whole, F_OK) == 0;
}

static void make_parents(char *whole)
{
    for (char *slash = whole + strlen(recording_folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(whole, 0700);
        *slash = '/';
    }
}

bool disk_make_folder(const char *path)
{
    AUTO_TEXT whole = text_printf("%s/%s/", recording_folder, path);
    if (whole)
        make_parents(whole);
    return disk_has(path);
}

static bool write_all(int file, const char *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file, data + done, size - done);
        if (written <= 0 && errno != EINTR)
            return false;
        done += written > 0 ? written : 0;
    }
    return true;
}

bool disk_write(const char *path, const void *data, size_t size)
{
    AUTO_TEXT whole = text_printf("%s/%s", recording_folder, path);
    AUTO_TEXT draft = text_printf("%s/%s.XXXXXX", recording_folder, path);
    if (!whole || !draft || disk_check_room(size, size))
        return false;
    make_parents(whole);
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return false;
    bool written = write_all(file, data, size);
    written = close(file) == 0 && written && rename(draft, whole) == 0;
    if (!written)
        unlink(draft);
    return written;
}

char *read_whole_file(const char *path, size_t limit, size_t *size)
{
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode) || (size_t)info.st_size > limit)
        return NULL;
    FILE *file = fopen(path, "re");
    char *data = file ? malloc(info.st_size + 1) : NULL;
    if (data) {
        *size = fread(data, 1, info.st_size, file);
        data[*size] = '\0';
    }
    if (file)
        (void)fclose(file);
    return data;
}
