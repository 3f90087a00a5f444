/* What a bitcode file says about itself. */
#pragma once

#include "base/status.h"
#include "model/unit.h"

/* Sets the unit's compiler and kernels. Of their arguments it knows all but kinds and layouts. */
bool bitcode_describe(GBytes *bitcode, Unit *unit, GError **error);
/* The bitcode as LLVM assembly. */
char *bitcode_text(GBytes *bitcode, GError **error);
