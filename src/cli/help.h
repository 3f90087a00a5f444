/* What --help prints. The scripts in completion/ read their words from it. */
#pragma once

#include "cli/options.h"

void help_append(GString *out, Command command);
/* "oclude", or "oclude NAME": how the command is called. */
char *help_invocation(Command command);
