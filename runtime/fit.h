/* Measures the figures of a GPU that oclude's model needs beyond its peaks. */
#pragma once

#include "rig.h"

/* Adds "architecture" and "fitted". `peak_gb_s` is that of global memory. */
bool fit_gpu(Rig *rig, double peak_gb_s, json_t *profile, GError **error);
