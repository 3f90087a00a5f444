/* A rule for the contents of one leaf, as `--arg` spells it. Every value is a function of the seed
 * and its position alone, so a buffer that grows keeps the contents it had. */
#pragma once

#include "base/status.h"
#include "model/number.h"

#define FILL_MAX_VALUES 16

typedef enum {
    FILL_NONE,   /* leave the bytes as they are */
    FILL_VALUES, /* `values`, over and over */
    FILL_IOTA,   /* position times values[0] */
    FILL_RANDOM, /* from values[0] up to, but without, values[1] */
    /* Each run of values[0] positions holds those positions, shuffled. Its length is a whole number
     * in any type; 0 leaves it to the search. */
    FILL_PERMUTATION,
} FillKind;

typedef struct {
    int64_t kind; /* FillKind; as wide as the rest, so that memcmp meets no padding */
    int64_t n_values;
    Number values[FILL_MAX_VALUES];
} Fill;

static inline Fill fill_constant(Number value)
{
    return (Fill){FILL_VALUES, 1, {value}};
}

static inline Fill fill_random(Number low, Number high)
{
    return (Fill){FILL_RANDOM, 2, {low, high}};
}

static inline Fill fill_permutation(uint64_t length)
{
    return (Fill){FILL_PERMUTATION, 1, {{.whole = (int64_t)length}}};
}

static inline bool fill_is_zeros(const Fill *fill)
{
    return fill->kind == FILL_VALUES && fill->n_values == 1 && !fill->values[0].whole;
}

/* Reads any rule but a list of numbers. */
bool fill_parse(const Type *scalar, const char *text, Fill *fill, GError **error);
void fill_append(GString *text, const Type *scalar, const Fill *fill);

/* Writes one leaf of `count` values that lie `stride` bytes apart, from number `first` on. */
void fill_write(const Fill *fill, const Leaf *leaf, uint64_t key, uint8_t *data, size_t stride,
                size_t first, size_t count);

/* Scrambles a number; `fill_mix(key + i)` is a random stream. */
static inline uint64_t fill_mix(uint64_t x)
{
    x *= 0x9e3779b97f4a7c15U;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93U;
    return x ^ (x >> 29);
}
