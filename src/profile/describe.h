/* The parts of a result that say what ran: enough to repeat it. */
#pragma once

#include "model/job.h"
#include "run/program.h"
#include "search/doubts.h"

json_t *describe_device(const DeviceInfo *device);
/* Adds "options", "seed" and "checked". */
void describe_options(json_t *result, const Job *job);
/* "global", "local", and "offset" if there is one. */
json_t *describe_geometry(const Geometry *geometry);
/* Adds "launch", "args" and "repeat". */
void describe_launch(json_t *result, const Job *job, const Program *program, const Launch *launch,
                     const Doubts *doubts);
