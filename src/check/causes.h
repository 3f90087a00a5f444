/* The checks on a launch that the guards have not passed. Its fault may only be the effect of a
 * race or of an uninitialised value, and then the user should hear of that first. */
#pragma once

#include "check/check.h"

/* Never NULL, and never without a problem. */
CheckReport *check_faulty_launch(Session *session, const Trial *faulty);
