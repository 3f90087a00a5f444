/* What the user says a launch must leave in its buffers: --expect and its tolerances. */
#pragma once

#include "session/session.h"

#define DEFAULT_ATOL 1e-6
#define DEFAULT_RTOL 1e-5

typedef struct {
    const GPtrArray *settings; /* NAME=FILE.npy, or NAME=NUMBER */
    double atol;
    double rtol;
} Expected;

/* Replaces `check`. A buffer that the user has not sized gets the size of its file, so the launch
 * may no longer be in bounds. A number that the buffer's type cannot hold is an input error. */
bool expect_read(const Expected *expected, Launch *launch, OutputCheck *check, GError **error);

/* Runs the user's own kernel on a copy of a launch that the guards have passed. Fails with
 * STATUS_WRONG_OUTPUT, or with the fault if a file is too short for what the kernel touches. */
bool expect_verify(Session *session, const Launch *valid, const Expected *expected, GError **error);
