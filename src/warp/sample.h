/* Traces as much of a launch as a fixed amount of memory holds, and replays it. */
#pragma once
#include "warp/replay.h"

/* `counted` is the valid whole launch, which says how long the tapes will be. */
Replay *sample_launch(const Gpu *gpu, Capture *capture, const Program *program,
                      const Trial *counted, GError **error);
