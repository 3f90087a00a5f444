/* Holds what a launch left in a buffer or an image against what is expected. */
#pragma once

#include "arguments.h"

/* `expected` is the raw path of a .npy file, or one number for all. Floating-point numbers may
 * differ by atol + rtol * |expected|, and integers by atol; a NaN equals a NaN. */
bool compare_output(Arguments *arguments, size_t arg, const json_t *expected, double atol,
                    double rtol, GError **error);
