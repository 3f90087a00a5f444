/* The Python literals of a .npy header. */
#pragma once

#include "base/json.h"

/* Reads dicts, lists, tuples, strings, whole numbers and booleans; tuples become arrays.
 * NULL for anything else. */
json_t *literal_parse(const char *text, size_t size);
