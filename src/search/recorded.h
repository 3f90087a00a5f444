/* Fixes a kernel's arguments as a recorded launch had them. */
#pragma once

#include "search/fixed.h"

/* Arguments that an edited kernel has added at the end stay open. */
bool fixed_args_take_recorded(FixedArgs *fixed, const Job *job, GError **error);
