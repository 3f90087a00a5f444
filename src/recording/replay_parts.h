/* The two halves of replayed_new. */
#pragma once

#include "recording/replay.h"

/* The files and the build options, before which those of the job stay in force. */
bool replay_take_program(Replayed *replayed, const Recording *recording,
                         const RecordedKernel *kernel, GError **error);
/* Checks each file of memory against its hash. */
bool replay_take_arguments(Recorded *recorded, const Recording *recording,
                           const RecordedCommand *launch, GError **error);
