/* Which blocks every work-item of a group executes equally often. The answer errs towards
 * "divergent", since barriers and jumps out of loops rest on it. */
#pragma once

#include "cfg.h"
#include "kernel.h"

/* The divergent nodes of `cfg`. */
Bits *divergent_blocks(Kernel *kernel, const Cfg *cfg);
