/* What a batch knows a kernel's source by, so that rows of two versions are never mixed. Resuming
 * checks every file that has rows, maybe on a machine without the device, so it compiles nothing.
 *
 * A digest is words with spaces between them. The first is a hash of the file and of the headers
 * that its #include lines spell out, whatever #if is around them; a file that does not compile has
 * that too. If the front end has read other headers, such as one that a macro names, a hash of
 * those follows, and then their paths, escaped as in a URI. */
#pragma once

#include "batch/worklist.h"
#include "compile/compiler.h"

/* `compiler` is NULL if the entry does not compile. NULL for a file that cannot be read. */
char *digest_new(const Entry *entry, const Compiler *compiler);
/* Whether the files are as they were when the digest was made. */
bool digest_is_current(const char *digest, const Entry *entry);
/* Whether they agree as far as both go: rows of release 1.0 have only the first word. */
bool digests_agree(const char *first, const char *second);

static inline bool digest_lists_headers(const char *digest)
{
    return digest && strchr(digest, ' ');
}

/* Yields false. */
bool fail_source_changed(const Entry *entry, GError **error);
