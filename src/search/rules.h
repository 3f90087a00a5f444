/* A rule gives an input its contents for a launch of any size: "the global width", "random indices
 * below the number of work-items". The search picks rules, not numbers, so that counts grow with
 * the launch as the algorithm does. */
#pragma once

#include "run/program.h"

typedef enum {
    BASE_ONE,
    BASE_ITEMS,
    BASE_LONGEST_EDGE,
    BASE_PLANE,       /* the global width times the height */
    BASE_SQUARE_ROOT, /* of the work-items */
    BASE_CUBE_ROOT,
    BASE_GROUP_SIZE,
    BASE_GROUPS,
    BASE_GLOBAL, /* plus the dimension, like the two below */
    BASE_LOCAL = BASE_GLOBAL + 3,
    BASE_GROUPS_ALONG = BASE_LOCAL + 3,
} Base;

/* Its quantity, base * factor + offset, is the value, the step of an iota, the length of a
 * permutation, or the end of a range. */
typedef struct {
    FillKind kind;
    Base base;
    double factor;
    double offset;
    double low;
} Rule;

static inline Rule rule_tied(Base base, double factor)
{
    return (Rule){FILL_VALUES, base, factor};
}

static inline Rule rule_constant(double value)
{
    return rule_tied(BASE_ONE, value);
}

double rule_quantity(const Rule *rule, const Geometry *geometry);
bool rule_equal(const Rule *a, const Rule *b);
Fill rule_fill(const Rule *rule, const Type *scalar, const Geometry *geometry);

/* Whether an input is one number, even if it arrives in a buffer. */
bool rules_is_one_number(const Program *program, size_t input);
/* Whether the contents of an input can change what the kernel does. */
bool rules_matter(const Program *program, size_t input);

typedef enum {
    GUESS_BEST,
    GUESS_SMALL,
    GUESS_ONES,
    GUESS_ROOTS,
    GUESS_ZEROS,
    GUESS_ALL_TRUE,
    GUESS_ALL_FALSE,
    N_GUESSES
} Guess;

/* `scalar` differs from the leaf's for an image. */
Rule rules_guess(const Program *program, size_t input, const Type *scalar, unsigned dims,
                 uint64_t seed, Guess guess);
/* What else to try, in order of preference: an array of Rule. */
GArray *rules_alternatives(const Program *program, size_t input, const Type *scalar, unsigned dims);
/* Likewise, for a whole number that is to be larger than `value`. The last is the least. */
GArray *rules_above(const Program *program, size_t input, unsigned dims, int value);
