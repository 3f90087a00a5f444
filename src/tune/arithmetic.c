#include "tune/arithmetic.h"

#include <math.h>

#define IS(word, text) g_str_equal(word, text)

static bool is_whole(const json_t *value)
{
    return json_is_integer(value) || json_is_boolean(value);
}

static bool is_number(const json_t *value)
{
    return is_whole(value) || json_is_real(value);
}

static int64_t whole_of(const json_t *value)
{
    return json_is_true(value) ? 1 : json_integer_value(value);
}

static long double number_of(const json_t *value)
{
    return is_whole(value) ? (long double)whole_of(value) : json_real_value(value);
}

bool value_is_true(const json_t *value)
{
    return json_is_string(value)  ? json_string_length(value) > 0
           : json_is_array(value) ? json_array_size(value) > 0
                                  : number_of(value) != 0;
}

static json_t *real(double value, GError **error)
{
    return isfinite(value) ? json_real(value) : no_value(error, "a result is no finite number");
}

static json_t *whole(long double value, GError **error)
{
    return fabsl(value) < 0x1p63L ? json_integer((json_int_t)value)
                                  : no_value(error, "an integer is past the limit of 64 bits");
}

json_t *arithmetic_unary(const char *word, const json_t *value, GError **error)
{
    if (IS(word, "not"))
        return json_boolean(!value_is_true(value));
    if (is_whole(value))
        return whole(IS(word, "+") ? number_of(value) : -number_of(value) - IS(word, "~"), error);
    return json_is_real(value) && !IS(word, "~")
               ? json_real(json_real_value(value) * (IS(word, "-") ? -1 : 1))
               : no_value(error, "%s cannot take this value", word);
}

static json_t *whole_power(int64_t base, int64_t exponent, GError **error)
{
    long double power = 1;
    /* By then only 0, 1 and -1 have not overflowed. */
    for (int64_t i = exponent > 64 ? 64 + exponent % 2 : exponent; i > 0; i--)
        power *= base;
    return whole(power, error);
}

/* A long double holds every 64-bit integer, so only what overflows is rounded. */
static json_t *on_wholes(const char *word, int64_t a, int64_t b, GError **error)
{
    if (IS(word, "**"))
        return whole_power(a, b, error);
    if (IS(word, "//") || IS(word, "%")) {
        /* The processor traps on dividing the least integer so. */
        if (b == -1)
            return whole(IS(word, "%") ? 0 : -(long double)a, error);
        bool rounds_up = a % b != 0 && (a < 0) != (b < 0);
        return json_integer(IS(word, "%") ? a % b + (rounds_up ? b : 0) : a / b - rounds_up);
    }
    if (IS(word, "<<") || IS(word, ">>"))
        return b < 0            ? no_value(error, "a shift is negative")
               : IS(word, "<<") ? whole(ldexpl(a, (int)MIN(b, 64)), error)
                                : json_integer(a >> MIN(b, 63));
    if (strchr("&|^", *word))
        return json_integer(*word == '&' ? a & b : *word == '|' ? a | b : a ^ b);
    return whole(*word == '+'   ? (long double)a + b
                 : *word == '-' ? (long double)a - b
                                : (long double)a * b,
                 error);
}

static json_t *on_reals(const char *word, double a, double b, GError **error)
{
    if (IS(word, "//") || IS(word, "%")) {
        double rest = fmod(a, b);
        bool rounds_up = rest != 0 && (rest < 0) != (b < 0);
        return real(IS(word, "%") ? rest + (rounds_up ? b : 0) : round((a - rest) / b - rounds_up),
                    error);
    }
    if (!strchr("+-*/", *word))
        return no_value(error, "%s takes integers", word);
    return real(IS(word, "**") ? pow(a, b)
                : *word == '+' ? a + b
                : *word == '-' ? a - b
                : *word == '*' ? a * b
                               : a / b,
                error);
}

static json_t *joined(const json_t *left, const json_t *right, GError **error)
{
    if (json_array_size(left) + json_array_size(right) > MAX_LIST_LENGTH)
        return no_value(error, "a list is past the limit of %d values", MAX_LIST_LENGTH);
    json_t *both = json_copy((json_t *)left);
    json_array_extend(both, (json_t *)right);
    return both;
}

json_t *arithmetic_binary(const char *word, const json_t *left, const json_t *right, GError **error)
{
    if (IS(word, "+") && json_is_array(left) && json_is_array(right))
        return joined(left, right, error);
    if (!is_number(left) || !is_number(right))
        return no_value(error, "%s takes numbers", word);
    if (strchr("/%", *word) && number_of(right) == 0)
        return no_value(error, "it divides by zero");
    if (strchr("&|^", *word) && json_is_boolean(left) && json_is_boolean(right)) {
        g_autoptr(json_t) bit = on_wholes(word, whole_of(left), whole_of(right), error);
        return json_boolean(value_is_true(bit));
    }
    bool stays_whole = is_whole(left) && is_whole(right) && !IS(word, "/") &&
                       !(IS(word, "**") && whole_of(right) < 0);
    return stays_whole ? on_wholes(word, whole_of(left), whole_of(right), error)
                       : on_reals(word, (double)number_of(left), (double)number_of(right), error);
}

static bool are_equal(const json_t *a, const json_t *b)
{
    if (!json_is_array(a) || !json_is_array(b))
        return is_number(a) && is_number(b) ? number_of(a) == number_of(b) : json_equal(a, b);
    bool equal = json_array_size(a) == json_array_size(b);
    for (size_t i = 0; equal && i < json_array_size(a); i++)
        equal = are_equal(json_array_get(a, i), json_array_get(b, i));
    return equal;
}

json_t *arithmetic_compare(const char *word, const json_t *left, const json_t *right,
                           GError **error)
{
    bool are_texts = json_is_string(left) && json_is_string(right);
    if (IS(word, "==") || IS(word, "!="))
        return json_boolean(are_equal(left, right) == IS(word, "=="));
    if (IS(word, "in") || IS(word, "not")) {
        bool found = are_texts && strstr(json_string_value(right), json_string_value(left));
        for (size_t i = 0; i < json_array_size(right); i++)
            found = found || are_equal(left, json_array_get(right, i));
        return are_texts || json_is_array(right) ? json_boolean(found == IS(word, "in"))
                                                 : no_value(error, "'in' takes a list");
    }
    if (!are_texts && !(is_number(left) && is_number(right)))
        return no_value(error, "%s takes two numbers or two strings", word);
    int order = are_texts
                    ? strcmp(json_string_value(left), json_string_value(right))
                    : (number_of(left) > number_of(right)) - (number_of(left) < number_of(right));
    return json_boolean(order == 0 ? word[1] == '=' : (order < 0) == (*word == '<'));
}

json_t *arithmetic_index(const json_t *list, const json_t *index, GError **error)
{
    int64_t at = whole_of(index) + (whole_of(index) < 0 ? (int64_t)json_array_size(list) : 0);
    json_t *item = is_whole(index) && at >= 0 ? json_array_get(list, at) : NULL;
    return item ? json_incref(item) : no_value(error, "an index is outside its list");
}

static json_t *call_range(const json_t *args, GError **error)
{
    size_t count = json_array_size(args);
    int64_t numbers[] = {0, 0, 1};
    for (size_t i = 0; i < MAX(count, 1); i++) {
        if (count > 3 || !is_whole(json_array_get(args, i)))
            return no_value(error, "range takes one to three integers");
        numbers[i + (count == 1)] = whole_of(json_array_get(args, i));
    }
    if (numbers[2] == 0)
        return no_value(error, "the step of a range is zero");
    long double length = ceill(((long double)numbers[1] - numbers[0]) / numbers[2]);
    if (length > MAX_LIST_LENGTH)
        return no_value(error, "a range is past the limit of %d values", MAX_LIST_LENGTH);
    json_t *list = json_array();
    for (int i = 0; i < length; i++)
        json_array_append_new(list,
                              json_integer((json_int_t)(numbers[0] + (long double)i * numbers[2])));
    return list;
}

static json_t *fold(const char *name, const json_t *items, GError **error)
{
    bool is_extreme = IS(name, "min") || IS(name, "max");
    g_autoptr(json_t) result = is_extreme        ? json_incref(json_array_get(items, 0))
                               : IS(name, "sum") ? json_integer(0)
                                                 : json_boolean(IS(name, "all"));
    if (!result)
        return no_value(error, "%s takes at least one value", name);
    for (size_t i = 0; result && i < json_array_size(items); i++) {
        json_t *item = json_array_get(items, i);
        g_autoptr(json_t) before = g_steal_pointer(&result);
        g_autoptr(json_t) wins =
            is_extreme ? arithmetic_compare(IS(name, "min") ? "<" : ">", item, before, error)
                       : NULL;
        if (is_extreme)
            result = wins ? json_incref(json_is_true(wins) ? item : before) : NULL;
        else if (IS(name, "sum"))
            result = arithmetic_binary("+", before, item, error);
        else
            result = json_boolean(IS(name, "all") ? json_is_true(before) && value_is_true(item)
                                                  : json_is_true(before) || value_is_true(item));
    }
    return g_steal_pointer(&result);
}

static json_t *call_on_number(const char *name, const json_t *arg, GError **error)
{
    static const struct {
        const char *name;
        long double (*function)(long double);
    } roundings[] = {{"int", truncl}, {"round", rintl}, {"ceil", ceill}, {"floor", floorl}};
    for (size_t i = 0; i < G_N_ELEMENTS(roundings); i++)
        if (IS(name, roundings[i].name))
            return whole(roundings[i].function(number_of(arg)), error);
    double value = (double)number_of(arg);
    if (IS(name, "abs"))
        return is_whole(arg) ? whole(fabsl(number_of(arg)), error) : json_real(fabs(value));
    if (IS(name, "float") || IS(name, "sqrt") || IS(name, "log2"))
        return real(IS(name, "sqrt") ? sqrt(value) : IS(name, "log2") ? log2(value) : value, error);
    return no_value(error, "there is no function %s of a number", name);
}

json_t *arithmetic_call(const char *name, json_t *args, GError **error)
{
    json_t *only = json_array_size(args) == 1 ? json_array_get(args, 0) : NULL;
    bool is_extreme = IS(name, "min") || IS(name, "max");
    if (IS(name, "range"))
        return call_range(args, error);
    if (IS(name, "pow") && json_array_size(args) == 2)
        return arithmetic_binary("**", json_array_get(args, 0), json_array_get(args, 1), error);
    if (is_extreme && !only)
        return fold(name, args, error);
    if (json_is_array(only) &&
        (is_extreme || IS(name, "sum") || IS(name, "all") || IS(name, "any")))
        return fold(name, only, error);
    if (json_is_array(only) && (IS(name, "list") || IS(name, "len")))
        return IS(name, "len") ? json_count(json_array_size(only)) : json_incref(only);
    return is_number(only) ? call_on_number(name, only, error)
                           : no_value(error, "there is no function %s of such values", name);
}
