/* Chains of #if and #elif that have no #else, and from which a host picks the kernel's work. With
 * no branch taken the source may well compile, but then does nothing. */
#pragma once

#include "compile/guess/guesser.h"

/* Sets the flags for the first branch of one such chain; false if there is none. */
bool branches_choose(Guesser *guesser, const Diagnostics *errors);
