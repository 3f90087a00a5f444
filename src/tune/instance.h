/* Parameters as the arguments of a kernel's template, as in -k 'sum<float, TILE>'. */
#pragma once

#include "tune/problem.h"

/* Whether it names a template's parameter in the source, whose declaration a macro would break. */
bool instance_declares(const TuningProblem *problem, const char *name);
/* The job's kernel, with the configuration's values among its template arguments; NULL where the
 * job names no kernel. */
char *instance_name(const TuningProblem *problem, const json_t *configuration);
