/* The trials of one search. Climbs from different starts meet the same launches again and again. */
#pragma once

#include "session/trial.h"

typedef GHashTable Tried;
Tried *tried_new(void);

/* As trial_run, but it runs each launch once. A repeat costs as much `work` as the first. */
Trial *tried_run(Tried *tried, Session *session, Launch *launch, Allowances allowances);
