/* Replays a sample of a launch, and scales it to the whole. */
#pragma once
#include "warp/replay.h"

/* `counted` is the valid whole launch of `program`, which says how often each block runs. */
Replay *sample_launch(const Gpu *gpu, Capture *capture, const Trial *counted, GError **error);
