/* The printer: a flattened kernel as plain OpenCL C, for drivers that take nothing but source. */
#pragma once

#include "ir/kernel.h"

/* Sets "source" in the kernel's facts, and "needs_newer_language" when OpenCL C 1.2 will not do. */
bool print_kernel(Kernel *kernel, Form form, bool int64_atomics, GError **error);
