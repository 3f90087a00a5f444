/* Files in memory: nothing to clean up, however the process ends. */
#pragma once

#include <glib.h>

/* Closed on exec. */
int memory_file_new(const void *data, size_t size);
/* All that the file holds, as a new string; the file is emptied. */
GString *memory_file_take(int fd);
