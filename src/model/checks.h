/* What the guards check. A pass numbers each place that can fail, a "site", with one of these
 * kinds; the status and the message of a failure follow from its row. */
#pragma once

/* Its name, its status, and its words, which are NULL where src/session/faults.c has more to say.
 * When several sites fail, the first kind here is the likeliest cause. */
#define CHECKS(X)                                                                                  \
    X(LOOP, STATUS_TIMEOUT, NULL)                                                                  \
    X(READ, STATUS_OUT_OF_BOUNDS, NULL)                                                            \
    X(WRITE, STATUS_OUT_OF_BOUNDS, NULL)                                                           \
    X(ALIGNMENT, STATUS_MISALIGNED, NULL)                                                          \
    X(DIVISION, STATUS_DIVISION_BY_ZERO, "divides an integer by zero")                             \
    X(UNREACHABLE, STATUS_OUT_OF_BOUNDS,                                                           \
      "reaches code that the compiler took for unreachable, mostly because it does something "     \
      "undefined; -O0 may tell what")                                                              \
    X(BARRIER, STATUS_BARRIER_DIVERGENCE,                                                          \
      "only some work-items of a group reach this barrier; all must, or none")                     \
    /* A pointer leaves our sight: its buffer may grow, but this never fails. */                   \
    X(ESCAPE, STATUS_OUT_OF_BOUNDS, NULL)

#define CHECK_ENUMERATOR(name, status, words) SITE_##name,
typedef enum { CHECKS(CHECK_ENUMERATOR) } SiteKind;
