/* The user's files as one text. Each starts with a #line, so that messages name it. */
#pragma once

#include "base/status.h"

#define MAX_SOURCE_BYTES (16 << 20)

/* Of a file that a C++ host includes as a raw string, this gives what is in the string. */
GString *source_read_file(const char *path, GError **error);
/* "-" is the standard input. */
GBytes *source_read(const GPtrArray *files, GError **error);
/* The source, after the declarations and then the files. */
GBytes *source_after(const GPtrArray *declarations, const GPtrArray *preludes, GBytes *source);
/* Blanks out each #include of those names. */
GBytes *source_without_headers(const GPtrArray *names, GBytes *source);
/* The part of that text that is from one of the files. */
GBytes *source_of_file(GBytes *source, const GPtrArray *files, size_t index);
/* What source_read took from the standard input, with any later files. */
char *source_of_standard_input(GBytes *source);
/* The name that messages and results use for a file. */
const char *source_name(const char *file);
