/* Why one configuration beats another, from their counts and the warp model. */
#pragma once

#include "base/json.h"

/* From two of evaluate_study's results: "model", "level", "figures", and "reasons", which are the
 * figures that have improved, in words. */
json_t *why_compare(const json_t *best, const json_t *first);
