/* Waits, user events, and what the program may learn from an event. */
#pragma once

#include "opencl.h"

#include <stdbool.h>

/* Above CL_COMPLETE while it has not ended, and below if it has failed. */
cl_int event_status(cl_event event);

/* Whether a command may wait for something that the program has yet to do. */
bool user_events_are_open(void);

/* The event that the program gets for a captured launch. It is that of the last copy after the
 * launch, so that nothing can change the memory before it is copied. Asked for its times or its
 * type, it answers with the launch's. */
cl_event event_stand_in(cl_event last, cl_event launch);
