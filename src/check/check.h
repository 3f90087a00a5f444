/* Looks for data races and uninitialised values in a launch that the guards have passed. It works
 * on the kernel as compiled at -O0, where no optimiser has removed or moved an access. What the
 * passes can prove for the launch needs no run, and often no build. */
#pragma once

#include "check/problem.h"
#include "session/trial.h"

typedef struct {
    bool whole; /* all work-groups, however long that takes; else a sample of a large launch */
    bool strict_guards; /* also the checks of INSTRUMENT_STRICT, and what the guards find at -O0 */
    bool verdicts_only; /* no problems are listed, which spares a launch for each race */
    uint64_t last_fuel; /* for a launch that does not end: what was seen until then is reported */
} CheckOptions;

/* Never NULL. `valid` is a probe or the whole launch. */
CheckReport *check_launch(Session *session, const Trial *valid, CheckOptions options);
