/* A second opinion on counts from PoCL, whose handling of branches around barriers can go wrong
 * without a sign. The passes avoid the shapes that are known to; this catches the others. */
#pragma once

#include "compile/compiler.h"
#include "search/trial.h"

/* Runs a few work-groups of the launch both as printed and as a state machine, which has no such
 * shapes. Returns the state machine's facts if they count differently, and else NULL; also when
 * the comparison is not needed, or would take more than a quarter of the time that is left. */
json_t *crosscheck(const Bench *bench, Compiler *compiler, const Trial *trial);
