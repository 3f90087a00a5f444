/* The stages of timeline_new, in their order. Each may use what those before it have filled in. */
#pragma once

#include "timeline/timeline.h"

void summarise_programs(Timeline *timeline);
void summarise_kernels(Timeline *timeline);
void measure_devices(Timeline *timeline);
void find_rebuilds(Timeline *timeline);
void find_round_trips(Timeline *timeline);
void find_blocking(Timeline *timeline);
void find_heavy_transfers(Timeline *timeline);

/* Of a program that was built, or has a kernel. */
ProgramSummary *program_summary(const Timeline *timeline, ProgramName name);

/* Whether so much time is worth a finding, beside all the work of the devices. */
bool is_worth_telling(const Timeline *timeline, int64_t ns);
