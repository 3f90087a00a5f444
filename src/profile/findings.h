/* What the checks found, in a result. */
#pragma once

#include "check/problem.h"
#include "session/session.h"

#define UNWRITTEN_LOCAL_WARNING                                                                    \
    "the kernel reads local memory that no work-item has written; its -l may have to be another"

/* Adds "checks" and "problems", with the lines of source that those name. */
void findings_describe(json_t *result, const Session *session, CheckReport *report, unsigned dims);
/* For a command whose status they do not decide. */
void findings_warn(json_t *result, const Signature *signature, const CheckReport *report);
/* Whether a problem tells of local memory that nobody had written, or that races. */
bool findings_blame_local_memory(const CheckReport *report);
