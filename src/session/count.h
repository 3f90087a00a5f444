/* Counts a whole launch. A probe runs first: it finds how much of each buffer that is not sized is
 * used, and serves the cross-check and the specialised kernel. All of these give a trial, which may
 * have faults, and which means nothing if the session is void afterwards. */
#pragma once

#include "session/trial.h"

/* Any launch. `fuel` is what its loops are expected to need. */
Trial *count_launch(Session *session, const Launch *launch, uint64_t fuel);
/* The same for a client that has probed the launch, and found it valid. */
Trial *count_probed(Session *session, const Trial *probe);
/* The same launch with the buffer contents of another sample. */
Trial *count_sample(Session *session, const Trial *first, uint64_t sample);

/* Fails, with words for the cause, unless the trial's counts can be reported. */
bool count_check(const Session *session, const Trial *trial, GError **error);
