/* The text of the source files, for showing beside figures and steps. */
#pragma once
#include "compile/compiler.h"

/* Sets "source" in the result: file -> its lines, for each "file" that an entry of `places` names.
 * Only what was compiled is read, whatever a #line says. */
void listing_describe(const Compiler *compiler, const json_t *places, json_t *result);
