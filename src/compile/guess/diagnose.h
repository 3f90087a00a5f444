/* One trial: all the errors that clang finds in a source. */
#pragma once

#include "compile/compiler.h"

/* False if clang could not be asked. */
bool diagnose(const Compiler *compiler, Diagnostics *errors);
unsigned diagnose_most_trials(const Job *job);
