/* What data races and uninitialised values mean for a configuration. */
#pragma once

#include "check/check.h"

/* Of all work-groups, with a time limit of its own; NULL when the job is unchecked. It comes last,
 * since a failure of its own may cost the runner. */
CheckReport *verdicts_find(Session *session, const Trial *valid);

/* Fails for a kind of problem that was found in the configuration and not in the reference. */
bool verdicts_allow(const CheckReport *configuration, const CheckReport *reference, GError **error);

/* Warns of each kind that the reference has, and so excuses. */
void verdicts_warn_of_reference(const CheckReport *reference, json_t *result);
