#include "search/overreach.h"

#include "search/rules.h"
#include "session/faults.h"

#include <inttypes.h>

/* Small counts divide too many others by chance, and are mostly a radius or a degree. */
#define LEAST_COUNT 8
#define MOST_CHANNELS 4
#define MOST_HALO 4

/* One reason to think that buffers should be smaller. */
typedef struct {
    const Search *search;
    const Trial *whole;
    uint64_t *suggested; /* per argument: elements; 0 where there is no doubt */
    uint64_t *least;     /* likewise: the reach that the reason explains, from... */
    uint64_t *most;      /* ...to */
    unsigned ids;        /* of which the access must depend on one; 0 for any */
    bool has_launched;
} Suspicion;

/* The value of an input that is one whole number with one of these roles; else 0. */
static uint64_t size_in(const Suspicion *suspicion, size_t input, unsigned roles)
{
    const Program *program = suspicion->search->program;
    const Input *at = &program->inputs[input];
    const Fill *fill = &suspicion->whole->launch->fills[input];
    bool is_size = (at->roles & roles) && at->leaf->scalar->kind != TYPE_FLOAT &&
                   rules_is_one_number(program, input) && fill->kind == FILL_VALUES;
    return is_size && fill->values[0].whole > 0 && fill->values[0].whole <= INT32_MAX
               ? fill->values[0].whole
               : 0;
}

static uint64_t grown_extent(const Launch *launch, size_t arg)
{
    return launch->signature->args[arg].kind == ARG_BUFFER && launch_may_resize(launch, arg)
               ? launch->bindings[arg].extent[0]
               : 0;
}

/* Runs the launch with buffers of the suggested sizes, which it forgets. */
static void confirm(Suspicion *suspicion, const char *reason, Doubts *doubts)
{
    const Trial *whole = suspicion->whole;
    Session *session = suspicion->search->session;
    const Facts *facts = session->program->facts;
    g_autoptr(Launch) launch = launch_copy(whole->launch);
    bool is_cut = false;
    for (size_t arg = 0; arg < launch->n_bindings; arg++) {
        Binding *binding = &launch->bindings[arg];
        if (suspicion->suggested[arg] >= launch_least_elements(launch, arg)) {
            binding->extent[0] = binding->capacity = suspicion->suggested[arg];
            is_cut = true;
        }
        suspicion->suggested[arg] = 0;
    }
    if (!is_cut || deadline_left_s(&session->deadline) < session->deadline.seconds / 2)
        return;
    suspicion->has_launched = true;
    g_autoptr(Trial) cut =
        trial_run_once(session, session->general, launch, (CountOptions){.fuel = whole->fuel});
    for (size_t i = 0; cut->outcome && i < cut->outcome->faults->len; i++) {
        const Fault *fault = outcome_fault(cut->outcome, i);
        int arg = facts->objects[fault->object].arg;
        if ((fault->kind != SITE_READ && fault->kind != SITE_WRITE) || fault->object == NO_OBJECT ||
            arg < 0 || fault->offset < 0 ||
            launch->bindings[arg].extent[0] == whole->launch->bindings[arg].extent[0] ||
            (suspicion->ids && !(facts->sites[fault->site].ids & suspicion->ids)))
            continue;
        uint64_t index = fault->offset / launch_element_size(launch, arg);
        if (index + 1 < suspicion->least[arg] || index + 1 > suspicion->most[arg])
            continue;
        const char *name = launch->signature->args[arg].name;
        doubts_add(doubts, fault_place(cut, fault),
                   "the launch is valid only because '%s' grew past %" PRIu64
                   " elements: the kernel %s %s[%" PRIu64 "], %s",
                   name, launch->bindings[arg].extent[0],
                   fault->kind == SITE_WRITE ? "writes" : "reads", name, index, reason);
        return;
    }
}

/* How many work-items of a dimension are meant to do something: as many as a bound says that ends
 * in the last work-group, or else as -g does. */
static uint64_t meant_items(const Suspicion *suspicion, unsigned dimension)
{
    const Program *program = suspicion->search->program;
    const Job *job = suspicion->search->session->job;
    const Geometry *geometry = &suspicion->whole->launch->geometry;
    uint64_t all = geometry->global[dimension];
    uint64_t meant = 0;
    for (size_t input = 0; input < program->signature->n_inputs; input++) {
        uint64_t bound = size_in(suspicion, input, ROLE_ID_BOUND);
        bool is_said = suspicion->search->fixed->inputs[input] || job->pad;
        if (is_said && (program->inputs[input].bound_ids & IDS_GROUP(dimension)) &&
            bound > all - geometry->local[dimension] && bound > all / 2)
            meant = MAX(meant, bound);
    }
    return MIN(meant ? meant : job->geometry.dims ? job->geometry.global[dimension] : all, all);
}

/* Whether some access runs `count` times, for each of whatever else there is. */
static bool runs_so_often(const Trial *whole, uint64_t count)
{
    const Facts *facts = whole->build->program->facts;
    for (size_t i = 0; volume(whole->launch->geometry.global) % count != 0 && i < facts->n_rows;
         i++) {
        const Row *row = &facts->rows[i];
        if (whole->outcome->rows[i] > 0 && whole->outcome->rows[i] % count == 0 &&
            (row_amount(row, METRIC_GLOBAL_BYTES_READ) ||
             row_amount(row, METRIC_CONSTANT_BYTES_READ) ||
             row_amount(row, METRIC_GLOBAL_BYTES_WRITTEN)))
            return true;
    }
    return false;
}

static void doubt_padding(Suspicion *suspicion, unsigned dimension, Doubts *doubts)
{
    const Launch *launch = suspicion->whole->launch;
    uint64_t all = launch->geometry.global[dimension];
    uint64_t meant = meant_items(suspicion, dimension);
    bool is_tested = suspicion->search->program->facts->tested_ids & IDS_GROUP(dimension);
    /* A test that works, and a halo, reach as far as a little padding does. */
    if (is_tested && all - meant <= MOST_HALO && runs_so_often(suspicion->whole, meant))
        return;
    for (size_t arg = 0; meant < all && arg < launch->n_bindings; arg++) {
        uint64_t extent = grown_extent(launch, arg);
        /* Past a test, only a buffer with room for exactly all work-items is suspect. */
        if (extent <= meant || (is_tested && extent % all != 0))
            continue;
        uint64_t share = (extent + all - 1) / all;
        suspicion->suggested[arg] = extent - MIN(share * (all - meant), extent);
        suspicion->least[arg] = is_tested ? extent - share + 1 : 0;
        suspicion->most[arg] = extent;
    }
    suspicion->ids = IDS_GROUP(dimension);
    g_autofree char *reason = g_strdup_printf(
        say_for(launch->signature,
                "since no test stops the global ids from %" PRIu64 " on in dimension %u"),
        meant, dimension);
    confirm(suspicion, reason, doubts);
}

/* For buffers that end just past `rows` rows of `count` elements, or were rounded up from there. */
static void suggest_rows(Suspicion *suspicion, uint64_t count, uint64_t rows, uint64_t excess)
{
    const Launch *launch = suspicion->whole->launch;
    uint64_t items = volume(launch->geometry.global);
    uint64_t size = count * rows;
    for (size_t arg = 0; rows && arg < launch->n_bindings; arg++) {
        uint64_t extent = grown_extent(launch, arg);
        bool is_rounded = extent == items && size + excess > items - items / 8;
        if (extent > size && (extent <= size + excess || is_rounded) &&
            size > suspicion->suggested[arg]) {
            suspicion->suggested[arg] = size;
            suspicion->least[arg] = size + 1;
            suspicion->most[arg] = size + excess;
        }
    }
}

static void doubt_inclusive_bound(Suspicion *suspicion, size_t input, Doubts *doubts)
{
    const Program *program = suspicion->search->program;
    const unsigned bounds = ROLE_ID_BOUND | ROLE_LOOP_BOUND;
    const Geometry *geometry = &suspicion->whole->launch->geometry;
    uint64_t count = size_in(suspicion, input, bounds);
    if (count < LEAST_COUNT || !runs_so_often(suspicion->whole, count + 1))
        return;
    for (uint64_t channels = 1; channels <= MOST_CHANNELS; channels++)
        suggest_rows(suspicion, count, channels, channels);
    suggest_rows(suspicion, count, geometry->global[0], 1);
    for (size_t other = 0; other < program->signature->n_inputs; other++) {
        uint64_t rows = size_in(suspicion, other, bounds | ROLE_STRIDE);
        suggest_rows(suspicion, count, rows, MAX(count, rows) + 1);
    }
    suspicion->ids = 0;
    g_autofree char *name = program_input_name(program, input);
    g_autofree char *reason = g_strdup_printf("and runs %" PRIu64 " times where %s is %" PRIu64
                                              ", as with <= in place of <",
                                              count + 1, name, count);
    confirm(suspicion, reason, doubts);
}

bool overreach_doubt(const Search *search, const Trial *whole, Doubts *doubts)
{
    size_t n_args = whole->launch->n_bindings;
    g_autofree uint64_t *words = g_new0(uint64_t, 3 * n_args + 1);
    Suspicion suspicion = {search, whole, words, words + n_args, words + 2 * n_args};
    size_t before = doubts->n_sentences;
    for (size_t input = 0; input < whole->launch->n_fills && doubts->n_sentences == before; input++)
        doubt_inclusive_bound(&suspicion, input, doubts);
    for (unsigned d = 0; d < whole->launch->geometry.dims && doubts->n_sentences == before; d++)
        doubt_padding(&suspicion, d, doubts);
    return suspicion.has_launched;
}
