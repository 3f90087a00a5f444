/* What the rest of the compile helper asks of LLVM. */
#pragma once

#include "base/status.h"

/* Sets "compiler", and "kernels": each with "name", "required_local" if it has one, and "args" with
 * "name", "type", "space", "access" and "qualifiers". */
bool bitcode_describe(GBytes *bitcode, json_t *description, GError **error);
/* The bitcode as LLVM assembly. */
char *bitcode_text(GBytes *bitcode, GError **error);

/* The facts about one kernel. `form` is "tables" for the rows and objects alone, or one that gives
 * a "source" too: "plain", "counted", "guarded", or with guards and a tape "traced", "stepped" or
 * "surveyed". " machine" after one of the last five makes a kernel with barriers a state
 * machine. A `launch`, which is changed, makes "counted" and "guarded" lean. */
json_t *instrument(GBytes *bitcode, json_t *signature, const char *form, json_t *launch,
                   bool int64_atomics, GError **error);
