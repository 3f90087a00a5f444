/* What `compare` and `explain --compare` share. */
#pragma once

#include "cli/options.h"
#include "compare/lend.h"

/* What the second command line, which starts as the first does, has added to it. */
OwnOptions compare_own_options(const Options *first, const Options *second);
