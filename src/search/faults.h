/* Words for what went wrong in a trial. */
#pragma once

#include "search/trial.h"

/* Sets the error that the trial's likeliest cause deserves, and yields false. */
bool fail_trial(const Bench *bench, const Trial *trial, GError **error);
