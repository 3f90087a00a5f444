/* The parts of a result that say what ran: enough to repeat it. */
#pragma once

#include "search/given.h"

json_t *describe_device(const json_t *device);
/* Adds "options", "seed" and "checked". */
void describe_options(json_t *result, const Job *job);
/* Adds "launch", "args" and "repeat". */
void describe_launch(json_t *result, const Job *job, const Program *program, const Given *given,
                     const Launch *launch);
/* Every option that decides a result, but for the source, the device and the global size; a .npy
 * file comes with a hash of its contents. */
void describe_settings(GString *text, const Job *job);
