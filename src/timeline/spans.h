/* Sets of stretches of time. */
#pragma once

#include "base/list.h"

#include <glib.h>
#include <stdint.h>

typedef struct {
    int64_t begin_ns;
    int64_t end_ns;
} Span;

typedef struct {
    Span *spans;
    size_t n_spans;
} SpanSet;

/* An empty stretch is dropped. */
void spans_add(SpanSet *set, int64_t begin_ns, int64_t end_ns);
/* Sorts the spans and joins those that touch. Yields the time that they cover. */
int64_t spans_merge(SpanSet *set);
/* Merges both, and cuts `taken` out of `set`. Yields the time that `set` has lost. */
int64_t spans_take(SpanSet *set, SpanSet *taken);
/* Of a merged set: the index of the first span that ends after the moment, or else their number. */
size_t spans_first_after(const SpanSet *set, int64_t ns);
void spans_clear(SpanSet *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpanSet, spans_clear)

static inline double in_ms(int64_t ns)
{
    return (double)ns / 1e6;
}

/* For sorting: negative when `a` is the smaller. */
static inline int order_of(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

/* Sorts a list of base/list.h, and keeps the order of equal items. */
#define sort_stably(owner, list, compare)                                                          \
    g_qsort_with_data((owner)->list, (int)(owner)->n_##list, sizeof *(owner)->list, compare, NULL)
