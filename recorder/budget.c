#include "budget.h"

#include "disk.h"
#include "log.h"
#include "recording/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define DISK_BLOCK 4096
#define HUGE_PAGE (2 << 20)

/* Faults on fresh pages cost more than the copy itself. */
bool block_allocate(Block *block)
{
    void *data = NULL;
    bool is_large = block->size >= HUGE_PAGE;
    if (posix_memalign(&data, is_large ? HUGE_PAGE : 64, block->size) != 0)
        return false;
    if (is_large)
        madvise(data, block->size / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    block->data = data;
    return true;
}

static uint64_t bytes_on_disk(const Block *block)
{
    return (block->size + DISK_BLOCK - 1) / DISK_BLOCK * DISK_BLOCK;
}

static bool take(_Atomic uint64_t *used, uint64_t bytes, uint64_t limit)
{
    uint64_t before = *used;
    while (before + bytes <= limit)
        if (atomic_compare_exchange_weak(used, &before, before + bytes))
            return true;
    return bytes == 0;
}

CaptureState budget_promise(const Block *blocks, size_t count, bool is_spare, uint64_t *promised)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += bytes_on_disk(&blocks[i]);
    /* Copies cost time even when they need no disk, so spare ones are held to what was copied. */
    if (is_spare && shared->copied_bytes + 2 * bytes > shared->budget_bytes / 2)
        return CAPTURE_OVER_SHARE;
    if (!take(&shared->used_bytes, bytes, shared->budget_bytes))
        return CAPTURE_OVER_BUDGET;
    shared->copied_bytes += 2 * bytes;
    *promised = bytes;
    return CAPTURE_KEPT;
}

void budget_give_back(uint64_t promised)
{
    shared->used_bytes -= promised;
}

typedef struct {
    char text[sizeof RECORDING_MEMORY + sizeof(HashName)];
} BlockPath;

static BlockPath path_of(const Block *block)
{
    BlockPath path;
    (void)snprintf(path.text, sizeof path.text, RECORDING_MEMORY "/%s",
                   memory_file_name(block->hash).text);
    return path;
}

static bool is_new(const Block *blocks, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (memcmp(&blocks[i].hash, &blocks[index].hash, sizeof(ContentHash)) == 0)
            return false;
    return !disk_has(path_of(&blocks[index]).text);
}

CaptureState budget_store(Block *blocks, size_t count, uint64_t *promised)
{
    uint64_t needed = 0;
    for (size_t i = 0; i < count; i++) {
        blocks[i].hash = hash_contents(blocks[i].data, blocks[i].size);
        needed += is_new(blocks, i) ? bytes_on_disk(&blocks[i]) : 0;
    }
    if (needed > *promised) {
        if (!take(&shared->used_bytes, needed - *promised, shared->budget_bytes))
            return CAPTURE_OVER_BUDGET;
        *promised = needed;
    }
    if (needed && disk_check_room(needed, 0))
        return CAPTURE_NO_ROOM;
    for (size_t i = 0; i < count; i++) {
        if (!is_new(blocks, i))
            continue;
        if (!disk_write(path_of(&blocks[i]).text, blocks[i].data, blocks[i].size))
            return CAPTURE_NO_ROOM;
        *promised -= bytes_on_disk(&blocks[i]);
    }
    return CAPTURE_KEPT;
}
