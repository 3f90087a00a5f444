/* Python's expressions, as far as restrictions and lists of values use them; docs/tuning.md lists
 * what there is. Values are JSON, and integers have 64 bits. */
#pragma once

#include "base/json.h"
#include "base/status.h"

#define MAX_LIST_LENGTH 100000

typedef struct Expression Expression;

/* Errors quote the text. */
Expression *expression_parse(const char *text, GError **error);
void expression_free(Expression *expression);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expression, expression_free)

bool expression_mentions(const Expression *expression, const char *name);
/* `names` may be NULL. */
json_t *expression_evaluate(const Expression *expression, const json_t *names, GError **error);
/* Both steps at once. */
json_t *expression_value(const char *text, const json_t *names, GError **error);
bool value_is_true(const json_t *value);
