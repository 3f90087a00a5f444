/* What a sampled launch asks of the GPU's resources, for the estimate to put a time to. */
#pragma once
#include "warp/figures.h"
#include "warp/sample.h"

Workload workload_of_launch(const Sample *sample, const Occupancy *occupancy);
/* The estimate for one event alone, over the whole launch. */
double workload_event_ms(const Sample *sample, size_t event);
