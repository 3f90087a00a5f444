/* Words for what went wrong in a trial. */
#pragma once

#include "session/trial.h"

/* Sets the error that the trial's likeliest cause deserves, and yields false. */
bool fail_trial(const Session *session, const Trial *trial, GError **error);
/* The same for one fault of the trial. */
bool fail_fault(const Session *session, const Trial *trial, const Fault *fault, GError **error);

SourceLine fault_place(const Trial *trial, const Fault *fault);
/* What happened, without the place or the launch: "reads in[-1] in global memory, ..." */
char *fault_words(const Session *session, const Trial *trial, const Fault *fault);
