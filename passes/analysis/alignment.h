/* How many low bits of each integer are certainly zero. */
#pragma once

#include "ir/ir.h"

GHashTable *alignment_analyse(LLVMValueRef function);
bool alignment_holds(GHashTable *analysis, LLVMValueRef offset, unsigned alignment);
