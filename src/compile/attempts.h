/* Asks the compile helper for a unit, in as many ways as it takes.
 *
 * clang's errors cannot tell a mistake from a feature that the device lacks, or from something that
 * drivers take beyond the standard. Further attempts, each of which allows more, can. */
#pragma once

#include "compile/compiler.h"

/* Fills in the compiler's unit. `strict` is the request for the job as it stands. */
bool attempts_compile(Compiler *compiler, const SourceRequest *strict, GError **error);
