/* What the folders around a source hold: its headers, and the text of its host program. */
#pragma once

#include <glib.h>

/* The nearest folder in which an #include of that name finds a file, or NULL. */
char *surroundings_find_header(const char *source, const char *name);
/* Files near the source that define that name, the nearest first. */
GPtrArray *surroundings_find_definers(const char *source, const char *name);
/* The host's sources and build files, and the defaults of other kernels, nearest first. */
char *surroundings_read_host(const char *source);
