/* What a bitcode file says about itself. */
#pragma once

#include "base/status.h"
#include "model/unit.h"

#include <llvm-c/Types.h>

/* Sets the unit's compiler and kernels. Of their arguments it knows all but kinds and layouts. */
bool bitcode_describe(GBytes *bitcode, Unit *unit, GError **error);
/* Which one made the module; NULL if it does not say. */
char *bitcode_compiler(LLVMModuleRef module);
GBytes *bitcode_write(LLVMModuleRef module);
/* The bitcode as LLVM assembly. */
char *bitcode_text(GBytes *bitcode, GError **error);
/* Whether it calls a function of one of these names, and has no body for it. */
bool bitcode_calls_undefined(GBytes *bitcode, GPtrArray *names);
/* The bitcode of these kernels and of what they use. */
GBytes *bitcode_excerpt(GBytes *bitcode, GStrv symbols, GError **error);
