/* What a recording lacks, and why, in words for the user. */
#pragma once

#include "recording/recording.h"

/* Completes "it was not captured: ". */
char *reason_not_captured(const Recording *recording, CaptureState state);
/* Why it holds no launch; NULL if it has one. */
char *reason_for_no_launch(const Recording *recording);
/* A sentence for each way in which it ends early; empty when it is whole. */
GStrv reasons_for_early_end(const Recording *recording);
/* Why the kernel cannot be compiled again; NULL if its source is there. */
const char *reason_for_no_source(const RecordedKernel *kernel);
