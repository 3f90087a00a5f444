/* A GPU keeps a private array in registers only if each index into it becomes a constant once its
 * compiler has unrolled the loops. Any other array lies in the device's memory. */
#pragma once
#include "ir/kernel.h"

/* The set of pointers into such arrays. */
GHashTable *private_arrays_in_memory(const Kernel *kernel);
