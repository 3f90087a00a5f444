/* A second count from a driver whose handling of branches around barriers can go wrong without a
 * sign. The passes avoid the shapes that are known to; this catches the others. */
#pragma once
#include "session/trial.h"

/* Repeats a probe with another build of the kernel. `ran` tells, unless NULL, whether a false
 * comes from other counts or from a launch that did not finish in time. */
bool crosscheck_agrees(Session *session, Build *build, const Trial *probe, double patience_s,
                       bool *ran);
/* Sets `needs_state_machine` if the kernel as a state machine, which has no such shapes, counts
 * differently. Skipped when that is not in doubt, or would take more than about a third of the time
 * that is left. */
void crosscheck_run(Session *session, const Trial *probe);
