/* Which kernel of a unit a name means. In CUDA, the name may leave out spaces, namespaces, template
 * arguments and parameters, if only one kernel fits. */
#pragma once

#include "model/job.h"
#include "model/unit.h"

/* The only kernel when `name` is NULL. Borrowed. */
Signature *kernel_names_find(const Unit *unit, const Job *job, const char *name, GError **error);
/* Whether the name fits a kernel, with all of its template arguments. */
bool kernel_names_have(const Unit *unit, const char *name);
/* Whether it has template arguments, and nothing that could end an expression. It may be NULL. */
bool kernel_name_is_instance(const char *name);
