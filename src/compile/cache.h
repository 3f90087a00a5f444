/* Compiled kernels and searches under XDG_CACHE_HOME/oclude, a file per entry. Entries are written
 * atomically and carry a checksum, so concurrent runs need no lock and damage only costs time. */
#pragma once

#include "base/json.h"

/* The least recently used entries go when the cache grows past this; OCLUDE_CACHE_MB changes it. */
#define CACHE_DEFAULT_MB 256

/* Stands for a program's version without running it. */
char *cache_program_identity(const char *path);
/* Hashes any JSON into a key. */
char *cache_key(const json_t *ingredients);
/* NULL on a miss. */
json_t *cache_lookup(const char *key);
/* Does its best; a cache that cannot be written is no error. */
void cache_store(const char *key, const json_t *entry);
/* Whether the path is that of a tuning log in the cache. */
bool cache_holds(const char *path);
/* Where recordings leave the sources of the binaries that programs keep. */
char *cache_binaries_folder(void);
/* Removes those and the logs too. */
void cache_clear(void);
