/* What is known about the one launch that a kernel is specialised for: the plan's Specialisation,
 * asked in the terms of the IR. */
#pragma once
#include "analysis/interval.h"
#include "ir/kernel.h"

/* The values of an id, a size, a scalar argument or a load from an input; false for any other. */
bool known_interval(Kernel *kernel, LLVMValueRef value, Interval *interval);
/* An object's bytes, or pixels along its axis. With `stretched`, as many as the host would add. */
uint64_t known_extent(const Kernel *kernel, size_t object, bool stretched);
uint64_t known_group_size(const Kernel *kernel);
/* How often the probe left `block` by each successor, or by returning; NULL for a block of ours. */
BlockExits *known_exits(const Kernel *kernel, LLVMBasicBlockRef block);
/* 0 for a way that the probe did not count; `exits` may be NULL. */
int64_t known_exit_count(const BlockExits *exits, size_t way);
