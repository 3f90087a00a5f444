/* The folder in which a driver keeps its builds. PoCL offers no device unless it can write there,
 * and with QUIRK_TRUSTS_ITS_CACHE a failure is only believed once it has come back with an empty
 * spare one. */
#pragma once

#include "base/status.h"

/* For a runner. `spare` may be NULL. */
GStrv driver_cache_environment(const char *spare);
/* Fails if the driver has nowhere to write. */
bool driver_cache_check_room(GError **error);

bool spare_cache_may_help(const GError *failure);
/* Its path, under TMPDIR; NULL if it cannot be made. */
char *spare_cache_new(void);
/* Removes it. */
void spare_cache_free(char *path);
