/* A replay as figures for the whole launch, in total and per source line. */
#pragma once
#include "session/counts.h"
#include "warp/replay.h"

/* The bytes of global memory that the launch reads, writes, or does either to. */
typedef struct {
    double read;
    double written;
    double touched;
} Reach;

/* What the parts of an explanation are made from. */
typedef struct {
    const Gpu *gpu;
    const Capture *capture;
    const Replay *replay;
    Reach reach;
    const Counts *counts;
} Study;

Study summary_study(const Gpu *gpu, const Capture *capture, const Replay *replay);

/* Adds "warp" and "lines" to the result. `program` and `counted` give each line's exact runs. */
void summary_describe(const Study *study, const Program *program, const Trial *counted,
                      json_t *result);
