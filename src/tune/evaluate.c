#include "tune/evaluate.h"

#include "base/files.h"
#include "base/turns.h"
#include "compile/source.h"
#include "profile/describe.h"
#include "run/limits.h"
#include "search/fixed.h"
#include "search/geometry.h"
#include "session/counts.h"
#include "session/crosscheck.h"
#include "session/faults.h"
#include "session/timing.h"
#include "tune/level.h"
#include "warp/explain.h"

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
    const Problem *problem;
    const Reference *reference;
    json_t *record;
    ConfiguredJob job;
    Session session;
    Launch *launch;
    Trial *trial; /* of the last guarded run */
} Evaluation;

static void evaluation_clear(Evaluation *evaluation)
{
    trial_free(evaluation->trial);
    launch_free(evaluation->launch);
    session_clear(&evaluation->session);
    configured_job_clear(&evaluation->job);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Evaluation, evaluation_clear)

/* Only local memory may grow: all else is as large as the reference had it. */
static bool prepare_launch(Evaluation *evaluation, GError **error)
{
    Session *session = &evaluation->session;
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
    json_object_set_new(evaluation->record, "launch", describe_geometry(&launch->geometry));
    return limits_check_memory(session->program, session->device, launch, error);
}

static bool guard(Evaluation *evaluation, bool all, GError **error)
{
    Session *session = &evaluation->session;
    json_put_text(evaluation->record, "guarded", "none");
    if (session->job->unchecked)
        return true;
    if (!session_load(session, session->general, error))
        return false;
    g_autoptr(Trial) trial = trial_run(
        session, launch_copy(evaluation->launch),
        (Allowances){FIRST_FUEL, UNLIMITED_FUEL, UINT64_MAX, .whole = all, .warm_up = true});
    if (!trial_is_valid(trial))
        return fail_trial(session, trial, error);
    json_put_text(evaluation->record, "guarded", trial->probe_shift ? "sampled" : "all");
    launch_free(evaluation->launch);
    evaluation->launch = launch_copy(trial->launch);
    trial_free(evaluation->trial);
    evaluation->trial = g_steal_pointer(&trial);
    return true;
}

static bool check_outputs(Evaluation *evaluation, GError **error)
{
    const Reference *reference = evaluation->reference;
    const Wishes *wishes = evaluation->problem->wishes;
    Session *session = &evaluation->session;
    g_autoptr(OutputCheck) check = codec_copy(&output_check_codec, &reference->expected);
    check->atol = wishes->atol;
    check->rtol = wishes->rtol;
    for (size_t i = 0; !reference->is_given && i < check->n_outputs; i++)
        if (!reference->is_written[i] && !session->program->args[i].is_output)
            check->outputs[i].action = OUTPUT_IGNORE;
    g_autoptr(GError) failure = NULL;
    if (runner_check(session->runner, session_original(session), evaluation->launch, check,
                     &failure))
        return true;
    /* A fault in a work-group that was not guarded is the better reason. */
    g_autoptr(GError) fault = NULL;
    bool is_explained = status_of(failure) != STATUS_TIMEOUT &&
                        g_str_equal(json_get_text(evaluation->record, "guarded"), "sampled") &&
                        !guard(evaluation, true, &fault) && status_of(fault) != STATUS_TIMEOUT;
    return fail_with(error, is_explained ? &fault : &failure);
}

static bool take_times(Evaluation *evaluation, Effort effort, GError **error)
{
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(double));
    double least_ms = INFINITY;
    double spent_ms = 0;
    bool is_dropped = false;
    Session *session = &evaluation->session;
    TimeOptions options = {session->job->flush_cache, .kernel_only = true};
    runner_begin_timing(session->runner);
    for (Times times = {0}; !is_dropped && samples->len < effort.launches && spent_ms < ENOUGH_MS &&
                            runner_time(session->runner, session_original(session),
                                        evaluation->launch, options, &times, error);) {
        double ms = times.device_ms;
        g_array_append_val(samples, ms);
        least_ms = fmin(least_ms, ms);
        spent_ms += ms;
        is_dropped = spent_ms > CHEAP_MS &&
                     least_ms > (samples->len == 1 ? HOPELESS : UNLIKELY) * effort.best_ms;
    }
    turns_end_timing();
    if (*error)
        return false;
    json_object_set_new(evaluation->record, "time_ms", timing_summary(samples));
    if (is_dropped)
        json_object_set_new(evaluation->record, "dropped", json_true());
    return true;
}

static bool keep(const Evaluation *evaluation, const GError *failure, GError **error)
{
    const Job *job = &evaluation->job;
    g_autofree char *folder = g_strdup_printf("%s/%d", evaluation->problem->job->keep_folder,
                                              (int)json_get_int(evaluation->record, "index"));
    g_autofree char *source_path = g_build_filename(folder, "kernel.cl", NULL);
    g_autofree char *log_path = g_build_filename(folder, "build.log", NULL);
    g_autoptr(GString) source = g_string_new(NULL);
    for (size_t i = 0; i < job->definitions->len; i++) {
        g_auto(GStrv) halves = g_strsplit(job->definitions->pdata[i], "=", 2);
        g_string_append_printf(source, "#define %s %s\n", halves[0], halves[1] ? halves[1] : "1");
    }
    g_autoptr(GBytes) text = source_read(job->files, error);
    if (!text)
        return false;
    g_string_append_len(source, g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text));
    const Build *original = evaluation->session.original;
    const char *built = original ? original->reply.log : NULL;
    g_autofree char *log =
        g_strjoin("\n", built ? built : "", failure ? failure->message : "", "", NULL);
    json_put_text(evaluation->record, "kept", folder);
    return file_make_folder(folder, error) &&
           file_write(source_path, source->str, source->len, error) &&
           file_write(log_path, log, strlen(log), error);
}

typedef struct {
    const Problem *problem;
    const Reference *reference;
    size_t index;
    Effort effort;
    json_t *record;
} Errand;

static Status evaluate_once(Helpers *helpers, void *state)
{
    Errand *errand = state;
    const Problem *problem = errand->problem;
    json_t *configuration = space_configuration(problem->space, errand->index);
    g_auto(Evaluation) evaluation = {problem, errand->reference,
                                     json_pack("{sIsoss}", "index", (json_int_t)errand->index,
                                               "configuration", configuration, "status", "")};
    g_autoptr(GError) error = NULL;
    int64_t start_us = turns_clock_us();
    bool is_built =
        problem_configure(problem, configuration, &evaluation.job, &error) &&
        level_prepare(helpers, &evaluation.job, &evaluation.session, &error) &&
        prepare_launch(&evaluation, &error) &&
        session_load(&evaluation.session, session_original(&evaluation.session), &error);
    int64_t built_us = turns_clock_us();
    bool is_right = is_built && guard(&evaluation, errand->effort.guards_all, &error) &&
                    check_outputs(&evaluation, &error);
    json_put_real(evaluation.record, "compile_ms", (double)(built_us - start_us) / 1000);
    json_put_real(evaluation.record, "check_ms", (double)(turns_clock_us() - built_us) / 1000);
    if (is_right)
        take_times(&evaluation, errand->effort, &error);
    g_autoptr(GError) not_kept = NULL;
    if (problem->job->keep_folder && !keep(&evaluation, error, &not_kept))
        result_warn(evaluation.record, "%s", not_kept->message);
    json_decref(errand->record);
    errand->record = evaluation.record;
    return result_finish(evaluation.record, STATUS_OK, error);
}

json_t *evaluate(const Problem *problem, const Reference *reference, Helpers *helpers, size_t index,
                 Effort effort)
{
    Errand errand = {problem, reference, index, effort};
    helpers_attempt(helpers, evaluate_once, &errand);
    return errand.record;
}

static bool count_and_model(Evaluation *evaluation, const Gpu *gpu, GError **error)
{
    Session *session = &evaluation->session;
    g_autoptr(Trial) probe =
        session_is_in_doubt(session)
            ? trial_run(session, launch_copy(evaluation->launch),
                        (Allowances){FIRST_FUEL, UNLIMITED_FUEL, UINT64_MAX, .warm_up = true})
            : NULL;
    if (probe && trial_is_valid(probe))
        crosscheck_run(session, probe);
    if (session->needs_state_machine || evaluation->trial->outcome->is_contradictory)
        return fail(error, STATUS_UNSUPPORTED,
                    "the driver compiled the instrumented kernel wrongly");
    g_autoptr(Counts) counts = counts_new(session->program->facts);
    counts_add(counts, evaluation->trial);
    json_object_set_new(evaluation->record, "counts", counts_to_json(counts, false));
    return explain_launch(gpu, &(Profiled){session, evaluation->trial, counts}, evaluation->record,
                          error);
}

json_t *evaluate_study(const Problem *problem, const Reference *reference, Helpers *helpers,
                       size_t index, const Gpu *gpu, int level)
{
    g_autoptr(json_t) configuration = space_configuration(problem->space, index);
    g_auto(Evaluation) evaluation = {problem, reference, json_object()};
    g_autoptr(GError) error = NULL;
    bool is_configured = problem_configure(problem, configuration, &evaluation.job, &error);
    evaluation.job.unchecked = false;
    evaluation.job.level = level;
    if (is_configured && level_prepare(helpers, &evaluation.job, &evaluation.session, &error) &&
        prepare_launch(&evaluation, &error) && guard(&evaluation, true, &error))
        count_and_model(&evaluation, gpu, &error);
    json_put_int(evaluation.record, "level", evaluation.job.level);
    result_finish(evaluation.record, STATUS_OK, error);
    return evaluation.record;
}
