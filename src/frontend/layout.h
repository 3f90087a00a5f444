/* From libclang's types to ours. */
#pragma once

#include "model/signature.h"

#include <clang-c/Index.h>

/* Copies the string and disposes of it. */
char *take_string(CXString string);

/* Sets the kind, the type and the shape of an argument that has its space. */
void layout_describe_argument(CXType type, Arg *arg);
