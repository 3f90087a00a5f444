/* The part of a result that tells of a recorded launch. */
#pragma once

#include "profile/result.h"
#include "session/trial.h"

/* Where the launch is from. */
void replay_describe(json_t *result, const Recorded *recorded);
/* Compares the outputs with the program's, and returns whether they differ beyond rounding. What
 * keeps it from comparing costs the result only a warning. */
bool replay_compare(json_t *result, Session *session, const Trial *valid);
