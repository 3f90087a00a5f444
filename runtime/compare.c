#include "compare.h"

#include "model/npy.h"
#include "transfer.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    const Type *type;
    const GArray *leaves;
    const uint8_t *expected; /* NULL for `constant` */
    const char *constant;
    Tolerance tolerance;
    uint64_t first; /* element of the next piece */
    uint64_t wrong;
    double sum; /* of the differences, under TOLERATE_SUM */
    GString *example;
} Comparison;

static long double value_of(const Type *scalar, Number number)
{
    return scalar->kind == TYPE_FLOAT ? number.real
           : scalar->kind == TYPE_INT ? (long double)number.whole
                                      : (long double)(uint64_t)number.whole;
}

static bool is_close(Comparison *comparison, const Type *scalar, Number got, Number wanted)
{
    const Tolerance *tolerance = &comparison->tolerance;
    if (scalar->kind != TYPE_FLOAT)
        return fabsl(value_of(scalar, got) - value_of(scalar, wanted)) <=
               (tolerance->rule == TOLERATE_EACH ? tolerance->atol : 0);
    if (!isfinite(got.real) || !isfinite(wanted.real))
        return got.real == wanted.real || (isnan(got.real) && isnan(wanted.real));
    double difference = fabs(got.real - wanted.real);
    double relative = tolerance->rtol * fabs(wanted.real);
    if (tolerance->rule == TOLERATE_SUM) {
        comparison->sum += difference;
        return true;
    }
    return difference <= (tolerance->rule == TOLERATE_EACH ? tolerance->atol + relative
                                                           : fmax(tolerance->atol, relative));
}

static void compare_leaf(Comparison *comparison, const Leaf *leaf, const uint8_t *data,
                         uint64_t count)
{
    size_t size = comparison->type->size;
    Number wanted = {0};
    if (!comparison->expected)
        number_read(leaf->scalar, comparison->constant, &wanted);
    for (uint64_t i = 0; i < count; i++) {
        for (size_t k = 0; k < leaf->offsets->len; k++) {
            size_t at = i * size + leaf_offset(leaf, k);
            Number got = number_load(leaf->scalar, data + at);
            if (comparison->expected)
                wanted =
                    number_load(leaf->scalar, comparison->expected + comparison->first * size + at);
            if (is_close(comparison, leaf->scalar, got, wanted) || comparison->wrong++)
                continue;
            g_string_append_printf(comparison->example, "[%" PRIu64 "]%s is ",
                                   comparison->first + i, leaf->path);
            number_append(comparison->example, leaf->scalar, got);
            number_append(g_string_append(comparison->example, ", not "), leaf->scalar, wanted);
        }
    }
}

static bool compare_piece(const uint8_t *data, uint64_t bytes, void *state)
{
    Comparison *comparison = state;
    size_t size = comparison->type->size;
    bool is_same = comparison->expected &&
                   memcmp(data, comparison->expected + comparison->first * size, bytes) == 0;
    for (size_t i = 0; !is_same && i < comparison->leaves->len; i++)
        if (!g_array_index(comparison->leaves, Leaf, i).overlaid)
            compare_leaf(comparison, &g_array_index(comparison->leaves, Leaf, i), data,
                         bytes / size);
    comparison->first += bytes / size;
    return true;
}

bool compare_output(Arguments *arguments, size_t arg, const OutputCheck *check, GError **error)
{
    const char *name = arguments->signature->args[arg].name;
    g_autoptr(Type) type = launch_element_type(arguments->launch, arg);
    g_autoptr(GArray) leaves = type_leaves(type, false);
    uint64_t count = launch_elements(arguments->launch, arg);
    const OutputAction *expected = &check->outputs[arg];
    const char *path = expected->action == OUTPUT_EQUALS_FILE ? expected->path : NULL;
    g_autoptr(Npy) npy = path ? npy_open(path, error) : NULL;
    g_autofree uint8_t *values = npy ? g_try_malloc0_n(count, type->size) : NULL;
    if (npy && !values)
        return fail(error, STATUS_DEVICE_LIMIT, "the host has no room to check '%s'", name);
    if (path && !(npy && npy_read(npy, type, values, count, error)))
        return false;
    g_autoptr(GString) example = g_string_new(name);
    Comparison comparison = {
        type, leaves, values, expected->number, expected->tolerance, .example = example};
    if (!transfer_scan(arguments, arg, compare_piece, &comparison, error))
        return false;
    if (comparison.wrong)
        return fail(error, STATUS_WRONG_OUTPUT, "%s; numbers of '%s' that are off: %" PRIu64,
                    example->str, name, comparison.wrong);
    return comparison.sum <= expected->tolerance.atol ||
           fail(error, STATUS_WRONG_OUTPUT,
                "the differences in '%s' add up to %g, which is more than %g", name, comparison.sum,
                expected->tolerance.atol);
}
