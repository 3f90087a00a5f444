/* What the host tells the passes about the one launch that a lean kernel is made for.
 * src/search/lean.c writes it, and docs/architecture.md lists the keys. */
#pragma once
#include "analysis/interval.h"
#include "ir/kernel.h"

/* The values of an id, a size, a scalar argument or a load from an input; false for any other. */
bool given_interval(Kernel *kernel, LLVMValueRef value, Interval *interval);
/* An object's bytes, or pixels along its axis. With `stretched`, as many as the host would add. */
uint64_t given_extent(const Kernel *kernel, size_t object, bool stretched);
uint64_t given_group_size(const Kernel *kernel);
/* How often the probe left `block` by each successor, or by returning; NULL for a block of ours. */
json_t *given_edges(const Kernel *kernel, LLVMBasicBlockRef block);
