/* The #if lines around a place in a source, and the macros that would change their outcome. */
#pragma once

#include <glib.h>

/* All append NAME or NAME=VALUE. A lone NAME is one whose value the condition leaves open. */
void conditions_to_reach(const char *text, size_t offset, GPtrArray *definitions);
void conditions_to_avoid(const char *text, size_t offset, GPtrArray *definitions);
/* To reach the first definition of a macro, type or function that the text has itself. */
void conditions_to_define(const char *text, const char *name, GPtrArray *definitions);
/* To take the first branch of the innermost chain around the place. */
void conditions_to_enter(const char *text, size_t offset, GPtrArray *definitions);
