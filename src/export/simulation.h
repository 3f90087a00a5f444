/* A launch as oclgrind-kernel reads it: a .sim file. */
#pragma once

#include "export/sources.h"
#include "model/job.h"
#include "session/counts.h"

/* Whether the format can express the launch. */
bool simulation_check(const Launch *launch, const Counts *counts, GError **error);
/* The command that runs NAME.sim, in its folder. */
char *simulation_command(const Job *job, const Sources *sources, const char *name);
/* NAME.sim, whose source is NAME.sim.cl. */
GBytes *simulation_text(const Job *job, const Sources *sources, const Launch *launch,
                        const char *name, GError **error);
