/* The options that a host program gave its driver, as options of a job that any driver can run. */
#pragma once

#include "model/job.h"

/* `words` are the options of clBuildProgram, clCompileProgram or clLinkProgram, and end in NULL.
 * They set the job's language and level, and extend its definitions and cl_options. -I is skipped,
 * and so is what cannot change a kernel, such as -Werror.
 *
 * The job's cl_options own what they get. Its definitions borrow from `strings`. `ignored` gets a
 * copy of each unknown option. Both of these arrays must free with g_free. */
bool job_take_driver_options(Job *job, char *const *words, GPtrArray *strings, GPtrArray *ignored,
                             GError **error);

/* "CL2.0" for "cl2.2": the job's language for a value of -cl-std, or NULL. */
const char *driver_language(const char *name);
