#include "profile/profile.h"

#include "base/files.h"
#include "check/check.h"
#include "profile/describe.h"
#include "profile/findings.h"
#include "profile/replay.h"
#include "search/search.h"
#include "search/shrink.h"
#include "session/count.h"
#include "session/timing.h"

#define SMALL_GROUP 16
/* Of the time limit: what the checks may add to it, when a stage follows them. */
#define CHECK_SHARE 0.5

typedef struct {
    Helpers *helpers;
    const Job *job;
    const Observer *observer;
    json_t *result;
    Session session;
    FixedArgs *fixed;
    Geometries geometries;
    Found found;
    const Trial *trial; /* that one, once it is valid */
    Trial *faulty;      /* of any sample, if it ran and faulted */
    Counts *counts;
    Timing *timing; /* NULL when there are no times */
    char *no_times;
    CheckReport *checks;
    bool keeps_size;
    Job with_offset; /* once one is guessed, what `job` points at */
} Profile;

static void profile_clear(Profile *profile)
{
    check_report_free(profile->checks);
    timing_free(profile->timing);
    counts_free(profile->counts);
    g_free(profile->no_times);
    trial_free(profile->faulty);
    found_clear(&profile->found);
    fixed_args_free(profile->fixed);
    session_clear(&profile->session);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Profile, profile_clear)

static void announce(const Profile *profile, const char *stage)
{
    if (profile->observer)
        profile->observer->stage(stage);
}

static bool keep(const Profile *profile, const char *name, const void *data, size_t size,
                 GError **error)
{
    const char *folder = profile->job->keep_folder;
    if (!folder)
        return true;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return file_make_folder(folder, error) && file_write(path, data, size, error);
}

static bool keep_text(const Profile *profile, const char *name, const char *text, GError **error)
{
    return keep(profile, name, text, text ? strlen(text) : 0, error);
}

static bool keep_bytes(const Profile *profile, const char *name, GBytes *bytes, GError **error)
{
    return keep(profile, name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

static bool choose_device(Profile *profile, GError **error)
{
    if (!session_open(profile->helpers, profile->job, &profile->session, error))
        return false;
    json_object_set_new(profile->result, "device", describe_device(profile->session.device));
    return true;
}

static bool compile(Profile *profile, GError **error)
{
    announce(profile, "compiling");
    if (!session_compile(&profile->session, error))
        return false;
    const Compiler *compiler = profile->session.compiler;
    const Unit *unit = &compiler->unit;
    json_put_text(profile->result, "compiler", unit->compiler);
    json_object_set_new(profile->result, "cached", json_boolean(compiler->was_cached));
    for (size_t i = 0; compiler->guessed && i < compiler->guessed->len; i++)
        result_add_guess(profile->result, compiler->guessed->pdata[i]);
    FOR_EACH (departure, unit, departures)
        result_warn(profile->result, "%s", *departure);
    if (unit->warnings)
        result_warn(profile->result, "from clang:\n%s", unit->warnings);
    FOR_EACH (macro, unit, vendor_macros)
        result_warn(profile->result,
                    macro->is_defined
                        ? "the source depends on %s, on which drivers differ; oclude counts and "
                          "times it with the %s of its own clang"
                        : "the source tests %s, which a driver may define; oclude counts and times "
                          "it as undefined, unless you pass -D%s",
                    macro->name, macro->name);
    return keep_bytes(profile, "counted.bc", unit->bitcode, error) &&
           keep_bytes(profile, "original.cl", unit->original, error) &&
           keep_text(profile, "clang.log", unit->warnings, error);
}

/* The source goes to --keep, also when the device cannot take it. */
static bool keep_instrumented(const Profile *profile, bool fits, GError **error)
{
    const Program *program = profile->session.program;
    json_put_text(profile->result, "hash", program ? program->facts->hash : NULL);
    const char *interpreter = program ? program->facts->interpreter : NULL;
    return program &&
           keep_text(profile, "instrumented.cl", program->facts->source, fits ? error : NULL) &&
           (!interpreter ||
            keep_text(profile, "interpreter.cl", interpreter, fits ? error : NULL)) &&
           fits;
}

static bool instrument(Profile *profile, GError **error)
{
    Session *session = &profile->session;
    Signature *signature = compiler_find_kernel(session->compiler, profile->job->kernel, error);
    if (!signature) {
        FOR_EACH (kernel, &session->compiler->unit, kernels)
            json_array_append_new(json_put_array(profile->result, "kernels"),
                                  json_text(kernel->name));
        return false;
    }
    json_put_text(profile->result, "kernel", signature->name);
    if (g_ptr_array_find_with_equal_func(profile->job->files, signature->place.file, g_str_equal,
                                         NULL))
        json_put_text(profile->result, "file", signature->place.file);
    bool fits = session_choose_kernel(session, signature, error) &&
                (profile->fixed = fixed_args_new(profile->job, session->program, error)) &&
                session_accept(session, profile->fixed->launch, error);
    return keep_instrumented(profile, fits, error);
}

/* The driver's log goes to --keep, also when the build has failed. */
static bool load(Profile *profile, Build *build, const char *log_name, GError **error)
{
    bool built = session_load(&profile->session, build, error);
    return keep_text(profile, log_name, build->reply.log, built ? error : NULL) && built;
}

static bool build_instrumented(Profile *profile, GError **error)
{
    announce(profile, "building the instrumented kernel");
    Session *session = &profile->session;
    return load(profile, session->general, "instrumented.log", error) &&
           geometries_init(&profile->geometries, profile->job, session->program, session->device,
                           session->general->reply.max_group_size, error);
}

/* The compiler may keep a value in a register while another argument's write changes it. */
static void warn_about_restrict(Profile *profile)
{
    const Launch *launch = profile->trial->launch;
    const Arg *args = launch->signature->args;
    for (size_t i = 0; i < launch->n_bindings; i++) {
        size_t buffer = launch->bindings[i].buffer;
        bool is_shared = false;
        for (size_t other = 0; other < launch->n_bindings; other++)
            is_shared |= other != i && launch->bindings[other].buffer == buffer;
        if (!is_shared || buffer == NO_BUFFER || !profile->session.program->args[buffer].is_output)
            continue;
        if (args[i].space == SPACE_CONSTANT || strstr(args[i].qualifiers, "restrict"))
            result_warn(profile->result,
                        "'%s' is %s, but shares a buffer that the kernel writes; where the two "
                        "touch the same elements, the result is undefined",
                        args[i].name, args[i].space == SPACE_CONSTANT ? "constant" : "restrict");
    }
}

static void warn_about_launch(Profile *profile)
{
    const Outcome *outcome = profile->trial->outcome;
    warn_about_restrict(profile);
    FOR_EACH (arg, &outcome->reply, nonfinite)
        result_warn(
            profile->result,
            "the output '%s' holds NaNs or infinities, which can distort the times; set other "
            "ranges with --arg NAME=random:LO:HI",
            profile->session.signature->args[*arg].name);
    const Geometry *geometry = &profile->trial->launch->geometry;
    uint64_t awkward = profile->job->geometry.dims && !profile->job->recorded &&
                               !profile->geometries.local_is_fixed
                           ? volume(profile->geometries.local)
                           : UINT64_MAX;
    if (awkward < SMALL_GROUP && volume(geometry->global) > SMALL_GROUP * awkward)
        result_warn(
            profile->result,
            say_for(profile->session.signature,
                    "only small work-groups divide -g, and they run slowly; --pad rounds -g up"));
    if (profile->found.ran_short_of_time)
        result_warn(profile->result,
                    "the search stopped early to keep to the time limit; with a larger -x it may "
                    "choose otherwise");
    if (outcome->busy_items == 0)
        result_warn(profile->result,
                    say_for(profile->session.signature,
                            "no work-item wrote to global memory or an image, so these figures say "
                            "little about the kernel"));
}

static void search(Profile *profile)
{
    announce(profile, "searching for a valid launch");
    found_clear(&profile->found);
    profile->found = search_launch(&profile->session, profile->fixed, &profile->geometries);
}

/* A trial that faults moves to the profile, for a stage that shows faults. */
static bool check_trial(Profile *profile, Trial **trial, GError **error)
{
    if (count_check(&profile->session, *trial, error))
        return true;
    if (!(*trial)->error && (*trial)->outcome->faults->len)
        profile->faulty = g_steal_pointer(trial);
    return false;
}

static void guess_offset(Profile *profile)
{
    const Geometry *valid = &profile->found.with_offset;
    g_autofree char *offset = offset_text(valid);
    if (!profile->job->guesses || profile->job->offset_dims || !offset)
        return;
    Job *job = &profile->with_offset;
    *job = *profile->job;
    job->offset_dims = valid->dims;
    memcpy(job->geometry.offset, valid->offset, sizeof valid->offset);
    profile->job = profile->session.job = profile->geometries.job = job;
    g_autofree char *option = g_strconcat("--offset=", offset, NULL);
    result_add_guess(profile->result, option);
    search(profile);
}

static bool search_and_check(Profile *profile, GError **error)
{
    search(profile);
    guess_offset(profile);
    if (!profile->keeps_size)
        shrink_to_fit(&profile->session, profile->fixed, &profile->found);
    /* The key stands here in every result that has it. */
    json_put_array(profile->result, "warnings");
    if (profile->found.warning)
        result_warn(profile->result, "%s", profile->found.warning);
    if (check_trial(profile, &profile->found.trial, error))
        profile->trial = profile->found.trial;
    else if (profile->found.hint)
        error_append(error, "\n%s", profile->found.hint);
    return profile->trial;
}

static bool find_launch(Profile *profile, GError **error)
{
    unsigned used = profile->session.program->facts->dims;
    unsigned given = job_dims(profile->job);
    if (profile->job->shared_bytes && !signature_dynamic_shared(profile->session.signature))
        result_warn(profile->result,
                    "the kernel uses no extern __shared__ array, so --shared is in no figure");
    if (given && given < used && profile->job->grid_dims)
        result_warn(profile->result,
                    "the kernel uses %u dimensions, and --grid and --block give %u", used, given);
    else if (given && given < used && !profile->job->recorded)
        result_warn(
            profile->result,
            "the kernel uses %u dimensions and -g gives %u; try -g %s, or -n N to let oclude "
            "shape the launch",
            used, given, used == 2 ? "64x64" : "16x16x16");
    if (!search_and_check(profile, error))
        return false;
    const Build *specialised = profile->session.specialised.build;
    if (specialised && !keep_text(profile, "lean.cl", specialised->program->facts->source, error))
        return false;
    warn_about_launch(profile);
    if (profile->observer && profile->trial->outcome->reply.printed)
        profile->observer->printed(profile->trial->outcome->reply.printed);
    return true;
}

bool profile_choose_timed(Session *session, const Launch *guarded, json_t *result, GError **error)
{
    const Language *language = signature_language(session->signature);
    g_autoptr(Launch) launch = launch_without_spare_local(guarded);
    g_autoptr(GError) failure = NULL;
    if (session_offers_native(session) && !session_load_native(session, launch, &failure)) {
        if (status_of(failure) == STATUS_TIMEOUT)
            return fail_with(error, &failure);
        result_warn(result, "the times are of the translation, and not of %s itself: %s",
                    language->title, failure->message);
    }
    if (language->is_translated)
        json_put_text(result, "timed_as",
                      (session->native ? language : &languages[LANGUAGE_OPENCL])->name);
    return true;
}

/* Where only the times are lost, the counts still stand. */
static bool build_original(Profile *profile, GError **error)
{
    if (!profile->job->times)
        return true;
    announce(profile, "building the kernel for timing");
    g_autoptr(GError) failure = NULL;
    if (profile->session.program->facts->variables_can_change)
        error_set(&failure, STATUS_UNSUPPORTED, NULL, 0,
                  "program-scope global variables keep their values between launches, so no launch "
                  "after the first would be the one that was checked");
    Build *original = failure ? NULL : session_original(&profile->session, &failure);
    if (original && load(profile, original, "original.log", &failure)) {
        if (!profile_choose_timed(&profile->session, profile->trial->launch, profile->result,
                                  error))
            return false;
        const Build *native = profile->session.native;
        if (native && !keep_bytes(profile, "native.cu", native->request.source, error))
            return false;
        profile->timing = timing_new(&profile->session);
    } else if (profile->job->counts && status_of(failure) == STATUS_UNSUPPORTED) {
        profile->no_times = g_strdup(failure->message);
        json_put_text(profile->result, "no_times", failure->message);
        result_warn(profile->result, "there are no times: %s", failure->message);
    } else {
        return fail_with(error, &failure);
    }
    return true;
}

static bool take_sample(Profile *profile, const Trial *trial, GError **error)
{
    counts_add(profile->counts, trial);
    if (!profile->timing)
        return true;
    g_autoptr(Launch) launch = launch_without_spare_local(trial->launch);
    bool timed = (profile->job->samples ? timing_take_one : timing_take_until_settled)(
        profile->timing, launch, error);
    if (!timed && profile->job->counts)
        error_append(error, "\nThe instrumented kernel did finish, so -i gives the counts.");
    return timed;
}

static bool save(Profile *profile, GError **error)
{
    Session *session = &profile->session;
    const Trial *trial = profile->trial;
    /* A build of the original that failed can have cost the runner its buffers. */
    g_autoptr(Trial) again =
        runner_has_outputs(session->runner) ? NULL : count_sample(session, trial, 0);
    return (!again || count_check(session, again, error)) &&
           runner_save(session->runner, trial->launch, profile->job->save_folder, error);
}

static void describe_times(Profile *profile)
{
    g_autofree char *warning = timing_warning(profile->timing);
    if (warning)
        result_warn(profile->result, "%s", warning);
    timing_describe(profile->timing, profile->result);
    double ns = 1e6 * timing_device_ms(profile->timing);
    if (profile->job->counts && ns > 0)
        json_object_set_new(profile->result, "achieved",
                            json_pack("{sfsf}", "gb_s", counts_global_bytes(profile->counts) / ns,
                                      "gflop_s",
                                      counts_mean(profile->counts, METRIC_FLOPS, NULL) / ns));
}

static bool measure(Profile *profile, GError **error)
{
    announce(profile, "measuring");
    const Job *job = profile->job;
    Session *session = &profile->session;
    profile->counts = counts_new(session->program->facts);
    describe_launch(profile->result, job, session->program, profile->trial->launch,
                    &profile->found.doubts);
    if (!take_sample(profile, profile->trial, error) || (job->save_folder && !save(profile, error)))
        return false;
    for (uint64_t sample = 1; sample < job->samples; sample++) {
        g_autoptr(Trial) trial = count_sample(session, profile->trial, sample);
        if (!check_trial(profile, &trial, error) || !take_sample(profile, trial, error))
            return false;
    }
    if (job->counts)
        json_object_set_new(profile->result, "counts",
                            counts_to_json(profile->counts, job->samples > 0));
    if (profile->timing)
        describe_times(profile);
    return true;
}

/* After the measurements, since it overwrites the outputs, and a failure of its own may cost the
 * runner. The clock of a stage that follows stands still meanwhile. */
static void check_sample(Profile *profile, bool is_last)
{
    announce(profile, "checking for races");
    Session *session = &profile->session;
    Deadline whole = session->deadline;
    double left_s = deadline_left_s(&whole);
    bool pauses = !is_last && whole.seconds > 0 && left_s > 0;
    if (pauses)
        session->deadline.at = deadline_in(MIN(left_s, whole.seconds * CHECK_SHARE)).at;
    profile->checks = check_launch(session, profile->trial, (CheckOptions){0});
    if (pauses)
        session->deadline.at = deadline_in(left_s).at;
    findings_describe(profile->result, session, profile->checks,
                      profile->trial->launch->geometry.dims);
}

static void warn_about_local_memory(Profile *profile)
{
    if (profile->trial->outcome->read_unwritten_local &&
        !(profile->checks && findings_blame_local_memory(profile->checks)))
        result_warn(profile->result, say_for(profile->session.signature, UNWRITTEN_LOCAL_WARNING));
}

static void run_on_fault(Profile *profile, const ExtraStage *extra, GError **error)
{
    g_autoptr(GError) failure = NULL;
    announce(profile, extra->stage);
    describe_launch(profile->result, profile->job, profile->session.program,
                    profile->faulty->launch, &(Doubts){0});
    if (extra->run(extra->state, &(Profiled){&profile->session, profile->faulty}, profile->result,
                   &failure))
        return;
    if (!extra->judges_faults) {
        error_append(error, "\nThere are no steps to show: %s", failure->message);
        return;
    }
    if (profile->found.hint && status_of(failure) == status_of(*error))
        error_append(&failure, "\n%s", profile->found.hint);
    g_clear_error(error);
    fail_with(error, &failure);
}

static json_t *run_in(Helpers *helpers, const Job *job, const Observer *observer,
                      const ExtraStage *extra, Status *status)
{
    g_auto(Profile) profile = {helpers, job, observer, result_new(job),
                               .keeps_size = extra && extra->keeps_size};
    describe_options(profile.result, job);
    if (job->recorded)
        replay_describe(profile.result, job->recorded);
    g_autoptr(GError) error = NULL;
    bool done = choose_device(&profile, &error) && compile(&profile, &error) &&
                instrument(&profile, &error) && build_instrumented(&profile, &error) &&
                find_launch(&profile, &error) && build_original(&profile, &error) &&
                measure(&profile, &error);
    bool differs =
        done && job->recorded && replay_compare(profile.result, &profile.session, profile.trial);
    if (done && !job->unchecked && !job->skips_checks)
        check_sample(&profile, !extra);
    if (extra && done) {
        announce(&profile, extra->stage);
        Profiled profiled = {&profile.session, profile.trial,  job->counts ? profile.counts : NULL,
                             profile.no_times, profile.checks, profile.found.doubts.avoided_race,
                             differs};
        extra->run(extra->state, &profiled, profile.result, &error);
    } else if (extra && extra->takes_faults && profile.faulty) {
        run_on_fault(&profile, extra, &error);
    }
    result_tell_guesses(profile.result);
    if (profile.checks)
        findings_warn(profile.result, profile.session.signature, profile.checks);
    if (profile.trial && !(extra && extra->judges_faults))
        warn_about_local_memory(&profile);
    *status =
        result_finish(profile.result,
                      done && profile.trial->outcome->busy_items ? STATUS_OK : STATUS_IDLE, error);
    return profile.result;
}

json_t *profile_run_with(Helpers *helpers, const Job *job, const Observer *observer,
                         const ExtraStage *extra, Status *status)
{
    json_t *result = run_in(helpers, job, observer, extra, status);
    *status = result_excuse(result, *status, result_lacks_device(result));
    return result;
}

json_t *profile_run(const Job *job, const Observer *observer, const ExtraStage *extra,
                    Status *status)
{
    g_autoptr(Helpers) helpers = helpers_new();
    return profile_run_with(helpers, job, observer, extra, status);
}

typedef struct {
    const Job *job;
    const ExtraStage *extra;
    json_t *result;
} ProfileAttempt;

static Status attempt_profile(Helpers *helpers, void *state)
{
    ProfileAttempt *attempt = state;
    Status status = STATUS_OK;
    json_decref(attempt->result);
    attempt->result = run_in(helpers, attempt->job, NULL, attempt->extra, &status);
    return status;
}

json_t *profile_run_among_many(Helpers *helpers, const Job *job, const ExtraStage *extra)
{
    ProfileAttempt attempt = {job, extra};
    helpers_attempt(helpers, attempt_profile, &attempt);
    return attempt.result;
}
