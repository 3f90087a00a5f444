/* Files that were compiled on their own and then linked, as one text that means the same.
 *
 * Each file is preprocessed already, so its macros are gone. That leaves the names that are private
 * to a file: types, enumerators, samplers, and static or inline functions and variables. Where two
 * files mean the same by such a name, the later definition goes. Where they do not, the name gets a
 * number. */
#pragma once

#include "base/status.h"

/* `texts` holds GBytes. */
GBytes *link_texts(const GPtrArray *texts);
