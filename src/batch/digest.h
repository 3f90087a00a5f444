/* What a batch knows a kernel's source by, so that rows of two versions are never mixed. */
#pragma once

#include "batch/worklist.h"

/* A hash of the entry's file and of every header that an #include line names, whatever #if is
 * around it. Without headers it is `file_digest`, and like that NULL for what cannot be read. */
char *entry_digest(const Entry *entry);
