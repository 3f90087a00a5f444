#include "recording/hash.h"

#include <inttypes.h>
#include <stdio.h>

/* Compiled in, so that the recorder brings no library into the user's process. */
#define XXH_INLINE_ALL
#include <xxhash.h>

ContentHash hash_contents(const void *data, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (ContentHash){hash.high64, hash.low64};
}

uint64_t hash_short(const void *data, size_t size, uint64_t seed)
{
    return XXH3_64bits_withSeed(data, size, seed);
}

uint64_t kernel_name_hash(const char *name, size_t length)
{
    return hash_short(name, length, 0) | 1;
}

uint32_t entry_checksum(EntryKind kind, const void *body, size_t size)
{
    return (uint32_t)hash_short(body, size, 0) ^ kind;
}

HashName memory_file_name(ContentHash hash)
{
    HashName name;
    (void)snprintf(name.text, sizeof name.text, "%016" PRIx64 "%016" PRIx64 ".raw", hash.high,
                   hash.low);
    return name;
}

HashName short_hash_name(uint64_t hash)
{
    HashName name;
    (void)snprintf(name.text, sizeof name.text, "%016" PRIx64, hash);
    return name;
}
