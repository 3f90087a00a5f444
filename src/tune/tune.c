#include "tune/tune.h"

#include "base/turns.h"
#include "profile/describe.h"
#include "session/pool.h"
#include "tune/basis.h"
#include "tune/describe.h"
#include "tune/evaluate.h"
#include "tune/log.h"
#include "tune/macros.h"
#include "tune/ranking.h"
#include "tune/shortlist.h"
#include "tune/verdicts.h"

#include <glib/gstdio.h>
#include <math.h>

#define LAUNCHES 7
/* The finalists take turns, so that a slow spell of the machine falls on all of them. */
#define FINALISTS 5
#define FINALIST_RATIO 1.5
#define FINAL_ROUNDS 3
#define FINAL_LAUNCHES 5

typedef struct {
    const TuneContext *context;
    const Gpu *gpu;
    TuningProblem *problem;
    Pool *pool;
    Reference *reference;
    Journal *log;
    char *own_log;      /* in the cache, until the run has finished */
    GPtrArray *records; /* by index; NULL for those that are not measured */
    size_t earlier;
    size_t outdated; /* records of the log that were left out */
    size_t done;
    double best_ms;
    double start_ms;
    GError *error;
} Tuning;

/* The configurations that one step of a strategy asks for. */
typedef struct {
    Tuning *tuning;
    const size_t *indices;
} SearchStep;

/* The fastest configurations, as they are measured again. */
typedef struct {
    const Tuning *tuning;
    size_t indices[FINALISTS];
    Record *records[FINALISTS]; /* NULL before the first round */
} Final;

/* The winner, and the first correct configuration. */
typedef struct {
    const Tuning *tuning;
    size_t indices[2];
    WhyFigures measured[2];
    GError *errors[2];
} Pair;

static void tuning_clear(Tuning *tuning)
{
    pool_free(tuning->pool);
    journal_close(tuning->log);
    g_free(tuning->own_log);
    g_clear_pointer(&tuning->records, g_ptr_array_unref);
    reference_free(tuning->reference);
    problem_free(tuning->problem);
    g_clear_error(&tuning->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tuning, tuning_clear)

/* The oldest logs were made on a plain source, and on inputs that the search did not repair. Such
 * a log goes on with the reference that it had, if that can be found again. */
static void follow_log(Tuning *tuning, Helpers *helpers)
{
    const TuningProblem *problem = tuning->problem;
    const char *path = problem->options->log;
    g_auto(LogHeader) header = log_header_of(problem, tuning->reference);
    if (!path || !log_has_other_id(path, &header))
        return;
    TuningProblem plain = *problem;
    plain.is_plain = true;
    g_autoptr(GError) failure = NULL;
    g_autoptr(Reference) reference = reference_new(&plain, helpers, &failure);
    g_auto(LogHeader) other = reference ? log_header_of(problem, reference) : (LogHeader){0};
    if (reference && !log_has_other_id(path, &other) &&
        basis_is_plain(problem, helpers, reference->index)) {
        reference_free(tuning->reference);
        tuning->reference = g_steal_pointer(&reference);
    }
}

static void find_reference(Helpers *helpers, size_t item G_GNUC_UNUSED, void *state)
{
    Tuning *tuning = state;
    turns_join();
    tuning->reference = reference_new(tuning->problem, helpers, &tuning->error);
    if (tuning->reference)
        follow_log(tuning, helpers);
    turns_leave();
}

static void drop_if_outdated(Helpers *helpers, size_t index, void *state)
{
    Tuning *tuning = state;
    Record *record = tuning->records->pdata[index];
    if (!record)
        return;
    turns_join();
    bool holds = basis_holds(tuning->problem, tuning->reference, helpers, record);
    turns_leave();
    if (holds)
        return;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(tuning->context->lock);
    record_free(g_steal_pointer(&tuning->records->pdata[index]));
    tuning->outdated++;
}

/* Without --log, a cache that cannot be used only costs the chance to continue. */
static bool resume_log(Tuning *tuning, GError **error)
{
    const char *path = tuning->problem->options->log;
    g_auto(LogHeader) header = log_header_of(tuning->problem, tuning->reference);
    tuning->records = records_new(tuning->problem->space->size);
    if (!path && !tuning->problem->job->ignore_cache) {
        g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), PACKAGE, "tuning", NULL);
        g_mkdir_with_parents(folder, 0700);
        tuning->own_log = g_strdup_printf("%s/%s.jsonl", folder, header.id);
    }
    if (path || tuning->own_log)
        tuning->log =
            log_open(path ? path : tuning->own_log, &header, tuning->records, path ? error : NULL);
    if (tuning->log)
        pool_run(tuning->pool, tuning->records->len, drop_if_outdated, tuning);
    for (size_t i = 0; i < tuning->records->len; i++) {
        tuning->earlier += tuning->records->pdata[i] != NULL;
        tuning->best_ms = fmin(tuning->best_ms, record_time_ms(tuning->records->pdata[i]));
    }
    tuning->done = tuning->earlier;
    return tuning->log || !path;
}

/* With the lock held. Takes ownership of the record. */
static void store(Tuning *tuning, Record *record)
{
    records_put(tuning->records, record);
    tuning->best_ms = fmin(tuning->best_ms, record_time_ms(record));
    if (tuning->log && !tuning->error &&
        helpers_check_room(record->status, record->error, &tuning->error))
        log_append(tuning->log, record, tuning->own_log ? NULL : &tuning->error);
}

static bool must_stop(const Tuning *tuning)
{
    double seconds = tuning->problem->options->seconds;
    return tuning->error ||
           (seconds > 0 && tuning->done > 0 && now_ms() - tuning->start_ms > 1000 * seconds);
}

static double evaluations_left(const Tuning *tuning)
{
    const TuneOptions *options = tuning->problem->options;
    double size = (double)tuning->problem->space->size;
    double left = fmin(options->evaluations ? (double)options->evaluations : size,
                       options->fraction > 0 ? floor(options->fraction * size) : size) -
                  (double)tuning->done;
    double spent_s = (now_ms() - tuning->start_ms) / 1000;
    double affordable =
        (options->seconds - spent_s) / spent_s * (double)(tuning->done - tuning->earlier);
    return fmax(options->seconds > 0 ? fmin(left, affordable) : left, 0);
}

static void measure_one(Helpers *helpers, size_t item, void *state)
{
    const SearchStep *step = state;
    Tuning *tuning = step->tuning;
    size_t index = step->indices[item];
    g_mutex_lock(tuning->context->lock);
    bool is_wanted = !tuning->records->pdata[index] && !must_stop(tuning);
    /* The first is what the winner is held against, so its time should be a good one. */
    EvaluationOptions options = {
        false, index == tuning->reference->index ? INFINITY : tuning->best_ms, LAUNCHES};
    g_mutex_unlock(tuning->context->lock);
    if (!is_wanted)
        return;
    Record *record = evaluate(tuning->problem, tuning->reference, helpers, index, options);
    helpers_outwait_signal(record->status);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(tuning->context->lock);
    store(tuning, record);
    tuning->done++;
    tuning->context->on_record(record, (double)tuning->earlier, (double)tuning->done,
                               evaluations_left(tuning));
}

static bool measure(const size_t *indices, size_t count, double *times_ms, void *state)
{
    Tuning *tuning = state;
    pool_run(tuning->pool, count, measure_one, &(SearchStep){tuning, indices});
    for (size_t i = 0; i < count; i++)
        times_ms[indices[i]] = record_time_ms(tuning->records->pdata[indices[i]]);
    return !must_stop(tuning);
}

static void search(Tuning *tuning)
{
    const TuningProblem *problem = tuning->problem;
    if (problem->options->strategy != STRATEGY_ESTIMATE) {
        ranking_search(problem->options, problem->space, tuning->reference->index,
                       problem->job->seed, measure, tuning);
        return;
    }
    g_autofree size_t *order =
        shortlist_by_estimate(problem, tuning->reference, tuning->gpu, tuning->pool);
    /* A budget of seconds is for the timing. */
    tuning->start_ms = now_ms();
    pool_run(tuning->pool, ranking_budget(problem->options, problem->space), measure_one,
             &(SearchStep){tuning, order});
}

static void measure_again(Helpers *helpers, size_t item, void *state)
{
    Final *final = state;
    Record **so_far = &final->records[item];
    if (*so_far && isinf(record_time_ms(*so_far)))
        return;
    g_autoptr(Record) record =
        evaluate(final->tuning->problem, final->tuning->reference, helpers, final->indices[item],
                 (EvaluationOptions){.is_thorough = !*so_far, INFINITY, FINAL_LAUNCHES});
    if (*so_far && isfinite(record_time_ms(record))) {
        record_add_samples(*so_far, record->samples_ms);
        return;
    }
    record_free(*so_far);
    *so_far = g_steal_pointer(&record);
}

static bool has_had_final(const Tuning *tuning, const Record *record)
{
    return record->is_final && (record->is_checked || tuning->problem->job->unchecked);
}

/* Those near the top that have not had their final yet, until the first has. A log's finalists
 * have another if they were not checked for races. */
static size_t choose_finalists(const Tuning *tuning, size_t *finalists)
{
    g_autoptr(GPtrArray) sorted = ranking_sort(tuning->records);
    size_t count = 0;
    for (size_t i = 0; i < sorted->len && count < FINALISTS; i++) {
        const Record *first = sorted->pdata[0];
        const Record *record = sorted->pdata[i];
        double ms = record_time_ms(record);
        bool is_near = i < FINALISTS && !has_had_final(tuning, first) &&
                       ms <= FINALIST_RATIO * record_time_ms(first);
        if (isfinite(ms) && (is_near || record->is_final) && !has_had_final(tuning, record))
            finalists[count++] = record->index;
    }
    return count;
}

/* A finalist's first times are forgotten, since it was chosen for their being low. */
static void hold_finals(Tuning *tuning)
{
    Final final = {tuning};
    for (size_t count = 0; !tuning->error && (count = choose_finalists(tuning, final.indices));) {
        for (int round = 0; round < (tuning->problem->estimated ? 1 : FINAL_ROUNDS); round++)
            pool_run(tuning->pool, count, measure_again, &final);
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(tuning->context->lock);
        for (size_t i = 0; i < count; i++) {
            final.records[i]->is_final = final.records[i]->is_checked = true;
            store(tuning, g_steal_pointer(&final.records[i]));
        }
    }
}

static void measure_why(Helpers *helpers, size_t item, void *state)
{
    Pair *pair = state;
    const Tuning *tuning = pair->tuning;
    g_clear_error(&pair->errors[item]);
    turns_join();
    evaluate_why(tuning->problem, tuning->reference, helpers, pair->indices[item], tuning->gpu,
                 &pair->measured[item], &pair->errors[item]);
    turns_leave();
}

static void measure_pair(Pair *pair, int level)
{
    pair->measured[0] = pair->measured[1] = (WhyFigures){level};
    pool_run(pair->tuning->pool, G_N_ELEMENTS(pair->indices), measure_why, pair);
}

static void explain_winner(const Tuning *tuning, const Record *winner, json_t *result)
{
    size_t first = 0;
    while (isinf(record_time_ms(tuning->records->pdata[first])))
        first++;
    describe_first(result, tuning->records->pdata[first]);
    if (winner->index == first)
        return;
    Pair pair = {tuning, {winner->index, first}};
    measure_pair(&pair, tuning->problem->job->level);
    if (pair.measured[0].level != pair.measured[1].level)
        measure_pair(&pair, 0);
    g_autoptr(GError) of_winner = pair.errors[0];
    g_autoptr(GError) of_first = pair.errors[1];
    if (of_winner || of_first) {
        result_warn(result, "there are no figures on why it wins: %s",
                    (of_winner ? of_winner : of_first)->message);
        return;
    }
    g_auto(Comparison) comparison =
        why_compare(tuning->gpu, signature_language(tuning->reference->signature),
                    &pair.measured[0], &pair.measured[1]);
    describe_comparison(result, &comparison);
}

/* Configurations that all differ from one say more about that one. */
static void warn_about_reference(const Tuning *tuning, json_t *result)
{
    size_t wrong = 0;
    size_t right = 0;
    for (size_t i = 0; !tuning->reference->is_from_user && i < tuning->records->len; i++) {
        const Record *record = tuning->records->pdata[i];
        wrong += record && record->status == STATUS_WRONG_OUTPUT;
        right += isfinite(record_time_ms(record)) != 0;
    }
    if (wrong > right)
        result_warn(result, "most configurations differ from the reference, which may itself be "
                            "wrong, or round otherwise; see --expect, --reference and --rtol");
}

static void warn_about_winner(const Tuning *tuning, const Record *winner, json_t *result)
{
    if (tuning->reference->checks)
        describe_doubtful_checks(result, winner);
    g_autoptr(GBytes) edited = macros_drop_unrolling(tuning->problem, winner->configuration);
    if (edited)
        result_warn(result, "the winner has an unroll factor of 0, so it was built without that "
                            "pragma; leave it out of your source too");
}

bool tune_run(const Job *job, const TuneOptions *options, const TuneContext *context,
              json_t *result, GError **error)
{
    g_autoptr(Gpu) gpu = gpu_load(context->model, error);
    g_auto(Tuning) tuning = {context, gpu, gpu ? problem_new(job, options, error) : NULL,
                             .best_ms = INFINITY, .start_ms = now_ms()};
    if (!tuning.problem)
        return false;
    if (options->ranks_by_estimate) {
        tuning.problem->estimated = gpu;
        json_put_text(result, "objective", "estimate");
        json_put_text(result, "model", gpu->name);
    }
    describe_options(result, job);
    tuning.pool = pool_new(context->threads);
    pool_run(tuning.pool, 1, find_reference, &tuning);
    if (!tuning.reference)
        return fail_with(error, &tuning.error);
    describe_reference(result, tuning.problem, tuning.reference);
    if (tuning.reference->checks)
        verdicts_warn_of_reference(tuning.reference->checks, result);
    if (!resume_log(&tuning, error))
        return false;
    if (tuning.outdated)
        result_warn(result,
                    "results of the log that may rest on other headers, macros or tolerances, "
                    "and are set aside: %zu",
                    tuning.outdated);
    json_put_int(result, "earlier_results", (int64_t)tuning.earlier);
    describe_search(result, tuning.problem->space, ranking_strategy(options));
    search(&tuning);
    hold_finals(&tuning);
    if (tuning.error)
        return fail_with(error, &tuning.error);
    warn_about_reference(&tuning, result);
    g_autoptr(GPtrArray) sorted = ranking_sort(tuning.records);
    const Record *winner = ranking_winner(sorted, error);
    describe_ranking(result, tuning.problem, sorted, winner);
    if (winner) {
        warn_about_winner(&tuning, winner, result);
        explain_winner(&tuning, winner, result);
    }
    if (!context->deliver(result, context->state, winner ? error : NULL))
        return false;
    if (tuning.own_log)
        g_unlink(tuning.own_log);
    return winner;
}
