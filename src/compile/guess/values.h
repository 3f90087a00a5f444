/* What a missing name might stand for. This asks the rules for each kind of use. */
#pragma once

#include "compile/guess/evidence.h"

typedef enum { USE_UNKNOWN, USE_TYPE, USE_OPERATOR } NameUse;

/* Offers. There are none for what no host would supply, such as a misspelt built-in. */
GPtrArray *values_for(const Evidence *evidence, const char *name, NameUse use);
