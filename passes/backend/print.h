/* The printer: a flattened kernel as plain OpenCL C, for drivers that take nothing but source. */
#pragma once

#include "ir/kernel.h"

/* Sets the facts' source. */
bool print_kernel(Kernel *kernel, GError **error);
