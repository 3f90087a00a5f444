/* A kernel's control-flow graph with the exact runs of one launch; docs/datasets.md has its keys.
 */
#pragma once

#include "session/trial.h"

/* The facts must be of a plan with INSTRUMENT_GRAPH. */
json_t *graph_to_json(const Facts *facts, const Outcome *outcome);
