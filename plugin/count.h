/* The block tables for a whole module, as a pass for LLVM's `opt`. docs/llvm.md has the result. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

/* Gives each row of the tables a counter in the module. With `only_print`, writes the tables to the
 * standard output and changes nothing. Returns NULL, or why it cannot. */
const char *count_module(LLVMModuleRef module, bool only_print);
