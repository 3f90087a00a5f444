/* The result of `oclude compare`: what has changed, and whether that is allowed. */
#pragma once

#include "compare/compare.h"

/* KEY=PERCENT */
bool verdict_limit_is_valid(const char *limit);

/* Adds "outputs", or the reason why there is no such key. */
void verdict_describe_outputs(const Compared *compared, json_t *result);
/* Adds all the rest too. An error is what the command fails with. */
bool verdict_describe(const Compared *compared, const GPtrArray *limits, json_t *result,
                      GError **error);
