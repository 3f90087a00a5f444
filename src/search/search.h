/* Finds a valid launch for a kernel, and vouches for it on all work-groups. */
#pragma once

#include "search/geometry.h"
#include "search/trial.h"

/* The full-size guarded run of the launch that was found. Appends to `warnings`. */
Trial *search_launch(Bench *bench, const Shaper *shaper, json_t *warnings, GError **error);
/* The same launch with the buffer contents of another sample. */
Trial *search_resample(Bench *bench, const Trial *first, uint64_t sample, GError **error);
