/* A race in the user's terms: the element, the two lines and work-items, and what to do. */
#pragma once

#include "check/witness.h"

/* `trial` is a launch of the checked kernel. A race without a pair is described as far as known. */
Problem race_problem(const Trial *trial, const Race *race);
/* For an async copy that a work-item never waited for. */
Problem race_unawaited_copy(const Trial *trial, const SharedAccess *copy);
