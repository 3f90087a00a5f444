/* How much work instrumented code is, for a driver's compiler as for a device. The unit is a plain
 * instruction. */
#pragma once

#include "ir/kernel.h"

uint64_t weight_of_block(LLVMBasicBlockRef block);
uint64_t weight_of_kernel(const Kernel *kernel);
