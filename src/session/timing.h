/* Times of the user's own kernel, and their statistics. */
#pragma once

#include "session/session.h"

typedef struct Timing Timing;

Timing *timing_new(Session *session);
void timing_free(Timing *timing);

/* The first call of either also runs a launch that is not counted, to keep the driver's compile
 * and its first transfer out. */
bool timing_take_one(Timing *timing, const Launch *launch, GError **error);
bool timing_take_until_settled(Timing *timing, const Launch *launch, GError **error);

/* The median. */
double timing_device_ms(const Timing *timing);
/* NULL when the samples look sound. */
char *timing_warning(const Timing *timing);
/* Adds "time_ms" to a result. */
void timing_describe(const Timing *timing, json_t *result);
/* One of its clocks, from at least one double. */
json_t *timing_summary(const GArray *samples);
