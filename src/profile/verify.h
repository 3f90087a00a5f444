/* `oclude check`: finds a launch as profiling does, and gives it the status of its worst problem.
 */
#pragma once

#include "profile/profile.h"
#include "session/expect.h"

typedef struct {
    bool strict; /* benign and possible races fail too */
    Expected expected;
} VerifyOptions;

/* Never NULL. Without a kernel's name, a file of several gives "results". */
json_t *verify_run(const Job *job, const VerifyOptions *options, const Observer *observer,
                   Status *status);
/* The result for several kernels, with the status of the worst. */
json_t *verify_gather(const Job *job, json_t *results, Status *status);
