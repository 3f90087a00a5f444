/* The faults that the guards of a checked kernel recorded, as problems. */
#pragma once

#include "check/problem.h"
#include "session/trial.h"

/* Without `all`, only uses of uninitialised values. With `has_local_race`, none of those that come
 * from local memory: what a racing read finds there depends on the schedule. */
void fault_problems_add(const Session *session, const Trial *trial, bool all, bool has_local_race,
                        CheckReport *report);
/* Of a trial that ran out of fuel: whether its loop uses an uninitialised value, which is then
 * added. */
bool fault_blame_endless_loop(const Trial *trial, CheckReport *report);
/* One fault of any guarded trial. */
Problem fault_problem(const Session *session, const Trial *trial, const Fault *fault);
