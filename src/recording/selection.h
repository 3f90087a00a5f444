/* Finds the launches that -k and --launch name. `kernel` may be NULL. */
#pragma once

#include "recording/replay.h"

/* Without a number, the kernel's first captured launch, or failing that its first. Without a name,
 * the recording must have one kernel. */
const RecordedCommand *select_launch(const Recording *recording, const char *kernel,
                                     const ReplayChoice *choice, GError **error);
/* One such launch of each kernel, in the order of their first launches. */
GPtrArray *select_each_kernel(const Recording *recording, const ReplayChoice *choice,
                              GError **error);
/* All that were captured; an error that says why if there is none. */
GPtrArray *select_captured(const Recording *recording, const char *kernel,
                           const ReplayChoice *choice, GError **error);

/* Yields false, with the reason and the launches that were captured in its place. */
bool fail_not_captured(const Recording *recording, const RecordedCommand *launch, GError **error);
