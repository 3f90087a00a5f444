/* Sums a sample up, for the whole launch and per source line. */
#pragma once
#include "session/counts.h"
#include "warp/figures.h"
#include "warp/sample.h"

WarpFigures summary_of_launch(const Sample *sample, const Counts *counts);
/* An array of LineFigures, by file and line. `runs` holds LineRuns. */
GArray *summary_by_line(const Sample *sample, const GArray *runs);
