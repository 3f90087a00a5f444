/* Recursive descent, with Python's precedence. After an error the parser is at the end of the text,
 * so every rule returns at once and the tree is only freed. */
#include "tune/syntax.h"

#include <errno.h>

#define MAX_DEPTH 100
#define MAX_TEXT_BYTES 16384

typedef struct {
    const char *at;
    const char *problem; /* where it went wrong */
    int depth;
} Parser;

/* From the loosest to the tightest. */
static const char *const binary_levels[][5] = {{"|"},        {"^"},      {"&"},
                                               {"<<", ">>"}, {"+", "-"}, {"*", "//", "/", "%"}};

static Expression *parse_choice(Parser *parser);
static Expression *parse_logic(Parser *parser, bool is_or);

void expression_free(Expression *expression)
{
    if (!expression)
        return;
    g_ptr_array_unref(expression->operands);
    json_decref(expression->constant);
    g_free(expression->word);
    g_free(expression->text);
    g_free(expression);
}

static Expression *node_new(NodeKind kind, const char *word, Expression *first)
{
    Expression *node = g_new0(Expression, 1);
    *node = (Expression){kind, g_strdup(word), NULL,
                         g_ptr_array_new_with_free_func((GDestroyNotify)expression_free)};
    if (first)
        g_ptr_array_add(node->operands, first);
    return node;
}

static Expression *with(Expression *node, Expression *operand)
{
    g_ptr_array_add(node->operands, operand);
    return node;
}

static Expression *constant(json_t *value)
{
    Expression *node = node_new(NODE_CONSTANT, NULL, NULL);
    node->constant = value;
    return node;
}

static Expression *give_up(Parser *parser)
{
    parser->problem = parser->problem ? parser->problem : parser->at;
    parser->at = "";
    return constant(NULL);
}

static size_t name_length(const char *at)
{
    return g_ascii_isdigit(*at) ? 0 : strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
}

static bool take(Parser *parser, const char *token)
{
    parser->at += strspn(parser->at, " \t\r\n");
    size_t length = strlen(token);
    bool found = strncmp(parser->at, token, length) == 0 &&
                 (!name_length(token) || name_length(parser->at) == length);
    parser->at += found ? length : 0;
    return found;
}

static void demand(Parser *parser, const char *token)
{
    if (!take(parser, token))
        expression_free(give_up(parser));
}

static const char *take_any(Parser *parser, const char *const *tokens)
{
    while (*tokens && !take(parser, *tokens))
        tokens++;
    return *tokens;
}

static char *take_name(Parser *parser)
{
    take(parser, "");
    size_t length = name_length(parser->at);
    parser->at += length;
    return g_strndup(parser->at - length, length);
}

static Expression *parse_number(Parser *parser)
{
    const char *start = parser->at;
    bool is_hex = g_ascii_strncasecmp(start, "0x", 2) == 0;
    char after = start[strspn(start, G_CSET_DIGITS)];
    char *end = NULL;
    errno = 0;
    json_t *value = after && strchr(".eE", after)
                        ? json_real(g_ascii_strtod(start, &end))
                        : json_integer(g_ascii_strtoll(start, &end, is_hex ? 16 : 10));
    if (errno || !value || end == start) {
        json_decref(value);
        return give_up(parser);
    }
    parser->at = end;
    return constant(value);
}

static Expression *parse_string(Parser *parser)
{
    const char *end = strchr(parser->at + 1, *parser->at);
    g_autofree char *text = end ? g_strndup(parser->at + 1, end - parser->at - 1) : NULL;
    if (!text || strchr(text, '\\'))
        return give_up(parser);
    parser->at = end + 1;
    return constant(json_text(text));
}

static Expression *parse_comprehension(Parser *parser, Expression *item)
{
    g_autofree char *variable = take_name(parser);
    demand(parser, "in");
    Expression *node =
        with(node_new(NODE_COMPREHENSION, variable, item), parse_logic(parser, true));
    return take(parser, "if") ? with(node, parse_logic(parser, true)) : node;
}

/* What stands between brackets. `is_bare` tells of one item without a comma, or of a comprehension.
 */
static Expression *parse_items(Parser *parser, const char *close, bool *is_bare)
{
    Expression *list = node_new(NODE_LIST, NULL, NULL);
    *is_bare = false;
    while (!parser->problem && !take(parser, close)) {
        Expression *item = parse_choice(parser);
        with(list, list->operands->len == 0 && take(parser, "for")
                       ? parse_comprehension(parser, item)
                       : item);
        if (!take(parser, ",")) {
            *is_bare = list->operands->len == 1;
            demand(parser, close);
            break;
        }
    }
    return list;
}

static Expression *parse_brackets(Parser *parser, const char *close)
{
    bool is_bare = false;
    g_autoptr(Expression) list = parse_items(parser, close, &is_bare);
    const Expression *first = is_bare ? list->operands->pdata[0] : NULL;
    if (!first || (*close == ']' && (first->kind != NODE_COMPREHENSION || first->constant)))
        return g_steal_pointer(&list);
    Expression *inner = g_ptr_array_steal_index(list->operands, 0);
    /* Marks a comprehension that has its brackets, so that further ones make a list of it. */
    if (inner->kind == NODE_COMPREHENSION)
        inner->constant = json_true();
    return inner;
}

static Expression *parse_atom(Parser *parser)
{
    if (take(parser, "(") || take(parser, "["))
        return parse_brackets(parser, parser->at[-1] == '(' ? ")" : "]");
    if (take(parser, "True") || take(parser, "False"))
        return constant(json_boolean(parser->at[-2] == 'u'));
    if (g_ascii_isdigit(*parser->at) || *parser->at == '.')
        return parse_number(parser);
    if (*parser->at == '"' || *parser->at == '\'')
        return parse_string(parser);
    parser->at += g_str_has_prefix(parser->at, "math.") ? strlen("math.") : 0;
    g_autofree char *name = take_name(parser);
    if (!*name)
        return give_up(parser);
    if (!take(parser, "("))
        return node_new(NODE_NAME, name, NULL);
    return node_new(NODE_CALL, name, parse_items(parser, ")", &(bool){false}));
}

static Expression *parse_unary(Parser *parser)
{
    if (++parser->depth > MAX_DEPTH)
        return give_up(parser);
    const char *sign = take_any(parser, (const char *[]){"-", "+", "~", NULL});
    Expression *node = sign ? node_new(NODE_UNARY, sign, parse_unary(parser)) : parse_atom(parser);
    while (!sign && take(parser, "[")) {
        node = with(node_new(NODE_INDEX, NULL, node), parse_choice(parser));
        demand(parser, "]");
    }
    if (!sign && take(parser, "**"))
        node = with(node_new(NODE_BINARY, "**", node), parse_unary(parser));
    parser->depth--;
    return node;
}

static Expression *parse_binary(Parser *parser, size_t level)
{
    if (level == G_N_ELEMENTS(binary_levels))
        return parse_unary(parser);
    Expression *node = parse_binary(parser, level + 1);
    for (const char *word = NULL; (word = take_any(parser, binary_levels[level]));)
        node = with(node_new(NODE_BINARY, word, node), parse_binary(parser, level + 1));
    return node;
}

static Expression *parse_chain(Parser *parser)
{
    static const char *const words[] = {"==", "!=", "<=", ">=", "<", ">", "in", "not", NULL};
    Expression *node = node_new(NODE_CHAIN, NULL, parse_binary(parser, 0));
    for (const char *word = NULL; (word = take_any(parser, words));) {
        if (g_str_equal(word, "not"))
            demand(parser, "in");
        with(node, node_new(NODE_COMPARISON, word, parse_binary(parser, 0)));
    }
    g_autoptr(Expression) chain = node;
    return node->operands->len > 1 ? g_steal_pointer(&chain)
                                   : g_ptr_array_steal_index(node->operands, 0);
}

static Expression *parse_not(Parser *parser)
{
    return take(parser, "not") ? node_new(NODE_UNARY, "not", parse_not(parser))
                               : parse_chain(parser);
}

static Expression *parse_logic(Parser *parser, bool is_or)
{
    const char *word = is_or ? "or" : "and";
    Expression *node = is_or ? parse_logic(parser, false) : parse_not(parser);
    while (take(parser, word))
        node = with(node_new(NODE_LOGIC, word, node),
                    is_or ? parse_logic(parser, false) : parse_not(parser));
    return node;
}

static Expression *parse_choice(Parser *parser)
{
    Expression *node = parse_logic(parser, true);
    if (!take(parser, "if"))
        return node;
    node = with(node_new(NODE_CHOICE, NULL, node), parse_logic(parser, true));
    demand(parser, "else");
    return with(node, parse_choice(parser));
}

Expression *expression_parse(const char *text, GError **error)
{
    if (strlen(text) > MAX_TEXT_BYTES) {
        error_set(error, STATUS_INPUT_ERROR, NULL, 0,
                  "an expression is past the limit of %d characters", MAX_TEXT_BYTES);
        return NULL;
    }
    Parser parser = {text};
    g_autoptr(Expression) root = parse_choice(&parser);
    take(&parser, "");
    const char *problem = parser.problem ? parser.problem : *parser.at ? parser.at : NULL;
    root->text = g_strdup(text);
    if (problem)
        error_set(error, STATUS_INPUT_ERROR, NULL, 0,
                  "'%.200s' is no Python expression that oclude can read: it %s%.20s", text,
                  *problem ? "stops at " : "ends early", problem);
    return problem ? NULL : g_steal_pointer(&root);
}

bool expression_mentions(const Expression *expression, const char *name)
{
    for (size_t i = 0; i < expression->operands->len; i++)
        if (expression_mentions(expression->operands->pdata[i], name))
            return true;
    return expression->kind == NODE_NAME && g_str_equal(expression->word, name);
}
