#include "search/offset.h"

/* Halos are narrower than this, even as rows of a flattened grid. */
#define MOST_OFFSET (1 << 16)
#define MOST_MEMORY (UINT64_C(1) << 31)

typedef struct {
    const Search *search;
    const Candidate *candidate;
    const Trial *faulty;
    Geometry geometry;
    bool is_lost; /* a launch could not run, or the time is nearly up */
} Attempts;

static bool goes_before_start(const Trial *trial)
{
    for (size_t i = 0; trial->outcome && i < trial->outcome->faults->len; i++) {
        const Fault *fault = outcome_fault(trial->outcome, i);
        Space space = trial->build->program->facts->objects[fault->object].space;
        if ((fault->kind == SITE_READ || fault->kind == SITE_WRITE) && fault->offset < 0 &&
            fault->object != NO_OBJECT && (space == SPACE_GLOBAL || space == SPACE_CONSTANT))
            return true;
    }
    return false;
}

/* NULL when it is lost. */
static Trial *run(Attempts *attempts, bool whole)
{
    Session *session = attempts->search->session;
    attempts->is_lost |= deadline_left_s(&session->deadline) < session->deadline.seconds / 4;
    if (attempts->is_lost)
        return NULL;
    uint64_t fuel = attempts->faulty->fuel;
    g_autoptr(Trial) trial = trial_run(
        session, candidate_launch(attempts->search, attempts->candidate, attempts->geometry),
        (Allowances){fuel, fuel, MOST_MEMORY, .whole = whole, .warm_up = true});
    attempts->is_lost = trial->error;
    return attempts->is_lost ? NULL : g_steal_pointer(&trial);
}

static bool starts_inside(Attempts *attempts)
{
    g_autoptr(Trial) probe = run(attempts, false);
    return probe && !goes_before_start(probe);
}

/* The same step along every dimension that has more than one work-item, doubled until it is enough.
 */
static bool find_large_enough(Attempts *attempts)
{
    const Geometry *first = &attempts->faulty->launch->geometry;
    for (uint64_t step = 1; step <= MOST_OFFSET && !attempts->is_lost; step *= 2) {
        for (unsigned d = 0; d < first->dims; d++)
            attempts->geometry.offset[d] =
                first->offset[d] + (first->global[d] > 1 || d == 0 ? step : 0);
        if (starts_inside(attempts))
            return true;
    }
    return false;
}

static void narrow(Attempts *attempts, unsigned dimension)
{
    uint64_t *offset = &attempts->geometry.offset[dimension];
    uint64_t low = attempts->faulty->launch->geometry.offset[dimension];
    uint64_t high = *offset;
    while (low < high && !attempts->is_lost) {
        *offset = low + (high - low) / 2;
        if (starts_inside(attempts))
            high = *offset;
        else
            low = *offset + 1;
    }
    *offset = high;
}

char *offset_hint(const Search *search, const Candidate *candidate, const Trial *faulty,
                  Geometry *valid)
{
    Attempts attempts = {search, candidate, faulty, faulty->launch->geometry};
    if (!signature_language(search->program->signature)->has_offsets || faulty->error ||
        !goes_before_start(faulty) || !find_large_enough(&attempts))
        return NULL;
    for (unsigned d = 0; d < attempts.geometry.dims; d++)
        narrow(&attempts, d);
    g_autoptr(Trial) whole = run(&attempts, true);
    g_autofree char *offset = offset_text(&attempts.geometry);
    if (!offset || !whole || !trial_is_valid(whole) || whole->outcome->busy_items == 0)
        return NULL;
    *valid = attempts.geometry;
    return g_strdup_printf(
        "The launch is valid with --offset %s, if the host program gives such a global offset.",
        offset);
}
