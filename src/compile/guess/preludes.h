/* A host often joins several files. This finds the neighbour that defines a missing name. */
#pragma once

#include "compile/guess/guesser.h"

/* Whether it has put such a file in front. `code` is the source's, without comments. */
bool preludes_add_definer(Guesser *guesser, const char *code, const char *name);
