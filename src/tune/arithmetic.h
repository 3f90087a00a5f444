/* Python's operators and built-in functions, on JSON values. */
#pragma once

#include "tune/expression.h"

json_t *arithmetic_unary(const char *word, const json_t *value, GError **error);
json_t *arithmetic_binary(const char *word, const json_t *left, const json_t *right,
                          GError **error);
/* "not" stands for "not in". */
json_t *arithmetic_compare(const char *word, const json_t *left, const json_t *right,
                           GError **error);
json_t *arithmetic_index(const json_t *list, const json_t *index, GError **error);
json_t *arithmetic_call(const char *name, json_t *args, GError **error);

#define no_value(error, ...)                                                                       \
    (error_set(error, STATUS_INPUT_ERROR, NULL, 0, __VA_ARGS__), (json_t *)NULL)
