/* The kinds of launch. All work on the arguments as they are bound. */
#pragma once

#include "arguments.h"
#include "flush.h"

/* Runs an instrumented kernel, and sets the reply's state and time. */
bool launch_counted(Arguments *arguments, const CountRequest *request, CountReply *reply,
                    GError **error);

/* Writes the inputs, runs the user's own kernel and reads the outputs. */
bool launch_timed(Arguments *arguments, const Flusher *flusher, Times *times, GError **error);
/* The same without the transfers. With `afresh`, what the kernel only writes is restored too. */
bool launch_plain(Arguments *arguments, const Flusher *flusher, bool afresh, Times *times,
                  GError **error);
