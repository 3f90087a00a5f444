#include "tune/arithmetic.h"
#include "tune/syntax.h"

/* Comprehensions can nest. */
#define MAX_STEPS 10000000

typedef struct {
    const json_t *names;
    size_t *steps;
} Scope;

static json_t *evaluate(const Expression *node, Scope scope, GError **error);

static json_t *operand(const Expression *node, size_t index, Scope scope, GError **error)
{
    return evaluate(node->operands->pdata[index], scope, error);
}

static json_t *evaluate_chain(const Expression *node, Scope scope, GError **error)
{
    g_autoptr(json_t) left = operand(node, 0, scope, error);
    json_t *holds = left ? json_true() : NULL;
    for (size_t i = 1; json_is_true(holds) && i < node->operands->len; i++) {
        const Expression *comparison = node->operands->pdata[i];
        g_autoptr(json_t) before = left;
        left = operand(comparison, 0, scope, error);
        holds = left ? arithmetic_compare(comparison->word, before, left, error) : NULL;
    }
    return holds;
}

static json_t *evaluate_list(const Expression *node, Scope scope, GError **error)
{
    g_autoptr(json_t) list = json_array();
    for (size_t i = 0; i < node->operands->len; i++)
        if (json_array_append_new(list, operand(node, i, scope, error)) != 0)
            return NULL;
    return g_steal_pointer(&list);
}

static json_t *evaluate_comprehension(const Expression *node, Scope scope, GError **error)
{
    g_autoptr(json_t) items = operand(node, 1, scope, error);
    if (!json_is_array(items))
        return items ? no_value(error, "'for' takes a list") : NULL;
    g_autoptr(json_t) names = scope.names ? json_copy((json_t *)scope.names) : json_object();
    g_autoptr(json_t) list = json_array();
    scope.names = names;
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_object_set(names, node->word, json_array_get(items, i));
        g_autoptr(json_t) wanted =
            node->operands->len > 2 ? operand(node, 2, scope, error) : json_true();
        if (!wanted || (value_is_true(wanted) &&
                        json_array_append_new(list, operand(node, 0, scope, error)) != 0))
            return NULL;
    }
    return g_steal_pointer(&list);
}

static json_t *evaluate_operator(const Expression *node, Scope scope, GError **error)
{
    g_autoptr(json_t) first = operand(node, node->kind == NODE_CHOICE, scope, error);
    if (!first)
        return NULL;
    switch (node->kind) {
    case NODE_UNARY:
        return arithmetic_unary(node->word, first, error);
    case NODE_CALL:
        return arithmetic_call(node->word, first, error);
    case NODE_CHOICE:
        return operand(node, value_is_true(first) ? 0 : 2, scope, error);
    case NODE_LOGIC:
        return value_is_true(first) == g_str_equal(node->word, "or")
                   ? g_steal_pointer(&first)
                   : operand(node, 1, scope, error);
    default:
        break;
    }
    g_autoptr(json_t) second = operand(node, 1, scope, error);
    return !second                    ? NULL
           : node->kind == NODE_INDEX ? arithmetic_index(first, second, error)
                                      : arithmetic_binary(node->word, first, second, error);
}

static json_t *evaluate_node(const Expression *node, Scope scope, GError **error)
{
    switch (node->kind) {
    case NODE_CONSTANT:
        return json_incref(node->constant);
    case NODE_NAME:
        return json_object_get(scope.names, node->word)
                   ? json_incref(json_object_get(scope.names, node->word))
                   : no_value(error, "there is no parameter %s", node->word);
    case NODE_CHAIN:
        return evaluate_chain(node, scope, error);
    case NODE_LIST:
        return evaluate_list(node, scope, error);
    case NODE_COMPREHENSION:
        return evaluate_comprehension(node, scope, error);
    default:
        return evaluate_operator(node, scope, error);
    }
}

/* Lists share their items, so a short text can make one that is too large to compare. */
static void count_steps(const json_t *value, size_t *steps)
{
    ++*steps;
    for (size_t i = 0; i < json_array_size(value) && *steps <= MAX_STEPS; i++)
        count_steps(json_array_get(value, i), steps);
}

static json_t *evaluate(const Expression *node, Scope scope, GError **error)
{
    g_autoptr(json_t) value = evaluate_node(node, scope, error);
    count_steps(value, scope.steps);
    return value && *scope.steps > MAX_STEPS
               ? no_value(error, "it is past the limit of %d steps", MAX_STEPS)
               : g_steal_pointer(&value);
}

json_t *expression_evaluate(const Expression *expression, const json_t *names, GError **error)
{
    json_t *value = evaluate(expression, (Scope){names, &(size_t){0}}, error);
    if (!value)
        g_prefix_error(error, "in '%.200s': ", expression->text);
    return value;
}

json_t *expression_value(const char *text, const json_t *names, GError **error)
{
    g_autoptr(Expression) expression = expression_parse(text, error);
    return expression ? expression_evaluate(expression, names, error) : NULL;
}
