/* Weighs findings by estimating the launch again, with each one's flaws mended. */
#pragma once
#include "warp/findings.h"

/* Leaves the few that are worth a reader's time, the largest saving first. Coarsening yields to
 * a smaller saving that a small edit gives. */
GArray *savings_rank(GArray *findings, const Sample *sample);
