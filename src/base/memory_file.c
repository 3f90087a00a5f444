#include "base/memory_file.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

int memory_file_new(const void *data, size_t size)
{
    int fd = memfd_create("oclude", MFD_CLOEXEC);
    if (fd < 0 || pwrite(fd, data, size, 0) != (ssize_t)size)
        g_error("cannot make a file in memory: %s", g_strerror(errno));
    return fd;
}

GString *memory_file_take(int fd)
{
    GString *text = g_string_new(NULL);
    char chunk[1 << 16];
    ssize_t got = 0;
    while ((got = pread(fd, chunk, sizeof chunk, (off_t)text->len)) > 0)
        g_string_append_len(text, chunk, got);
    if (text->len > 0 && ftruncate(fd, 0) == 0)
        lseek(fd, 0, SEEK_SET);
    return text;
}
