/* A search that looks its measurements up. */
#include "tune/ranking.h"
#include "tune/records.h"
#include "tune/tune.h"

#include <math.h>

typedef struct {
    const json_t *stored;
    GPtrArray *met; /* borrowed, in the order of the search */
    double seconds_left;
} Replaying;

/* Time passes as it did for one thread of the run that was stored. */
static bool look_up(const size_t *indices, size_t count, double *times_ms, void *state)
{
    Replaying *replaying = state;
    for (size_t i = 0; i < count && replaying->seconds_left > 0; i++) {
        json_t *record = json_array_get(replaying->stored, indices[i]);
        times_ms[indices[i]] = record_time_ms(record);
        g_ptr_array_add(replaying->met, record);
        double launches = (double)json_array_size(json_find(record, "time_ms.samples"));
        replaying->seconds_left -=
            (json_get_number(record, "compile_ms") + json_get_number(record, "check_ms") +
             launches * json_number_value(json_find(record, "time_ms.mean"))) /
            1000;
    }
    return replaying->seconds_left > 0;
}

bool tune_replay(const Job *job, const Wishes *wishes, json_t *result, GError **error)
{
    g_autoptr(json_t) stored = records_read(wishes->replay, error);
    g_autoptr(SearchSpace) space = stored ? space_of_records(stored, error) : NULL;
    if (!space)
        return false;
    g_autoptr(GPtrArray) met = g_ptr_array_new();
    json_put_text(result, "replayed", wishes->replay);
    ranking_search(wishes, space, SIZE_MAX, job->seed, look_up,
                   &(Replaying){stored, met, wishes->seconds > 0 ? wishes->seconds : INFINITY},
                   result);
    double optimum = INFINITY;
    for (size_t i = 0; i < space->size; i++)
        optimum = fmin(optimum, record_time_ms(json_array_get(stored, i)));
    if (isfinite(optimum))
        json_put_real(result, "optimum_ms", optimum);
    return ranking_describe(met, result, error);
}
