/* Programs keep the binaries that their driver made, and load them in later runs. A recording names
 * the source of each binary that it saw made. The user's cache carries that from run to run. */
#pragma once

#include "recording/recording.h"

/* The source that a binary was made from, if the recording knows it; else the name as it is. */
ProgramName binaries_resolve(const char *folder, ProgramName program);
/* Gives the cache the sources of the recording's binaries, and takes those that it lacks. */
void binaries_exchange(const char *folder, const char *cache);
