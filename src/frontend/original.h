/* The user's own source, as the driver gets it for timing. It must be the program that was counted,
 * so clang preprocesses it, and the driver has no condition to decide and no header to find.
 *
 * Two kinds of name are left to the driver: built-in functions, which it may implement as macros,
 * and those macros of the standard whose values are its own, such as CLK_FILTER_LINEAR. Every name
 * that the source declares is undefined first. */
#pragma once

#include "frontend/parse.h"

#define ORIGINAL_ACTION "-E -w -dD -fuse-line-directives"

/* Patterns for the macros that are left to the driver. */
extern const char *const original_kept_macros[];

/* What to run ORIGINAL_ACTION on. `are_tested`: whether an #if can need those macros' values. */
GBytes *original_prepare(const SourceNames *names, GBytes *source, bool are_tested);

/* From that run's output. Adds the macros that were defined where the source starts to
 * `predefined`: each name, with its line of #define. */
GBytes *original_assemble(const SourceNames *names, GBytes *output, GHashTable *predefined);
