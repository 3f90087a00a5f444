/* The kinds of launch. All work on the arguments as they are bound. */
#pragma once

#include "arguments.h"
#include "flush.h"

/* Runs an instrumented kernel. The request has "control", the numbers of "objects", "sites" and
 * "counters", and maybe "variables" and a "trace"; the reply gets the state, with the counters
 * summed. */
bool launch_counted(Arguments *arguments, cl_kernel kernel, const json_t *request, json_t *reply,
                    GError **error);

/* Writes the inputs, runs the user's own kernel and reads the outputs; replies with the times. */
bool launch_timed(Arguments *arguments, cl_kernel kernel, const Flusher *flusher, json_t *reply,
                  GError **error);
/* The same without the transfers. With `afresh`, what the kernel only writes is restored too. */
bool launch_plain(Arguments *arguments, cl_kernel kernel, const Flusher *flusher, bool afresh,
                  json_t *reply, GError **error);
