/* Another device adds in another order, contracts other operations, and has other sines. A result
 * near zero can then be off by far more than its own last digits, so a float is also held against
 * the typical size of those that differ. That is their geometric mean, which a few huge ones do not
 * move. */
#include "agreement.h"

#include "model/npy.h"
#include "transfer.h"

#include <inttypes.h>
#include <math.h>

typedef struct Comparer Comparer;
typedef void (*DifferenceVisitor)(Comparer *comparer, const Leaf *leaf, uint64_t element,
                                  Number got, Number wanted);

struct Comparer {
    const char *name;
    const char *other;
    const Type *type;
    const GArray *leaves;
    const uint8_t *expected;
    bool are_pixels; /* integers that the kernel rounded from floats */
    Agreement *agreement;

    DifferenceVisitor visit;
    uint64_t first;   /* element of the next piece */
    double *log_sums; /* per leaf, like the next: over the floats that differ */
    double *counts;
};

static double tolerance_for(const Type *scalar)
{
    return scalar->size == 2 ? 4e-3 : scalar->size == 4 ? 1e-4 : 1e-10;
}

static size_t index_of(const Comparer *comparer, const Leaf *leaf)
{
    return leaf - (const Leaf *)comparer->leaves->data;
}

static void measure(Comparer *comparer, const Leaf *leaf, uint64_t element G_GNUC_UNUSED,
                    Number got G_GNUC_UNUSED, Number wanted)
{
    comparer->agreement->differing++;
    if (leaf->scalar->kind != TYPE_FLOAT || !isfinite(wanted.real) || wanted.real == 0)
        return;
    comparer->log_sums[index_of(comparer, leaf)] += log(fabs(wanted.real));
    comparer->counts[index_of(comparer, leaf)]++;
}

static bool is_rounding(const Comparer *comparer, const Leaf *leaf, Number got, Number wanted)
{
    if (leaf->scalar->kind != TYPE_FLOAT)
        return comparer->are_pixels && llabs(got.whole - wanted.whole) <= 1;
    if (!isfinite(got.real) || !isfinite(wanted.real))
        return isnan(got.real) && isnan(wanted.real);
    size_t index = index_of(comparer, leaf);
    double typical =
        comparer->counts[index] > 0 ? exp(comparer->log_sums[index] / comparer->counts[index]) : 0;
    return fabs(got.real - wanted.real) <=
           tolerance_for(leaf->scalar) * fmax(fabs(wanted.real), typical);
}

static void judge(Comparer *comparer, const Leaf *leaf, uint64_t element, Number got, Number wanted)
{
    Agreement *agreement = comparer->agreement;
    if (is_rounding(comparer, leaf, got, wanted) || agreement->wrong++)
        return;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s[%" PRIu64 "]%s is ", comparer->name, element, leaf->path);
    number_append(text, leaf->scalar, got);
    g_string_append_printf(text, ", and %s got ", comparer->other);
    number_append(text, leaf->scalar, wanted);
    agreement->example = g_string_free(text, false);
}

static bool visit_piece(const uint8_t *data, uint64_t bytes, void *state)
{
    Comparer *comparer = state;
    size_t size = comparer->type->size;
    const uint8_t *expected = comparer->expected + comparer->first * size;
    bool is_same = memcmp(data, expected, bytes) == 0;
    for (uint64_t at = 0; !is_same && at < bytes; at += size) {
        for (size_t i = 0; i < comparer->leaves->len; i++) {
            const Leaf *leaf = &g_array_index(comparer->leaves, Leaf, i);
            for (size_t k = 0; !leaf->overlaid && k < leaf->offsets->len; k++) {
                size_t place = at + leaf_offset(leaf, k);
                if (memcmp(data + place, expected + place, leaf->scalar->size) != 0)
                    comparer->visit(comparer, leaf, comparer->first + at / size,
                                    number_load(leaf->scalar, data + place),
                                    number_load(leaf->scalar, expected + place));
            }
        }
    }
    comparer->first += bytes / size;
    return true;
}

bool agreement_add(Arguments *arguments, size_t arg, const CompareRequest *request,
                   Agreement *agreement, GError **error)
{
    const Launch *launch = arguments->launch;
    const Arg *declared = &arguments->signature->args[arg];
    g_autoptr(Type) type = launch_element_type(launch, arg);
    g_autoptr(GArray) leaves = type_leaves(type, false);
    g_autofree uint8_t *expected = g_try_malloc0(launch_bytes(launch, arg));
    if (!expected)
        return fail(error, STATUS_DEVICE_LIMIT, "the host has no room to check '%s'",
                    declared->name);
    g_autoptr(Npy) file = npy_open(request->check.outputs[arg].path, error);
    if (!file || !npy_read(file, type, expected, launch_elements(launch, arg), error))
        return false;
    g_autofree double *log_sums = g_new0(double, leaves->len + 1);
    g_autofree double *counts = g_new0(double, leaves->len + 1);
    Comparer comparer = {declared->name,
                         request->other,
                         type,
                         leaves,
                         expected,
                         declared->image &&
                             image_format_pixels(launch->bindings[arg].format) == TYPE_FLOAT,
                         agreement,
                         measure,
                         0,
                         log_sums,
                         counts};
    uint64_t earlier = agreement->differing;
    if (!transfer_scan(arguments, arg, visit_piece, &comparer, error))
        return false;
    comparer.visit = judge;
    comparer.first = 0;
    return agreement->differing == earlier ||
           transfer_scan(arguments, arg, visit_piece, &comparer, error);
}
