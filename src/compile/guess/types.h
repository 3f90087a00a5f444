/* Values for a missing name that stands for a built-in type, or for a qualifier of one. */
#pragma once

#include "compile/guess/evidence.h"

#include <stdbool.h>

bool types_has_use(const char *code, const char *name);
void types_offer(const Evidence *evidence, const char *name, GPtrArray *offers);
/* The names of the variables, members and parameters of that type, as "a|b"; NULL without any. */
char *types_variables(const char *code, const char *name);
/* Whether parameters of that type are indexed, or handed to a macro that loads or stores. */
bool types_is_buffer(const char *code, const char *name);
/* The vector's width that a name ends in; empty without one. */
char *types_named_width(const char *name);
