/* The few things that are worth changing in a kernel, in words, the largest saving first. */
#pragma once
#include "warp/summary.h"

/* Adds "findings" to a result that has "warp" and "estimate". */
void findings_describe(const Study *study, json_t *result);
