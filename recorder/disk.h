/* The recording's other files. Paths are relative to its folder, and all is for this user alone. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Returns errno. The program must keep room for its own files, and must not get the signal for a
 * file past its limit. */
int disk_check_room(size_t more_bytes, size_t file_bytes);

bool disk_has(const char *path);
bool disk_make_folder(const char *path);
/* Whole or not at all, with the folders above it. */
bool disk_write(const char *path, const void *data, size_t size);

/* Of any regular file up to `limit` bytes, with a NUL after them; NULL if there is none. */
char *read_whole_file(const char *path, size_t limit, size_t *size);
/* For free(); NULL without memory. */
char *text_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));

void free_text(char **text);
#define AUTO_TEXT __attribute__((cleanup(free_text))) char *
