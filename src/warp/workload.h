/* What a sampled launch asks of the GPU's resources, for the estimate to put a time to. */
#pragma once
#include "warp/figures.h"
#include "warp/sample.h"

/* A copy of a replay's sums. Findings edit it, to learn what the launch would take without a flaw.
 */
typedef struct {
    const Sample *sample;
    Traffic *traffic; /* per event, like the next two */
    EventCost *costs;
    double *turns; /* of atomics or stores where they crowd most, in the whole launch */
    Flow *flows;   /* per block */
    double groups;
    double resident_groups; /* on one unit at a time */
    double resident_items;
    double local_passes; /* that an edit has added */
    double issue_factor; /* on all instructions */
    double path_factor;  /* on what one warp does */
    double spill_factor;
    double miss_factor; /* on its waits for memory alone */
} Scenario;

Scenario scenario_of(const Sample *sample);
void scenario_clear(Scenario *scenario);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scenario, scenario_clear)

Workload workload_of(const Scenario *scenario);
/* The estimate for one event alone, over the whole launch. */
double workload_event_ms(const Sample *sample, size_t event);
/* What all warps together wait for, in the traced work-groups. */
Path workload_all_paths(const Replay *replay, const Flow *flows, const EventCost *costs);
