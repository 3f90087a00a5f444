/* An empty cache for PoCL under TMPDIR. PoCL checks nothing that it reads from its own, and fails a
 * build that it cannot store, so a failure is only believed once it has come back with this one. */
#pragma once

#include "base/status.h"

bool spare_cache_may_help(const GError *failure);
/* Its path; NULL if it cannot be made. */
char *spare_cache_new(void);
/* Removes it. */
void spare_cache_free(char *path);
