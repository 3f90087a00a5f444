/* Macros for a missing name that is called. */
#pragma once

#include "compile/guess/evidence.h"

#include <stdbool.h>

/* False if the name is not called. A call of what looks like a plain function gets no offer. */
bool calls_offer(const Evidence *evidence, const char *name, GPtrArray *offers);
/* A barrier of the work-group, in the source's language. */
const char *calls_barrier(const Evidence *evidence);
