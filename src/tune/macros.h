/* What Kernel Tuner gives a source beside its parameters, so that kernels written for it build. */
#pragma once

#include "tune/problem.h"

/* NAME=VALUE for those of block_size_*, grid_size_* and kernel_tuner that the source mentions and
 * the job does not define. */
GPtrArray *macros_wanted(const TuningProblem *problem, const ConfiguredJob *job);

/* An unroll factor of 0 stands for none, and clang refuses it. Returns the source without the
 * pragmas that have such a factor; NULL if it has none. */
GBytes *macros_drop_unrolling(const TuningProblem *problem, const json_t *configuration);
