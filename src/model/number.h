/* One scalar of any OpenCL type, between text, host arithmetic and the device's bytes. */
#pragma once

#include "model/type.h"

/* `real` for floating-point types, else `whole`, which wraps for a ulong from 2^63. */
typedef union {
    int64_t whole;
    double real;
} Number;

/* The nearest value of the type. */
Number number_from_double(const Type *scalar, double value);
/* What is left of a number once it is stored in the type. */
Number number_wrapped(const Type *scalar, Number number);
/* False when the text is no number of the type. `bound` also admits one past the largest. */
bool number_parse(const Type *scalar, const char *text, bool bound, Number *number);
/* Whether all of the text is a number of any size, such as 12, -0.5, 1e40 or nan. */
bool text_is_number(const char *text);
/* Takes such a text by its value, so that 2.0 is an integer. False when the type cannot hold it: a
 * float may round it, but not to zero or infinity. */
bool number_read(const Type *scalar, const char *text, Number *number);
/* The shortest text that parses to the same value. */
void number_append(GString *text, const Type *scalar, Number number);
json_t *number_to_json(const Type *scalar, Number number);

void number_store(const Type *scalar, Number number, void *bytes);
Number number_load(const Type *scalar, const void *bytes);

/* "uint", "float" and so on. */
const char *scalar_name(const Type *scalar);
