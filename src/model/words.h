/* oclude's sentences are written in OpenCL's words, and put into another language's by its
 * vocabulary. Only oclude's own text may go through here: a format before its arguments are in it,
 * and never a name or a line of the user's. */
#pragma once

#include "model/language.h"

/* A list of them ends with an empty one. Neither side may hold a '%'. */
struct Synonym {
    const char *opencl;
    const char *own;
};

extern const Synonym cuda_vocabulary[];
extern const Synonym cuda_built_ins[];

/* Replaces whole words, the longest term first. The result lasts as long as the program. */
const char *say(const Language *language, const char *text) G_GNUC_FORMAT(2);
/* What the language calls one of OpenCL's built-in functions; any other name stays. */
const char *say_built_in(const Language *language, const char *name);
