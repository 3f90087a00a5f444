/* What a row of a dataset has beyond a profile; docs/datasets.md defines each figure. */
#pragma once

#include "profile/profile.h"
#include "warp/gpu.h"

/* With a GPU to model, AIWC's features and the warp figures too. What cannot be had costs a
 * warning, not the row. */
ExtraStage features_stage(const Gpu *gpu);
