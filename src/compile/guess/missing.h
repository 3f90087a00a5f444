/* Reads clang's errors for what is missing, and adds a guess for it. */
#pragma once

#include "compile/guess/guesser.h"

/* All three say whether they have added anything. */
bool missing_add(Guesser *guesser);
/* For undeclared names that the code declares elsewhere, and that may thus be no macros. */
bool missing_add_doubtful(Guesser *guesser, const Diagnostics *errors);
/* `wanted` holds NAME or NAME=VALUE, as conditions.h gives them. */
bool missing_add_flags(Guesser *guesser, const GPtrArray *wanted);
