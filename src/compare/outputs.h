/* Whether two versions leave the same numbers in their buffers. */
#pragma once

#include "compare/lend.h"
#include "profile/profile.h"

/* Runs the kernel once more, and saves its arguments before and after. */
bool outputs_save_first(const Profiled *first, const char *folder, GError **error);

/* `chosen` has the first version's names, or is NULL for all that either writes. An error says why
 * there is no verdict. */
bool outputs_compare(const Profiled *first, const Profiled *second, const Loan *loan,
                     char *const *chosen, Agreement *agreement, GError **error);
