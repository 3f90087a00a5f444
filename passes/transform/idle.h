/* The work-items that write neither to global memory nor to an image. */
#pragma once
#include "ir/cfg.h"
#include "ir/kernel.h"

/* Whether a probe tells how many there are: none, or the same ones in each work-group. `varying`
 * has the blocks that groups may run differently. */
bool idle_repeats(Kernel *kernel, const Cfg *cfg, const Bits *varying);
/* Counter 0 starts at one in every work-item, and its first write clears it. */
void idle_count(Kernel *kernel);
