#include "tune/evaluate.h"

#include "base/files.h"
#include "base/turns.h"
#include "run/limits.h"
#include "search/fixed.h"
#include "search/geometry.h"
#include "session/counts.h"
#include "session/faults.h"
#include "tune/basis.h"
#include "tune/verdicts.h"

#include <math.h>

#define FIRST_FUEL (1 << 16)
/* Times the best: dropped after one launch, and after two. */
#define HOPELESS 2.0
#define UNLIKELY 1.3
/* Until then another launch costs next to nothing. */
#define CHEAP_MS 2.0
/* Launches that add up to this have averaged most noise out. */
#define ENOUGH_MS 100.0

typedef struct {
    const TuningProblem *problem;
    const Reference *reference;
    Record *record;
    Variant variant;
    Launch *launch;
    Trial *trial; /* of the last guarded run */
} Evaluation;

static void evaluation_clear(Evaluation *evaluation)
{
    trial_free(evaluation->trial);
    launch_free(evaluation->launch);
    variant_clear(&evaluation->variant);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Evaluation, evaluation_clear)

/* Only local memory may grow: all else is as large as the reference had it. */
static bool prepare_launch(Evaluation *evaluation, GError **error)
{
    Session *session = &evaluation->variant.session;
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    Job sizes_only = *session->job;
    sizes_only.values = none;
    Geometries geometries;
    g_autoptr(FixedArgs) fixed = fixed_args_new(&sizes_only, session->program, error);
    if (!fixed || !geometries_init(&geometries, session->job, session->program, session->device,
                                   UINT64_MAX, error))
        return false;
    Launch *launch = evaluation->launch =
        reference_launch(evaluation->reference, fixed->launch, error);
    if (!launch || !session_accept(session, launch, error))
        return false;
    launch->geometry = geometries_real(&geometries, geometries.local);
    trial_start_sizes(session, launch);
    evaluation->record->geometry = launch->geometry;
    return limits_check_memory(session->program, session->device, launch, error);
}

static bool guard(Evaluation *evaluation, bool all, GError **error)
{
    Session *session = &evaluation->variant.session;
    evaluation->record->guarded = GUARDED_NONE;
    if (session->job->unchecked)
        return true;
    if (!session_load(session, session->general, error))
        return false;
    g_autoptr(Trial) trial = trial_run(
        session, launch_copy(evaluation->launch),
        (Allowances){FIRST_FUEL, UNLIMITED_FUEL, UINT64_MAX, .whole = all, .warm_up = true});
    if (!trial_is_valid(trial))
        return fail_trial(session, trial, error);
    evaluation->record->guarded = trial->probe_shift ? GUARDED_SAMPLED : GUARDED_ALL;
    launch_free(evaluation->launch);
    evaluation->launch = launch_copy(trial->launch);
    trial_free(evaluation->trial);
    evaluation->trial = g_steal_pointer(&trial);
    return true;
}

static bool check_outputs(Evaluation *evaluation, GError **error)
{
    const Reference *reference = evaluation->reference;
    Session *session = &evaluation->variant.session;
    g_autoptr(OutputCheck) check = codec_copy(&output_check_codec, &reference->expected);
    for (size_t i = 0; !reference->is_from_user && i < check->n_outputs; i++)
        if (!reference->is_written[i] && !session->program->args[i].is_output)
            check->outputs[i].action = OUTPUT_IGNORE;
    g_autoptr(GError) failure = NULL;
    if (runner_check(session->runner, session->original, evaluation->launch, check, &failure))
        return true;
    /* A fault in a work-group that was not guarded is the better reason. */
    g_autoptr(GError) fault = NULL;
    bool is_explained = status_of(failure) != STATUS_TIMEOUT &&
                        evaluation->record->guarded == GUARDED_SAMPLED &&
                        !guard(evaluation, true, &fault) && status_of(fault) != STATUS_TIMEOUT;
    return fail_with(error, is_explained ? &fault : &failure);
}

static bool take_times(Evaluation *evaluation, EvaluationOptions limits, GError **error)
{
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(double));
    double least_ms = INFINITY;
    double spent_ms = 0;
    bool is_dropped = false;
    Session *session = &evaluation->variant.session;
    TimeOptions options = {session->job->flush_cache, .kernel_only = true};
    if (evaluation->reference->is_native &&
        !session_load_native(session, evaluation->launch, error))
        return false;
    runner_begin_timing(session->runner);
    for (Times times = {0}; !is_dropped && samples->len < limits.launches && spent_ms < ENOUGH_MS &&
                            runner_time(session->runner, session_timed(session, NULL),
                                        evaluation->launch, options, &times, error);) {
        double ms = times.device_ms;
        g_array_append_val(samples, ms);
        least_ms = fmin(least_ms, ms);
        spent_ms += ms;
        is_dropped = spent_ms > CHEAP_MS &&
                     least_ms > (samples->len == 1 ? HOPELESS : UNLIKELY) * limits.best_ms;
    }
    turns_end_timing();
    if (*error)
        return false;
    record_add_samples(evaluation->record, samples);
    evaluation->record->is_dropped = is_dropped;
    return true;
}

static bool count_and_model(Evaluation *evaluation, const Gpu *gpu, WhyFigures *measured,
                            GError **error)
{
    Session *session = &evaluation->variant.session;
    if (evaluation->trial->outcome->is_contradictory)
        return fail(error, STATUS_UNSUPPORTED,
                    "the driver compiled the instrumented kernel wrongly");
    g_autoptr(Counts) counts = counts_new(session->program->facts);
    counts_add(counts, evaluation->trial);
    return why_measure(measured, gpu, &(Profiled){session, evaluation->trial, counts}, error);
}

static bool take_estimate(Evaluation *evaluation, GError **error)
{
    WhyFigures figures = {0};
    if (!count_and_model(evaluation, evaluation->problem->estimated, &figures, error))
        return false;
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(double));
    record_add_samples(evaluation->record, g_array_append_val(samples, figures.estimate_ms));
    evaluation->record->is_modelled = true;
    return true;
}

static bool check_races(Evaluation *evaluation, GError **error)
{
    Record *record = evaluation->record;
    const Reference *reference = evaluation->reference;
    if (!reference->checks)
        return true;
    bool is_known = record->index == reference->index && !reference->checks->shortfall &&
                    memcmp(record->geometry.local, reference->launch->geometry.local,
                           sizeof record->geometry.local) == 0;
    int64_t start_us = turns_clock_us();
    record->checks = is_known ? codec_copy(&check_report_codec, reference->checks)
                              : verdicts_find(&evaluation->variant.session, evaluation->trial);
    record->check_ms += (double)(turns_clock_us() - start_us) / 1000;
    if (verdicts_allow(record->checks, reference->checks, error))
        return true;
    g_array_set_size(record->samples_ms, 0);
    return false;
}

static bool build(Evaluation *evaluation, Helpers *helpers, GError **error)
{
    Record *record = evaluation->record;
    Variant *variant = &evaluation->variant;
    bool compiles = variant_configure(evaluation->problem, record->index, variant, error) &&
                    variant_compile(evaluation->problem, helpers, variant, error);
    record->basis = compiles ? basis_of(evaluation->reference, variant) : g_strdup(NO_BASIS);
    if (!compiles)
        return false;
    g_autoptr(GStrvBuilder) macros = g_strv_builder_new();
    if (evaluation->problem->wants_marker)
        g_strv_builder_add(macros, "kernel_tuner=1");
    for (size_t i = 0; i < variant->macros->len; i++)
        g_strv_builder_add(macros, variant->macros->pdata[i]);
    record->macros = g_strv_builder_end(macros);
    return variant_instrument(variant, error) && prepare_launch(evaluation, error) &&
           session_load_original(&variant->session, error);
}

static bool keep(const Evaluation *evaluation, const GError *failure, GError **error)
{
    const Job *job = &evaluation->variant.job;
    g_autofree char *folder =
        g_strdup_printf("%s/%zu", evaluation->problem->job->keep_folder, evaluation->record->index);
    g_autofree char *source_path =
        g_strconcat(folder, "/kernel", languages[job_language(job)].extensions[0], NULL);
    g_autofree char *log_path = g_build_filename(folder, "build.log", NULL);
    g_autoptr(GString) source = g_string_new(NULL);
    for (size_t i = 0; i < job->definitions->len; i++) {
        g_auto(GStrv) halves = g_strsplit(job->definitions->pdata[i], "=", 2);
        g_string_append_printf(source, "#define %s %s\n", halves[0], halves[1] ? halves[1] : "1");
    }
    GBytes *text = job->source ? job->source : evaluation->problem->source;
    g_string_append_len(source, g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text));
    const Build *original = evaluation->variant.session.original;
    const char *built = original ? original->reply.log : NULL;
    g_autofree char *log =
        g_strjoin("\n", built ? built : "", failure ? failure->message : "", "", NULL);
    evaluation->record->kept_folder = g_strdup(folder);
    return file_make_folder(folder, error) &&
           file_write(source_path, source->str, source->len, error) &&
           file_write(log_path, log, strlen(log), error);
}

typedef struct {
    const TuningProblem *problem;
    const Reference *reference;
    size_t index;
    EvaluationOptions options;
    Record *record; /* of the last attempt */
} EvaluationAttempt;

static Status evaluate_once(Helpers *helpers, void *state)
{
    EvaluationAttempt *attempt = state;
    const TuningProblem *problem = attempt->problem;
    record_free(attempt->record);
    Record *record = attempt->record =
        record_new(attempt->index, space_configuration(problem->space, attempt->index));
    g_auto(Evaluation) evaluation = {problem, attempt->reference, record};
    GError **error = &record->error;
    int64_t start_us = turns_clock_us();
    bool is_built = build(&evaluation, helpers, error);
    int64_t built_us = turns_clock_us();
    bool is_right = is_built &&
                    guard(&evaluation, attempt->options.is_thorough || problem->estimated, error) &&
                    check_outputs(&evaluation, error);
    record->compile_ms = (double)(built_us - start_us) / 1000;
    record->check_ms = (double)(turns_clock_us() - built_us) / 1000;
    if (is_right &&
        (problem->estimated ? take_estimate(&evaluation, error)
                            : take_times(&evaluation, attempt->options, error)) &&
        attempt->options.is_thorough)
        check_races(&evaluation, error);
    g_autoptr(GError) not_kept = NULL;
    if (problem->job->keep_folder && !keep(&evaluation, record->error, &not_kept))
        record->warning = g_strdup(not_kept->message);
    record->status = record->error ? status_of(record->error) : STATUS_OK;
    return record->status;
}

Record *evaluate(const TuningProblem *problem, const Reference *reference, Helpers *helpers,
                 size_t index, EvaluationOptions options)
{
    EvaluationAttempt attempt = {problem, reference, index, options};
    turns_join();
    helpers_attempt(helpers, evaluate_once, &attempt);
    turns_leave();
    return attempt.record;
}

bool evaluate_why(const TuningProblem *problem, const Reference *reference, Helpers *helpers,
                  size_t index, const Gpu *gpu, WhyFigures *measured, GError **error)
{
    g_autoptr(Record) record = record_new(index, space_configuration(problem->space, index));
    g_auto(Evaluation) evaluation = {problem, reference, record};
    if (!variant_configure(problem, index, &evaluation.variant, error))
        return false;
    evaluation.variant.job.unchecked = false;
    evaluation.variant.job.level = measured->level;
    bool done = variant_compile(problem, helpers, &evaluation.variant, error) &&
                variant_instrument(&evaluation.variant, error) &&
                prepare_launch(&evaluation, error) && guard(&evaluation, true, error) &&
                count_and_model(&evaluation, gpu, measured, error);
    measured->level = evaluation.variant.job.level;
    return done;
}
