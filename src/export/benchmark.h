/* The C program: the files of template/, which all kernels share, and one kernel's launch.c, source
 * and data. */
#pragma once

#include "export/folder.h"
#include "export/sources.h"
#include "session/trial.h"

/* Runs the user's kernel for the expected outputs. The summary gets those that the program
 * checks. */
bool benchmark_add(Folder *folder, Session *session, const Launch *launch, const Sources *sources,
                   ExportSummary *summary, GError **error);
