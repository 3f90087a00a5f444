/* The hashes of a recording, which are XXH3's. They tell contents apart and show damage, and are no
 * defence against forgery. The recorder shares this file. */
#pragma once

#include "recording/format.h"

ContentHash hash_contents(const void *data, size_t size);
uint64_t hash_short(const void *data, size_t size, uint64_t seed);
/* Never zero. */
uint64_t kernel_name_hash(const char *name, size_t length);
uint32_t entry_checksum(EntryKind kind, const void *body, size_t size);

typedef struct {
    char text[40];
} HashName;

/* Of a file of memory/, with its extension. */
HashName memory_file_name(ContentHash hash);
/* Of a program or a binary. */
HashName short_hash_name(uint64_t hash);
