/* Whether two versions leave the same numbers in their buffers. */
#pragma once

#include "compare/lend.h"
#include "profile/profile.h"

typedef enum { OUTPUTS_OF_ORIGINAL, OUTPUTS_OF_COUNTED } OutputSource;

/* Runs the kernel once more, and saves its arguments before and after. */
bool outputs_save_first(const Profiled *first, OutputSource source, const char *folder,
                        GError **error);

/* `chosen` has the first version's names, or is NULL for all that either writes. An error says why
 * there is no verdict. */
bool outputs_compare(const Profiled *first, const Profiled *second, OutputSource source,
                     const Loan *loan, char *const *chosen, Agreement *agreement, GError **error);
