/* The files of memory/, and the budget of disk that all processes share for them. A file is named
 * by its contents, so memory that has not changed is stored once. */
#pragma once

#include "recording/format.h"

typedef struct {
    char *data;
    size_t size;
    ContentHash hash; /* once it is stored */
} Block;

bool block_allocate(Block *block);

/* Sets room aside for the blocks, which also bounds the memory of the copies under way. A spare
 * capture must leave half of the budget to kernels that are still to come. */
CaptureState budget_promise(const Block *blocks, size_t count, bool is_spare, uint64_t *promised);
void budget_give_back(uint64_t promised);
/* All or none. It draws on the promise first. */
CaptureState budget_store(Block *blocks, size_t count, uint64_t *promised);
