/* A search that looks its measurements up. */
#include "base/files.h"
#include "tune/describe.h"
#include "tune/log.h"
#include "tune/ranking.h"
#include "tune/t4.h"
#include "tune/tune.h"

#include <math.h>

typedef struct {
    const GPtrArray *stored;
    GPtrArray *met; /* borrowed, in the order of the search */
    double seconds_left;
} Replay;

static GPtrArray *read_records(const char *path, GError **error)
{
    g_autoptr(GString) text = file_read_text(path, MAX_RESULTS_BYTES, error);
    if (!text)
        return NULL;
    return log_is_text(text->str) ? log_read(path, error) : t4_parse(text->str, path, error);
}

static SearchSpace *space_of(const GPtrArray *records, GError **error)
{
    g_autoptr(GPtrArray) configurations = g_ptr_array_sized_new(records->len);
    for (size_t i = 0; i < records->len; i++)
        g_ptr_array_add(configurations, ((Record *)records->pdata[i])->configuration);
    return space_of_configurations(configurations, error);
}

/* Time passes as it did for one thread of the run that was stored. */
static bool look_up(const size_t *indices, size_t count, double *times_ms, void *state)
{
    Replay *replay = state;
    for (size_t i = 0; i < count && replay->seconds_left > 0; i++) {
        Record *record = replay->stored->pdata[indices[i]];
        times_ms[indices[i]] = record_time_ms(record);
        g_ptr_array_add(replay->met, record);
        replay->seconds_left -= record_cost_ms(record) / 1000;
    }
    return replay->seconds_left > 0;
}

bool tune_replay(const Job *job, const TuneOptions *options, json_t *result, GError **error)
{
    g_autoptr(GPtrArray) stored = read_records(options->replay, error);
    g_autoptr(SearchSpace) space = stored ? space_of(stored, error) : NULL;
    if (!space)
        return false;
    g_autoptr(GPtrArray) met = g_ptr_array_new();
    json_put_text(result, "replayed", options->replay);
    describe_search(result, space, ranking_strategy(options));
    ranking_search(options, space, SIZE_MAX, job->seed, look_up,
                   &(Replay){stored, met, options->seconds > 0 ? options->seconds : INFINITY});
    double optimum = INFINITY;
    for (size_t i = 0; i < space->size; i++)
        optimum = fmin(optimum, record_time_ms(stored->pdata[i]));
    if (isfinite(optimum))
        json_put_real(result, "optimum_ms", optimum);
    g_autoptr(GPtrArray) sorted = ranking_sort(met);
    const Record *winner = ranking_winner(sorted, error);
    describe_ranking(result, NULL, sorted, winner);
    return winner;
}
