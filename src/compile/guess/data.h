/* Declarations of what no macro can stand for: constant tables, and structs. */
#pragma once

#include "compile/guess/evidence.h"

#include <stdbool.h>

/* For a name that is only indexed, or that is all of an array's initialiser. False for others. */
bool data_offer_table(const Evidence *evidence, const char *name, GPtrArray *offers);
/* For a type whose variables have members. */
void data_offer_struct(const Evidence *evidence, const char *name, GPtrArray *offers);
