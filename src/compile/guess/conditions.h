/* The #if lines around a place in a source, and the macros that would change their outcome. */
#pragma once

#include <glib.h>

/* Both append NAME or NAME=VALUE. A lone NAME is one whose value the condition leaves open. */
void conditions_to_reach(const char *text, size_t offset, GPtrArray *definitions);
void conditions_to_avoid(const char *text, size_t offset, GPtrArray *definitions);
