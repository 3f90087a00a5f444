/* The user's files, with errors that name them. */
#pragma once

#include "base/json.h"
#include "base/status.h"

/* In any letter case; `extension` is in lower case, with its dot. */
bool file_has_extension(const char *path, const char *extension);

/* Without its byte order mark. Refuses more than `limit` bytes, and NULs. "-" is the standard
 * input. */
GString *file_read_text(const char *path, size_t limit, GError **error);
bool file_write(const char *path, const void *data, size_t size, GError **error);
bool file_make_folder(const char *path, GError **error);
/* A file, or a folder with all in it. It follows no link. */
bool file_remove_tree(const char *path);
/* This user's folder under TMPDIR; NULL if it cannot be made, or another user has its name. */
char *file_own_temporary_folder(void);

/* Appends the paths below a folder that have the extension, sorted, but not hidden ones. */
bool file_find_all(const char *folder, const char *extension, GPtrArray *paths, GError **error);

/* A short hash of a regular file's contents; NULL if it cannot be read. */
char *file_digest(const char *path);
/* The same of a text. Both start with a letter, so that no spreadsheet takes them for numbers. */
char *text_digest(const char *text, size_t size);

/* Yields false, with errno as the reason. */
#define fail_file(error, verb, path)                                                               \
    fail_at(error, STATUS_INPUT_ERROR, path, 0, "cannot %s %s: %s", verb, path, g_strerror(errno))
