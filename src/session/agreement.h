/* Whether a replay leaves in its buffers what the program got. */
#pragma once

#include "session/trial.h"

/* Runs the user's own kernel, since the instrumented one may round otherwise; where the driver
 * cannot build that, the instrumented one stands in. */
bool agreement_run(Session *session, const Trial *valid, const Launch *launch, GError **error);
bool agreement_run_counted(Session *session, const Trial *valid, GError **error);
/* Adds "outputs", and what is known of the differences. */
void agreement_describe(const Agreement *agreement, json_t *json);

/* `valid` is of the job's recorded launch. An
 * error of the kind `input-error` says why there is nothing to compare. */
bool agreement_find(Session *session, const Trial *valid, Agreement *agreement, GError **error);

/* Whether options have given the launch other inputs than the program did. */
bool replay_has_other_inputs(const Launch *launch, const Recorded *recorded);
