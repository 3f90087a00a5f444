/* Kernels that index a declared array by their global id, and so are made for a small launch. */
#pragma once

#include "search/search.h"

/* If the size was left open, and what was found overran such an array: searches again with fewer
 * work-items. On success it replaces what was found, with a doubt that names the first fault. */
void shrink_to_fit(Session *session, const FixedArgs *fixed, Found *found);
