/* The headers that a source names, found in its text alone: under every #if, and also when it does
 * not compile. An #include of a macro is not followed. */
#pragma once

#include <glib.h>

#define MAX_HEADER_BYTES (64 << 20)

/* Their paths, each file once, in the order in which they are first met. `folders` are of -I. */
GPtrArray *headers_spelt_out(const char *path, const GPtrArray *folders);
