/* From libclang's types to ours. */
#pragma once

#include "model/signature.h"

#include <clang-c/Index.h>

/* Copies the string and disposes of it. */
char *take_string(CXString string);

/* Adds "kind", and "layout" or "image", to an argument that has its "space" and "type". */
void layout_describe_argument(CXType type, json_t *arg);
