/* What a bitcode file says about itself. */
#pragma once

#include "base/status.h"
#include "model/unit.h"

/* Sets the unit's compiler and kernels. Of their arguments it knows all but kinds and layouts. */
bool bitcode_describe(GBytes *bitcode, Unit *unit, GError **error);
/* The bitcode as LLVM assembly. */
char *bitcode_text(GBytes *bitcode, GError **error);
/* Whether it calls a function of one of these names, and has no body for it. */
bool bitcode_calls_undefined(GBytes *bitcode, GPtrArray *names);
