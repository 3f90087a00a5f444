/* The user's text with its headers and -D options written in, and its macros unexpanded. Tuning
 * logs are known by a digest of it, so not a byte of it may change. */
#pragma once

#include "base/status.h"

/* Notes the macros that the text tests and that inlined_assemble undefines. */
void inlined_note_tests(GBytes *text, GPtrArray *undefined);

/* `own` is the source itself, or clang's -frewrite-includes output for it. */
GBytes *inlined_assemble(GBytes *own, GStrv definitions, const GPtrArray *undefined);
