#include "tune/tune.h"

#include "base/files.h"
#include "base/statistics.h"
#include "profile/describe.h"
#include "session/timing.h"
#include "tune/crew.h"
#include "tune/evaluate.h"
#include "tune/ranking.h"
#include "tune/records.h"
#include "tune/why.h"

#include <glib/gstdio.h>
#include <math.h>

#define LAUNCHES 7
/* The leaders take turns, so that a slow spell of the machine falls on all of them. */
#define LEADERS 5
#define LEADING_RATIO 1.5
#define FINAL_ROUNDS 3
#define FINAL_LAUNCHES 5

typedef struct {
    const TuneSetting *setting;
    const Gpu *gpu;
    Problem *problem;
    Crew *crew;
    Reference *reference;
    Journal *log;
    char *own_log;      /* in the cache, until the run has finished */
    GPtrArray *records; /* by index; NULL for those that are not measured */
    size_t earlier;
    size_t done;
    double best_ms;
    double start_ms;
    GError *error;

    /* The crew's current work. */
    const size_t *indices;
    int round;
    int level;
    json_t *outcomes[LEADERS];
} Tuning;

static void tuning_clear(Tuning *tuning)
{
    crew_free(tuning->crew);
    journal_close(tuning->log);
    g_free(tuning->own_log);
    g_clear_pointer(&tuning->records, g_ptr_array_unref);
    reference_free(tuning->reference);
    problem_free(tuning->problem);
    g_clear_error(&tuning->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tuning, tuning_clear)

static void find_reference(Helpers *helpers, size_t item G_GNUC_UNUSED, void *state)
{
    Tuning *tuning = state;
    tuning->reference = reference_new(tuning->problem, helpers, &tuning->error);
}

static void describe_reference(const Tuning *tuning, json_t *result)
{
    static const char *const keys[] = {"kernel", "device", "compiler", "args"};
    const json_t *found = tuning->reference->result;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        json_object_set(result, keys[i], json_object_get(found, keys[i]));
    json_array_extend(json_put_array(result, "warnings"), json_object_get(found, "warnings"));
    json_object_set_new(
        result, "reference",
        json_pack("{sosO}", "configuration",
                  space_configuration(tuning->problem->space, tuning->reference->index), "repeat",
                  json_object_get(found, "repeat")));
    json_put_text(result, "checked_against", tuning->reference->is_given ? "expect" : "reference");
}

/* All that a measurement depends on; the strategy and the budget are not of that. Files count by
 * their contents. */
static json_t *log_header(const Tuning *tuning)
{
    const Problem *problem = tuning->problem;
    const Wishes *wishes = problem->wishes;
    const json_t *found = tuning->reference->result;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s on %s, ", json_get_text(found, "kernel"),
                    json_string_value(json_find(found, "device.name")));
    describe_settings(text, problem->job);
    for (size_t i = 0; i < wishes->parameters->len; i++)
        g_string_append_printf(text, " --param %s", (char *)wishes->parameters->pdata[i]);
    for (size_t i = 0; i < wishes->restrictions->len; i++)
        g_string_append_printf(text, " --where '%s'", (char *)wishes->restrictions->pdata[i]);
    for (size_t i = 0; i < wishes->expected->len; i++) {
        g_autofree char *digest = file_digest(strchr(wishes->expected->pdata[i], '=') + 1);
        g_string_append_printf(text, " --expect %s (%s)", (char *)wishes->expected->pdata[i],
                               digest ? digest : "a number");
    }
    g_string_append_printf(text, " --atol %g --rtol %g", wishes->atol, wishes->rtol);
    g_autoptr(json_t) options = json_text(text->str);
    for (unsigned axis = 0; axis < problem->dims; axis++)
        g_string_append(text, problem->global[axis]);
    g_string_append_printf(text, " %s %zu ", tuning->reference->program, tuning->reference->index);
    json_append_text(text, json_object_get(found, "repeat"));
    g_autofree char *id = text_digest(text->str, text->len);
    return json_pack("{sssO}", "id", id, "options", options);
}

/* Without --log, a cache that cannot be used only costs the chance to continue. */
static bool open_log(Tuning *tuning, GError **error)
{
    const char *path = tuning->problem->wishes->log;
    g_autoptr(json_t) header = log_header(tuning);
    tuning->records = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
    g_ptr_array_set_size(tuning->records, (int)tuning->problem->space->size);
    if (!path && !tuning->problem->job->ignore_cache) {
        g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), PACKAGE, "tuning", NULL);
        g_mkdir_with_parents(folder, 0700);
        tuning->own_log = g_strdup_printf("%s/%s.jsonl", folder, json_get_text(header, "id"));
    }
    if (path || tuning->own_log)
        tuning->log = records_open_log(path ? path : tuning->own_log, header, tuning->records,
                                       path ? error : NULL);
    for (size_t i = 0; i < tuning->records->len; i++) {
        tuning->earlier += tuning->records->pdata[i] != NULL;
        tuning->best_ms = fmin(tuning->best_ms, record_time_ms(tuning->records->pdata[i]));
    }
    tuning->done = tuning->earlier;
    return tuning->log || !path;
}

/* With the lock held. Takes ownership of the record. */
static void store(Tuning *tuning, json_t *record)
{
    size_t index = json_get_int(record, "index");
    json_decref(tuning->records->pdata[index]);
    tuning->records->pdata[index] = record;
    tuning->best_ms = fmin(tuning->best_ms, record_time_ms(record));
    if (tuning->log && !tuning->error && result_check_room(record, &tuning->error))
        records_append(tuning->log, record, tuning->own_log ? NULL : &tuning->error);
}

static bool must_stop(const Tuning *tuning)
{
    double seconds = tuning->problem->wishes->seconds;
    return tuning->error ||
           (seconds > 0 && tuning->done > 0 && now_ms() - tuning->start_ms > 1000 * seconds);
}

static double evaluations_left(const Tuning *tuning)
{
    const Wishes *wishes = tuning->problem->wishes;
    double size = (double)tuning->problem->space->size;
    double left = fmin(wishes->evaluations ? (double)wishes->evaluations : size,
                       wishes->fraction > 0 ? floor(wishes->fraction * size) : size) -
                  (double)tuning->done;
    double spent_s = (now_ms() - tuning->start_ms) / 1000;
    double affordable =
        (wishes->seconds - spent_s) / spent_s * (double)(tuning->done - tuning->earlier);
    return fmax(wishes->seconds > 0 ? fmin(left, affordable) : left, 0);
}

static void measure_one(Helpers *helpers, size_t item, void *state)
{
    Tuning *tuning = state;
    size_t index = tuning->indices[item];
    g_mutex_lock(tuning->setting->lock);
    bool is_wanted = !tuning->records->pdata[index] && !must_stop(tuning);
    /* The first is what the winner is held against, so its time should be a good one. */
    Effort effort = {false, index == tuning->reference->index ? INFINITY : tuning->best_ms,
                     LAUNCHES};
    g_mutex_unlock(tuning->setting->lock);
    if (!is_wanted)
        return;
    json_t *record = evaluate(tuning->problem, tuning->reference, helpers, index, effort);
    helpers_outwait_signal(result_status(record));
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(tuning->setting->lock);
    store(tuning, record);
    tuning->done++;
    tuning->setting->on_record(record, (double)tuning->earlier, (double)tuning->done,
                               evaluations_left(tuning));
}

static bool measure(const size_t *indices, size_t count, double *times_ms, void *state)
{
    Tuning *tuning = state;
    tuning->indices = indices;
    crew_run(tuning->crew, count, measure_one, tuning);
    for (size_t i = 0; i < count; i++)
        times_ms[indices[i]] = record_time_ms(tuning->records->pdata[indices[i]]);
    return !must_stop(tuning);
}

static void add_samples(GArray *samples, const json_t *record)
{
    size_t i = 0;
    json_t *sample = NULL;
    json_array_foreach (json_find(record, "time_ms.samples"), i, sample)
        g_array_append_val(samples, (double){json_number_value(sample)});
}

static void measure_again(Helpers *helpers, size_t item, void *state)
{
    Tuning *tuning = state;
    json_t **outcome = &tuning->outcomes[item];
    if (*outcome && isinf(record_time_ms(*outcome)))
        return;
    g_autoptr(json_t) record =
        evaluate(tuning->problem, tuning->reference, helpers, tuning->indices[item],
                 (Effort){tuning->round == 0, INFINITY, FINAL_LAUNCHES});
    if (!*outcome || isinf(record_time_ms(record))) {
        json_decref(*outcome);
        *outcome = g_steal_pointer(&record);
        return;
    }
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(double));
    add_samples(samples, *outcome);
    add_samples(samples, record);
    json_object_set_new(*outcome, "time_ms", timing_summary(samples));
}

/* Those near the top that have not had their final yet; none once the first has. */
static size_t choose_leaders(const Tuning *tuning, size_t *leaders)
{
    g_autoptr(GPtrArray) sorted = ranking_sort(tuning->records);
    size_t count = 0;
    for (size_t i = 0; i < MIN(sorted->len, LEADERS) && !json_get_bool(sorted->pdata[0], "final");
         i++) {
        double ms = record_time_ms(sorted->pdata[i]);
        if (isfinite(ms) && ms <= LEADING_RATIO * record_time_ms(sorted->pdata[0]) &&
            !json_get_bool(sorted->pdata[i], "final"))
            leaders[count++] = json_get_int(sorted->pdata[i], "index");
    }
    return count;
}

/* A leader's first times are forgotten, since it was chosen for their being low. */
static void hold_finals(Tuning *tuning)
{
    size_t leaders[LEADERS];
    tuning->indices = leaders;
    for (size_t count = 0; !tuning->error && (count = choose_leaders(tuning, leaders));) {
        for (tuning->round = 0; tuning->round < FINAL_ROUNDS; tuning->round++)
            crew_run(tuning->crew, count, measure_again, tuning);
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(tuning->setting->lock);
        for (size_t i = 0; i < count; i++) {
            json_object_set_new(tuning->outcomes[i], "final", json_true());
            store(tuning, g_steal_pointer(&tuning->outcomes[i]));
        }
    }
    tuning->indices = NULL;
}

static void study(Helpers *helpers, size_t item, void *state)
{
    Tuning *tuning = state;
    json_decref(tuning->outcomes[item]);
    tuning->outcomes[item] = evaluate_study(tuning->problem, tuning->reference, helpers,
                                            tuning->indices[item], tuning->gpu, tuning->level);
}

static void explain_winner(Tuning *tuning, json_t *result)
{
    size_t first = 0;
    while (isinf(record_time_ms(tuning->records->pdata[first])))
        first++;
    size_t pair[] = {json_integer_value(json_find(result, "best.index")), first};
    json_object_set(result, "first", tuning->records->pdata[first]);
    if (pair[0] == first)
        return;
    tuning->indices = pair;
    tuning->level = tuning->problem->job->level;
    crew_run(tuning->crew, G_N_ELEMENTS(pair), study, tuning);
    if (json_get_int(tuning->outcomes[0], "level") != json_get_int(tuning->outcomes[1], "level")) {
        tuning->level = 0;
        crew_run(tuning->crew, G_N_ELEMENTS(pair), study, tuning);
    }
    tuning->indices = NULL;
    g_autoptr(json_t) best = g_steal_pointer(&tuning->outcomes[0]);
    g_autoptr(json_t) other = g_steal_pointer(&tuning->outcomes[1]);
    const json_t *failure =
        json_find(json_object_get(best, "error") ? best : other, "error.message");
    if (failure)
        result_warn(result, "there are no figures on why it wins: %s", json_string_value(failure));
    else
        json_object_set_new(result, "why", why_compare(best, other));
}

/* Configurations that all differ from one say more about that one. */
static void warn_about_reference(const Tuning *tuning, json_t *result)
{
    size_t wrong = 0;
    size_t right = 0;
    for (size_t i = 0; !tuning->reference->is_given && i < tuning->records->len; i++) {
        wrong += g_strcmp0(json_get_text(tuning->records->pdata[i], "status"),
                           status_name(STATUS_WRONG_OUTPUT)) == 0;
        right += isfinite(record_time_ms(tuning->records->pdata[i])) != 0;
    }
    if (wrong > right)
        result_warn(result, "most configurations differ from the reference, which may itself be "
                            "wrong, or round otherwise; see --expect, --reference and --rtol");
}

bool tune_run(const Job *job, const Wishes *wishes, const TuneSetting *setting, json_t *result,
              GError **error)
{
    g_autoptr(Gpu) gpu = gpu_load(setting->model, error);
    g_auto(Tuning) tuning = {setting, gpu, gpu ? problem_new(job, wishes, error) : NULL,
                             .best_ms = INFINITY, .start_ms = now_ms()};
    if (!tuning.problem)
        return false;
    describe_options(result, job);
    tuning.crew = crew_new(setting->threads);
    crew_run(tuning.crew, 1, find_reference, &tuning);
    if (!tuning.reference)
        return fail_with(error, &tuning.error);
    describe_reference(&tuning, result);
    if (!open_log(&tuning, error))
        return false;
    json_put_int(result, "earlier_results", (int64_t)tuning.earlier);
    ranking_search(wishes, tuning.problem->space, tuning.reference->index, job->seed, measure,
                   &tuning, result);
    hold_finals(&tuning);
    if (tuning.error)
        return fail_with(error, &tuning.error);
    warn_about_reference(&tuning, result);
    bool has_winner = ranking_describe(tuning.records, result, error);
    if (has_winner)
        explain_winner(&tuning, result);
    if (!setting->deliver(result, setting->state, has_winner ? error : NULL))
        return false;
    if (tuning.own_log)
        g_unlink(tuning.own_log);
    return has_winner;
}
