/* Makes an argument's contents on all of the host's cores. */
#pragma once
#include "model/launch.h"

/* Overwrites `bytes` at `data` with the contents from `offset` on; both are whole elements. The
 * argument must not come from a file. */
void contents_make(const Launch *launch, size_t arg, uint64_t offset, uint64_t bytes,
                   uint8_t *data);
bool contents_are_zeros(const Launch *launch, size_t arg);
