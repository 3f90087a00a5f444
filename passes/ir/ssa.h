/* Restores static single assignment form after edges were added. */
#pragma once

#include "ir/cfg.h"
#include "ir/kernel.h"

/* `before` is the graph without the new edges. A value that one of them jumps over reaches its uses
 * through phis with TAG_MERGE, and is undefined along that edge. */
void ssa_repair(Kernel *kernel, const Cfg *before);
