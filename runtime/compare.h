/* Holds what a launch left in a buffer or an image against what is expected. */
#pragma once

#include "arguments.h"

/* A NaN equals a NaN. */
bool compare_output(Arguments *arguments, size_t arg, const OutputCheck *check, GError **error);
