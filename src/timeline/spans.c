#include "timeline/spans.h"

void spans_add(SpanSet *set, int64_t begin_ns, int64_t end_ns)
{
    if (begin_ns < end_ns)
        *list_add(set, spans) = (Span){begin_ns, end_ns};
}

static int by_begin(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return order_of(((const Span *)a)->begin_ns, ((const Span *)b)->begin_ns);
}

int64_t spans_merge(SpanSet *set)
{
    size_t sorted = 1;
    while (sorted < set->n_spans && set->spans[sorted - 1].begin_ns <= set->spans[sorted].begin_ns)
        sorted++;
    if (sorted < set->n_spans)
        sort_stably(set, spans, by_begin);
    size_t kept = 0;
    FOR_EACH (span, set, spans) {
        if (kept > 0 && span->begin_ns <= set->spans[kept - 1].end_ns)
            set->spans[kept - 1].end_ns = MAX(set->spans[kept - 1].end_ns, span->end_ns);
        else
            set->spans[kept++] = *span;
    }
    list_resize(set, spans, kept);
    int64_t covered_ns = 0;
    FOR_EACH (span, set, spans)
        covered_ns += span->end_ns - span->begin_ns;
    return covered_ns;
}

size_t spans_first_after(const SpanSet *set, int64_t ns)
{
    size_t low = 0;
    for (size_t high = set->n_spans; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (set->spans[middle].end_ns > ns)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

int64_t spans_take(SpanSet *set, SpanSet *taken)
{
    int64_t before_ns = spans_merge(set);
    if (spans_merge(taken) == 0)
        return 0;
    SpanSet rest = {0};
    FOR_EACH (span, set, spans) {
        int64_t from_ns = span->begin_ns;
        for (size_t i = spans_first_after(taken, from_ns);
             i < taken->n_spans && taken->spans[i].begin_ns < span->end_ns; i++) {
            spans_add(&rest, from_ns, taken->spans[i].begin_ns);
            from_ns = taken->spans[i].end_ns;
        }
        spans_add(&rest, from_ns, span->end_ns);
    }
    spans_clear(set);
    *set = rest;
    return before_ns - spans_merge(set);
}

void spans_clear(SpanSet *set)
{
    g_free(set->spans);
    *set = (SpanSet){0};
}
