/* A macro that is missing where ## joins names shows only as a part of a longer name, such as
 * convert_REAL4. */
#pragma once

#include "compile/guess/evidence.h"

/* The missing macro in the name; NULL if the name was not pasted together. */
char *pasted_part(const char *code, const char *name);
/* Offers for that macro, by what stands around it in the name. */
GPtrArray *pasted_values(const Evidence *evidence, const char *name, const char *part);
