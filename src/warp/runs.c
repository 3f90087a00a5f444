#include "warp/runs.h"

#include <math.h>

/* At -O0 this takes a CPU a second or two. */
#define MOST_INSTRUCTIONS 3e8

typedef struct {
    LineRuns line;
    int copy;
} CopyRuns;

static int compare_places(SourceLine a, SourceLine b)
{
    int order = strcmp(a.file, b.file);
    return order ? order : a.line - b.line;
}

static int busiest_block_first(const void *first, const void *second)
{
    const CopyRuns *a = first;
    const CopyRuns *b = second;
    int order = compare_places(a->line.place, b->line.place);
    order = order ? order : a->copy - b->copy;
    return order ? order : (a->line.runs < b->line.runs) - (a->line.runs > b->line.runs);
}

/* A line runs as often as the busiest block with code from it, in each copy of its function. */
static GArray *sum_copies(const Facts *facts, const uint64_t *row_runs)
{
    g_autoptr(GArray) copies = g_array_new(false, false, sizeof(CopyRuns));
    for (size_t row = 0; row < facts->n_rows; row++) {
        FOR_EACH (file, &facts->rows[row], files) {
            for (size_t i = 0; i < file->n_lines; i++) {
                CopyRuns copy = {{{file->file, file->lines[i]}, row_runs[row]}, file->copies[i]};
                g_array_append_val(copies, copy);
            }
        }
    }
    g_array_sort(copies, busiest_block_first);

    GArray *lines = g_array_new(false, false, sizeof(LineRuns));
    for (size_t i = 0; i < copies->len; i++) {
        const CopyRuns *copy = &g_array_index(copies, CopyRuns, i);
        if (i == 0 || compare_places(copy[-1].line.place, copy->line.place) != 0)
            g_array_append_val(lines, copy->line);
        else if (copy[-1].copy != copy->copy)
            g_array_index(lines, LineRuns, lines->len - 1).runs += copy->line.runs;
    }
    return lines;
}

GArray *runs_of_counted(const Session *session, const Trial *counted)
{
    return sum_copies(session->program->facts, counted->outcome->rows);
}

static bool is_one_block(const Facts *facts)
{
    size_t blocks = 0;
    FOR_EACH (row, facts, rows)
        blocks += row->function != NULL;
    return blocks == 1;
}

GArray *runs_of_source(Session *session, const Trial *counted)
{
    if (session->job->level == 0)
        return runs_of_counted(session, counted);
    Build *build = session_unoptimised_general(session, NULL);
    if (!build)
        return NULL;
    const Facts *facts = build->program->facts;
    if (is_one_block(facts)) {
        g_autofree uint64_t *once_each = g_new(uint64_t, facts->n_rows);
        for (size_t row = 0; row < facts->n_rows; row++)
            once_each[row] = counted->outcome->items;
        return sum_copies(facts, once_each);
    }
    build_expect_instructions(build, outcome_per_item(counted->outcome));
    if (counted->outcome->instructions > MOST_INSTRUCTIONS || !session_load(session, build, NULL))
        return NULL;
    /* The optimiser may have replaced a loop of any length by its result. */
    uint64_t share = (uint64_t)MOST_INSTRUCTIONS / counted->outcome->items + 1;
    CountOptions options = {.fuel = MAX(share, MIN(counted->fuel, (uint64_t)MOST_INSTRUCTIONS)) *
                                    MAX(facts->most_fuel_per_trip, 1),
                            .patience_s = fmax(deadline_left_s(&session->deadline) / 2, 1e-3),
                            .settled = true};
    g_autoptr(Trial) trial = trial_run_once(session, build, counted->launch, options);
    return trial_is_valid(trial) && !trial->outcome->out_of_fuel &&
                   !trial->outcome->is_contradictory
               ? sum_copies(facts, trial->outcome->rows)
               : NULL;
}
