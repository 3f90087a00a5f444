/* The time that the modelled GPU would take: a launch, and then whichever of its resources is busy
 * for longest, since they all work at once. */
#pragma once
#include "warp/summary.h"

/* Adds "estimate" to a result that has "counts" and "warp", and to each of its lines a "share". */
void estimate_describe(const Study *study, json_t *result);

/* How long one event keeps the GPU's busiest resource for it occupied, over the whole launch. */
double estimate_event_ms(const Study *study, size_t event);
double estimate_issue_ms(const Gpu *gpu, double instructions);
