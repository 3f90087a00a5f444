/* A second instrumented kernel, made for one large launch. It leaves out each check that the
 * launch's numbers prove or that a probe has passed for all work-groups alike, and each counter
 * whose total follows from the probe. It only tells whether a check failed: the general kernel then
 * runs, and says where. */
#pragma once
#include "session/trial.h"

/* What is known of a launch before it runs: its geometry, and the values of its scalars. */
Specialisation specialisation_of(const Launch *launch);
/* Whether a whole launch like this probe is long enough to be worth another build. */
bool specialised_pays(const Session *session, const Trial *probe);
/* Sets `session->specialised` if one can be built. The probe's extents may grow a little. */
void specialised_prepare(Session *session, Trial *probe);
/* Runs the whole launch; NULL, with the time added to `wasted_ms`, if the general kernel must. */
Trial *specialised_run(Session *session, const Launch *launch, double *wasted_ms);
