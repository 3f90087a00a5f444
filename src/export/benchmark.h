/* The C program: the files of template/, which all kernels share, and one kernel's launch.c, source
 * and data. */
#pragma once

#include "export/folder.h"
#include "export/sources.h"
#include "session/trial.h"

/* Runs the user's kernel for the expected outputs. `report` gets the names of the "outputs" that
 * the program checks, and the reason for each that "may_vary". */
bool benchmark_add(Folder *folder, Session *session, const Launch *launch, const Sources *sources,
                   json_t *report, GError **error);
