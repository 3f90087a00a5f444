/* Leaves out of a source what does not compile and what the kernel does not need. */
#pragma once

#include "frontend/outline.h"

/* The set of declarations that the kernel depends on; with NULL, that any kernel does. */
GHashTable *prune_find_needed(const Outline *outline, const char *kernel);
/* Removes the declaration and all that depend on it, and adds their names to the list. */
void prune(Outline *outline, Declaration *declaration, GPtrArray *names);

/* Whether clang's error is about something that another device or vendor has. */
bool error_is_about_device(const char *message);
/* Whether it is about the built-ins or the assembly of one vendor. */
bool error_is_about_vendor(const char *message);
