/* The strategy `estimate`: the model says which configurations are worth timing first. */
#pragma once

#include "session/pool.h"
#include "tune/evaluate.h"

/* All indices of the space: the reference, and then by their estimates. Those that have none come
 * last. */
size_t *shortlist_by_estimate(const TuningProblem *problem, const Reference *reference,
                              const Gpu *gpu, Pool *pool);
