/* Tries the other values of the guesses that are made. */
#pragma once

#include "compile/guess/guesser.h"

/* Whether it has found values that leave fewer errors. */
bool refine_values(Guesser *guesser);
