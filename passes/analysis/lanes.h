/* clang reads `p->x` by loading all of the vector, and assigns to it by loading all and storing all
 * back. The source touches one component, and races are about the source. */
#pragma once

#include "ir/ir.h"

#define WHOLE_ACCESS UINT64_MAX

/* A bit for each lane that the instruction reads or writes, if it spares any; else WHOLE_ACCESS. */
uint64_t lanes_touched(LLVMValueRef instruction);
/* Of the vector that such an instruction moves. */
uint64_t lanes_bytes_each(LLVMTargetDataRef layout, LLVMValueRef instruction);
