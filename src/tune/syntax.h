/* The tree that syntax.c makes of an expression, and expression.c evaluates. */
#pragma once

#include "tune/expression.h"

typedef enum {
    NODE_CONSTANT,
    NODE_NAME,
    NODE_UNARY,
    NODE_BINARY,
    NODE_LOGIC,
    NODE_CHAIN,      /* its first operand, and then comparisons */
    NODE_COMPARISON, /* with its right side */
    NODE_CHOICE,     /* value, condition, other value */
    NODE_LIST,
    NODE_COMPREHENSION, /* item, list and maybe a condition; the word is its variable */
    NODE_CALL,
    NODE_INDEX,
} NodeKind;

struct Expression {
    NodeKind kind;
    char *word; /* a name or an operator */
    json_t *constant;
    GPtrArray *operands;
    char *text; /* only at the root */
};
