/* The -O level at which a configuration is guarded and counted. Its times never depend on that. */
#pragma once

#include "profile/workshop.h"

/* Lowers the job's level to 0 if unrolling has left so many accesses that a driver would take
 * minutes over their guards. A failure is left for the job itself to meet. */
void level_fit(Workshop *workshop, Job *job);
