/* Measures the figures of a GPU that oclude's model needs beyond its peaks. */
#pragma once

#include "rig.h"

/* Adds "architecture" and "fitted". */
bool fit_gpu(Rig *rig, json_t *profile, GError **error);
