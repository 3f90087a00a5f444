/* The preprocessor leaves the macros in "#pragma unroll N" for the parser, which no longer has them
 * when it gets preprocessed text. */
#pragma once

#include "base/status.h"

/* Runs clang as clang_run does, and expands them. */
GBytes *pragmas_preprocess(GStrv command, const char *action, GBytes *source, GError **error);
