/* What the guards check. A pass numbers each place that can fail, a "site", with one of these
 * kinds; the status and the message of a failure follow from its row. */
#pragma once

#include <stdbool.h>

/* Its name, its status, and its words, which are NULL where src/session/faults.c has more to say.
 * When several sites fail, the first kind here is the likeliest cause. */
#define CHECKS(X)                                                                                  \
    X(LOOP, STATUS_TIMEOUT, NULL)                                                                  \
    X(TRAP, STATUS_ASSERTION, "fails an assert, or calls __builtin_trap or __trap")                \
    X(READ, STATUS_OUT_OF_BOUNDS, NULL)                                                            \
    X(WRITE, STATUS_OUT_OF_BOUNDS, NULL)                                                           \
    X(SUBSCRIPT, STATUS_OUT_OF_BOUNDS, NULL)                                                       \
    X(LANE, STATUS_OUT_OF_BOUNDS, NULL)                                                            \
    X(WIDE_CAST, STATUS_MISALIGNED,                                                                \
      "casts a variable to a type that needs a wider alignment than it was declared with; add "    \
      "__attribute__((aligned(N))) to it, or use vload and vstore")                                \
    X(ALIGNMENT, STATUS_MISALIGNED, NULL)                                                          \
    X(DIVISION, STATUS_DIVISION_BY_ZERO, "divides an integer by zero")                             \
    X(UNREACHABLE, STATUS_OUT_OF_BOUNDS,                                                           \
      "reaches code that the compiler took for unreachable, mostly because it does something "     \
      "undefined; -O0 may tell what")                                                              \
    X(OWN_LANE, STATUS_BARRIER_DIVERGENCE,                                                         \
      "a lane makes this call with a mask that leaves it out")                                     \
    X(MASK, STATUS_BARRIER_DIVERGENCE,                                                             \
      "the mask names a lane that never arrives; each must make this call with the same mask, or " \
      "have returned")                                                                             \
    X(SUB_GROUP, STATUS_BARRIER_DIVERGENCE,                                                        \
      "only some work-items of a sub-group reach this call; all must, or none")                    \
    X(BARRIER, STATUS_BARRIER_DIVERGENCE,                                                          \
      "only some work-items of a group reach this barrier; all must, or none")                     \
    X(UNSET, STATUS_UNINITIALISED, "uses a value that was never set")                              \
    /* A pointer leaves our sight: its buffer may grow, but this never fails. */                   \
    X(ESCAPE, STATUS_OUT_OF_BOUNDS, NULL)

#define CHECK_ENUMERATOR(name, status, words) SITE_##name,
typedef enum { CHECKS(CHECK_ENUMERATOR) } SiteKind;

/* It fails when some work-items wait there for others that do not come. */
static inline bool site_is_meeting(SiteKind kind)
{
    return kind == SITE_MASK || kind == SITE_SUB_GROUP || kind == SITE_BARRIER;
}
