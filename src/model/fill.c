#include "model/fill.h"

#include <inttypes.h>
#include <math.h>

/* Large inputs are made this many numbers at a time. */
#define RUN 256
#define SHUFFLE_ROUNDS 4
#ifdef __x86_64__
#define WIDEST_VECTORS __attribute__((target_clones("arch=x86-64-v4", "default")))
#else
#define WIDEST_VECTORS
#endif

static const Type widest_signed = {.kind = TYPE_INT, .size = sizeof(int64_t)};

static bool parse_number(const Type *scalar, const char *text, bool bound, Number *number,
                         GError **error)
{
    return number_parse(scalar, text, bound, number) ||
           fail(error, STATUS_INPUT_ERROR, "'%s' is not a value of type %s", text,
                scalar_name(scalar));
}

static bool parse_range(const Type *scalar, char **parts, Fill *fill, GError **error)
{
    Number low = {0};
    Number high = {0};
    /* An unsigned range may start below zero and wrap, to mix -1 with small numbers. */
    const Type *stored = scalar;
    if (scalar->kind == TYPE_UINT && number_parse(&widest_signed, parts[0], false, &low) &&
        low.whole < 0)
        scalar = &widest_signed;
    if (!parse_number(scalar, parts[0], false, &low, error) ||
        !parse_number(scalar, parts[1], true, &high, error))
        return false;
    bool ordered = scalar->kind == TYPE_FLOAT
                       ? low.real <= high.real && isfinite(high.real - low.real)
                   : scalar->kind == TYPE_INT ? low.whole <= high.whole
                                              : (uint64_t)low.whole <= (uint64_t)high.whole;
    *fill = low.whole == high.whole ? fill_constant(number_wrapped(stored, low))
                                    : fill_random(low, high);
    return ordered || fail(error, STATUS_INPUT_ERROR, "random:LO:HI needs finite LO <= HI");
}

static bool parse_permutation(const char *text, Fill *fill, GError **error)
{
    Number length = {0};
    if (text && (!number_parse(&widest_signed, text, false, &length) || length.whole < 1))
        return fail(error, STATUS_INPUT_ERROR, "permutation:N needs a whole N of at least 1");
    *fill = fill_permutation(length.whole);
    return true;
}

bool fill_parse(const Type *scalar, const char *text, Fill *fill, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    g_auto(GStrv) parts = g_strsplit(lower, ":", -1);
    unsigned n_parts = g_strv_length(parts);
    const char *word = n_parts ? parts[0] : "";

    if (g_str_equal(word, "random") && n_parts == 3)
        return parse_range(scalar, parts + 1, fill, error);
    if (g_str_equal(word, "permutation") && n_parts <= 2)
        return parse_permutation(parts[1], fill, error);
    bool iota = g_str_equal(word, "iota") && n_parts <= 2;
    *fill = (Fill){iota ? FILL_IOTA : FILL_VALUES, 1, {{0}}};
    if (iota)
        text = n_parts == 2 ? parts[1] : "1";
    else if (g_str_equal(lower, "zeros") || g_str_equal(lower, "false"))
        text = "0";
    else if (g_str_equal(lower, "ones") || g_str_equal(lower, "true"))
        text = "1";
    if (parse_number(scalar, text, false, fill->values, error))
        return true;
    error_append(error, "; give a number, a list such as 1,2,3,4, FILE.npy, zeros, ones, iota, "
                        "permutation or random:LO:HI");
    return false;
}

void fill_append(GString *text, const Type *scalar, const Fill *fill)
{
    if (fill->kind == FILL_PERMUTATION) {
        g_string_append_printf(text, "permutation:%" PRId64, fill->values[0].whole);
        return;
    }
    g_string_append(text, fill->kind == FILL_IOTA     ? "iota:"
                          : fill->kind == FILL_RANDOM ? "random:"
                                                      : "");
    if (fill->kind == FILL_RANDOM && scalar->kind == TYPE_UINT && fill->values[0].whole < 0 &&
        (scalar->size < 8 || fill->values[1].whole >= 0))
        scalar = &widest_signed;
    for (int64_t i = 0; i < fill->n_values; i++) {
        if (i > 0)
            g_string_append_c(text, fill->kind == FILL_RANDOM ? ':' : ',');
        number_append(text, scalar, fill->values[i]);
    }
}

static inline uint64_t random_below(uint64_t bits, uint64_t span)
{
    __extension__ typedef unsigned __int128 Wide;
    return (uint64_t)(((Wide)bits * span) >> 64);
}

static inline double random_unit(uint64_t bits)
{
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

/* Rounding to the type may reach the excluded end, and a denormal would distort the times. */
static Number random_real(const Fill *fill, const Type *scalar, uint64_t bits)
{
    double low = fill->values[0].real;
    double high = fill->values[1].real;
    Number number = number_from_double(scalar, low + random_unit(bits) * (high - low));
    double least_normal = scalar->size == 2 ? 0x1p-14 : scalar->size == 4 ? FLT_MIN : DBL_MIN;
    if (fabs(number.real) < least_normal && low <= least_normal && least_normal < high)
        number.real = least_normal;
    return number.real < high ? number : fill->values[0];
}

/* Each round is one-to-one on the numbers of so many bits. One that lands past the length goes
 * round again, which is one-to-one on those below it. */
static uint64_t shuffled(uint64_t key, uint64_t length, uint64_t position)
{
    unsigned bits = g_bit_storage(length - 1);
    uint64_t mask = UINT64_MAX >> (64 - bits);
    uint64_t place = position % length;
    uint64_t start = position - place;
    do {
        for (unsigned round = 0; round < SHUFFLE_ROUNDS; round++) {
            uint64_t random = fill_mix(key + SHUFFLE_ROUNDS * start + round);
            place = (place * (random | 1) + (random >> 32)) & mask;
            place ^= place >> (bits + 1) / 2;
        }
    } while (place >= length);
    return start + place;
}

static Number value_at(const Fill *fill, const Type *scalar, uint64_t key, uint64_t position)
{
    const Number *values = fill->values;
    bool real = scalar->kind == TYPE_FLOAT;
    if (fill->kind == FILL_VALUES)
        return values[fill->n_values == 1 ? 0 : position % fill->n_values];
    if (fill->kind == FILL_IOTA)
        return real ? (Number){.real = (double)position * values[0].real}
                    : (Number){.whole = (int64_t)(position * values[0].whole)};
    if (fill->kind == FILL_PERMUTATION) {
        uint64_t place = shuffled(key, MAX(values[0].whole, 1), position);
        return real ? (Number){.real = (double)place} : (Number){.whole = (int64_t)place};
    }
    uint64_t bits = fill_mix(key + position);
    if (real)
        return random_real(fill, scalar, bits);
    uint64_t span = (uint64_t)values[1].whole - values[0].whole;
    return (Number){.whole = (int64_t)(values[0].whole + random_below(bits, span))};
}

/* What value_at gives, in loops that the compiler vectorises. False if it takes value_at's care. */
WIDEST_VECTORS static bool make_run(const Fill *fill, const Type *scalar, uint64_t key,
                                    uint64_t position, Number *restrict run)
{
    const Number *values = fill->values;
    if (fill->kind != FILL_RANDOM || scalar->kind != TYPE_FLOAT) {
        uint64_t span = (uint64_t)values[1].whole - values[0].whole;
        bool is_step = fill->kind == FILL_IOTA && scalar->kind != TYPE_FLOAT;
        for (size_t i = 0; fill->kind == FILL_RANDOM && i < RUN; i++)
            run[i].whole =
                (int64_t)(values[0].whole + random_below(fill_mix(key + position + i), span));
        for (size_t i = 0; fill->kind != FILL_RANDOM && i < RUN; i++)
            run[i].whole = (int64_t)((is_step ? position + i : 1) * values[0].whole);
        return fill->kind == FILL_RANDOM || is_step ||
               (fill->kind == FILL_VALUES && fill->n_values == 1);
    }
    double low = values[0].real;
    double high = values[1].real;
    for (size_t i = 0; i < RUN; i++)
        run[i].real = low + random_unit(fill_mix(key + position + i)) * (high - low);
    for (size_t i = 0; scalar->size == 4 && i < RUN; i++)
        run[i].real = (float)run[i].real;
    int64_t awkward = scalar->size < 4;
    for (size_t i = 0; i < RUN; i++)
        awkward |= (fabs(run[i].real) < FLT_MIN) | (run[i].real >= high);
    return !awkward;
}

#define STORE_RUN(type, member)                                                                    \
    for (size_t i = 0; i < RUN; i++)                                                               \
    memcpy(data + i * step, &(type){(type)run[i].member}, sizeof(type))

WIDEST_VECTORS static void store_run(const Type *scalar, const Number *restrict run,
                                     uint8_t *restrict data, size_t step)
{
    bool is_float = scalar->kind == TYPE_FLOAT && scalar->size == sizeof(float);
    /* The same twice, since only a step that is known is vectorised. */
    if (is_float && step == sizeof(float))
        for (size_t i = 0; i < RUN; i++)
            memcpy(data + i * sizeof(float), &(float){(float)run[i].real}, sizeof(float));
    else if (is_float)
        STORE_RUN(float, real);
    else if (scalar->size == 1)
        STORE_RUN(uint8_t, whole);
    else if (scalar->size == 2)
        STORE_RUN(uint16_t, whole);
    else if (scalar->size == 4)
        STORE_RUN(uint32_t, whole);
    else
        STORE_RUN(uint64_t, whole);
}

void fill_write(const Fill *fill, const Leaf *leaf, uint64_t key, uint8_t *data, size_t stride,
                size_t first, size_t count)
{
    const Type *scalar = leaf->scalar;
    size_t per_value = leaf->offsets->len;
    size_t step = stride / MAX(per_value, 1);
    bool is_half = scalar->kind == TYPE_FLOAT && scalar->size == 2;
    bool is_even = !is_half && (per_value == 1 || stride == per_value * scalar->size);
    size_t total = fill->kind == FILL_NONE ? 0 : count * per_value;
    for (size_t at = 0; at < total; at += RUN) {
        Number run[RUN];
        if (is_even && total - at >= RUN &&
            make_run(fill, scalar, key, first * per_value + at, run)) {
            store_run(scalar, run, data + leaf_offset(leaf, 0) + at * step, step);
            continue;
        }
        for (size_t i = at; i < MIN(at + RUN, total); i++)
            number_store(scalar, value_at(fill, scalar, key, first * per_value + i),
                         data + i / per_value * stride + leaf_offset(leaf, i % per_value));
    }
}
