/* Preloaded, this adds the name of each variable that oclude itself reads to the file getenv.log.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void log_name(const char *name)
{
    int fd = open("getenv.log", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (fd < 0)
        return;
    dprintf(fd, "%s\n", name);
    close(fd);
}

char *getenv(const char *name)
{
    if (strcmp(program_invocation_short_name, "oclude") == 0)
        log_name(name);
    size_t length = strlen(name);
    for (char **entry = environ; entry && *entry; entry++)
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
            return *entry + length + 1;
    return NULL;
}
