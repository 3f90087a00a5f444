/* Lets the commands that take a kernel file take a recording. */
#pragma once

#include "cli/options.h"

bool names_recording(const Options *options);
/* Runs the command on the launch that the options choose. `check` and `inspect` take each kernel
 * when none is named. */
json_t *command_on_recording(const Options *options, GString *out, Status *status);
/* For a command that takes one launch. */
Replayed *replayed_from_options(const Options *options, GError **error);
