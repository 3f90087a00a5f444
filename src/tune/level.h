/* The -O level at which a configuration is guarded and counted. Its times never depend on that. */
#pragma once

#include "session/session.h"

/* Takes a session as far as its program. Lowers the job's level to 0 if unrolling has left so many
 * accesses that a driver would take minutes over their guards. */
bool level_prepare(Helpers *helpers, Job *job, Session *session, GError **error);
