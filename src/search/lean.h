/* A second instrumented kernel, made for one large launch. It leaves out each check that the
 * launch's numbers prove or that a probe has passed for all work-groups alike, and each counter
 * whose total follows from the probe. It only tells whether a check failed: the general kernel then
 * runs, and says where. */
#pragma once
#include "search/trial.h"

/* Whether a whole launch like this probe is long enough to be worth another build. */
bool lean_pays(const Bench *bench, const Trial *probe);
/* Sets `bench->lean` if one can be built. The probe's extents may grow a little. */
void lean_prepare(Bench *bench, Trial *probe);
/* Runs the whole launch; NULL, with the time added to `wasted_ms`, if the general kernel must. */
Trial *lean_run(Bench *bench, const Launch *launch, double *wasted_ms);
