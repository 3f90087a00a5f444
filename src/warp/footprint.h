/* From the traced work-groups' footprints to the whole launch's, and to what follows from the lines
 * that work-groups share. */
#pragma once
#include "warp/sample.h"

/* Sets the sample's bytes and spreads, and completes the traffic and the flows of its replay. */
void footprint_extrapolate(Sample *sample);
