/* A log's id covers the options and the reference. A record also rests on its own configuration's
 * headers, and on the sizes and tolerances of a T1 file. Its basis is a digest of those. */
#pragma once

#include "tune/record.h"
#include "tune/reference.h"
#include "tune/variant.h"

/* The basis of a configuration that did not get through variant_compile. */
#define NO_BASIS "none"

/* Of a variant that is compiled. */
char *basis_of(const Reference *reference, const Variant *variant);

/* Whether a record from a log would be measured on the same things today. It may compile. */
bool basis_holds(const TuningProblem *problem, const Reference *reference, Helpers *helpers,
                 const Record *record);

/* Whether the configuration's code is the same with and without what macros.h gives it. */
bool basis_is_plain(const TuningProblem *problem, Helpers *helpers, size_t index);
