#include "profile/verify.h"

#include "check/causes.h"
#include "compile/source.h"
#include "profile/findings.h"

static bool fail_problem(const Problem *problem, GError **error)
{
    SourceLine place = problem->parties[0].place;
    return fail_at(error, problem->kind, place.file, place.line, "%s%s%s", problem->message,
                   problem->remedy ? "\n" : "", problem->remedy ? problem->remedy : "");
}

static bool compare_outputs(const Profiled *profiled, const Expected *expected, json_t *checks,
                            GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (expect_verify(profiled->session, profiled->trial->launch, expected, &failure)) {
        json_put_text(checks, "outputs", "expected");
        return true;
    }
    if (status_of(failure) == STATUS_WRONG_OUTPUT)
        json_put_text(checks, "outputs", "wrong");
    return fail_with(error, &failure);
}

static bool judge(const void *state, const Profiled *profiled, json_t *result, GError **error)
{
    const VerifyOptions *options = state;
    Session *session = profiled->session;
    const Trial *trial = profiled->trial;
    g_autoptr(CheckReport) report =
        trial_is_valid(trial)
            ? check_launch(session, trial, (CheckOptions){.whole = true, .strict_guards = true})
            : check_faulty_launch(session, trial);
    findings_describe(result, session, report, trial->launch->geometry.dims);
    if (profiled->avoided_race)
        result_warn(
            result,
            say_for(session->signature,
                    "the first arguments and sizes that oclude chose had a data race, so it "
                    "checked others; give your program's with -g, -l and --arg"));
    json_t *checks =
        report->races || report->uninitialised ? json_put_object(result, "checks") : NULL;
    if (checks) {
        json_put_real(checks, "device_ms", report->device_ms);
        json_object_set_new(checks, "shadow_bytes", json_count(report->shadow_bytes));
    }
    const Problem *failure = check_report_failure(report, options->strict);
    if (failure && report->shortfall)
        result_warn(result, "there may be more problems, since the checks stopped: %s",
                    report->shortfall);
    if (failure)
        return fail_problem(failure, error);
    if (report->shortfall)
        return fail(error, report->shortfall_status, "the launch could not be checked: %s",
                    report->shortfall);
    if (!report->is_whole)
        return fail(
            error, STATUS_DEVICE_LIMIT,
            say_for(session->signature,
                    "the launch has more work-items than the check for races can tell apart; "
                    "check a smaller one"));
    return !options->expected.settings->len ||
           compare_outputs(profiled, &options->expected, checks, error);
}

static json_t *verify_kernel(Helpers *helpers, const Job *job, const VerifyOptions *options,
                             const Observer *observer, Status *status)
{
    ExtraStage stage = {
        "checking",        judge, options, .takes_faults = true, .judges_faults = true,
        .keeps_size = true};
    return profile_run_with(helpers, job, observer, &stage, status);
}

static bool takes_setting(const Signature *kernel, const char *setting)
{
    size_t length = strcspn(setting, ".=");
    FOR_EACH (arg, kernel, args)
        if (strlen(arg->name) == length && strncmp(arg->name, setting, length) == 0)
            return true;
    return false;
}

/* Without those that are meant for other kernels. One that none takes stays, and is refused. */
static GPtrArray *settings_for(const Signature *kernel, const Unit *unit, const GPtrArray *settings)
{
    GPtrArray *own = g_ptr_array_new_null_terminated(4, NULL, true);
    for (size_t i = 0; i < settings->len; i++) {
        bool is_known = false;
        FOR_EACH (other, unit, kernels)
            is_known |= takes_setting(other, settings->pdata[i]);
        if (!is_known || takes_setting(kernel, settings->pdata[i]))
            g_ptr_array_add(own, settings->pdata[i]);
    }
    return own;
}

static char *folder_for(const Signature *kernel, const char *folder)
{
    return folder ? g_build_filename(folder, signature_file_name(kernel), NULL) : NULL;
}

static json_t *verify_one_of(const Session *file, const Signature *kernel,
                             const VerifyOptions *options, const Observer *observer, Status *status)
{
    const Unit *unit = &file->compiler->unit;
    Job job = *file->job;
    g_autoptr(GPtrArray) values = settings_for(kernel, unit, job.values);
    g_autoptr(GPtrArray) sizes = settings_for(kernel, unit, job.sizes);
    g_autoptr(GPtrArray) expected = settings_for(kernel, unit, options->expected.settings);
    g_autofree char *save_folder = folder_for(kernel, job.save_folder);
    g_autofree char *keep_folder = folder_for(kernel, job.keep_folder);
    job.kernel = kernel->name;
    job.values = values;
    job.sizes = sizes;
    job.save_folder = save_folder;
    job.keep_folder = keep_folder;
    VerifyOptions own = *options;
    own.expected.settings = expected;
    return verify_kernel(file->helpers, &job, &own, observer, status);
}

/* A fault of the kernel is worse than a check that could not be made. */
static int badness(Status status)
{
    switch (status) {
    case STATUS_OK:
        return 0;
    case STATUS_IDLE:
        return 1;
    case STATUS_WRONG_OUTPUT:
        return 3;
    case STATUS_UNINITIALISED:
        return 4;
    case STATUS_DATA_RACE:
        return 5;
    case STATUS_OUT_OF_BOUNDS:
    case STATUS_MISALIGNED:
    case STATUS_DIVISION_BY_ZERO:
    case STATUS_ASSERTION:
    case STATUS_BARRIER_DIVERGENCE:
        return 6;
    default:
        return 2;
    }
}

json_t *verify_gather(const Job *job, json_t *results, Status *status)
{
    json_t *result = result_new(job);
    json_object_set(result, "results", results);
    const json_t *worst = json_array_get(results, 0);
    for (size_t i = 1; i < json_array_size(results); i++)
        if (badness(result_status(json_array_get(results, i))) > badness(result_status(worst)))
            worst = json_array_get(results, i);
    g_autoptr(GError) error = NULL;
    result_error(worst, &error);
    g_prefix_error(&error, "in '%s': ", result_kernel(worst));
    *status = result_finish(result, result_status(worst), error);
    return result;
}

static json_t *verify_each(const Session *file, const VerifyOptions *options,
                           const Observer *observer, Status *status)
{
    g_autoptr(json_t) results = json_array();
    FOR_EACH (kernel, &file->compiler->unit, kernels)
        if (!kernel->is_template)
            json_array_append_new(results, verify_one_of(file, kernel, options, observer, status));
    return verify_gather(file->job, results, status);
}

static size_t count_instances(const Unit *unit)
{
    size_t count = 0;
    FOR_EACH (kernel, unit, kernels)
        count += !kernel->is_template;
    return count;
}

/* Where there are only such, the result's error says so. */
static json_t *with_skipped_templates(json_t *result, const Unit *unit)
{
    FOR_EACH (kernel, unit, kernels)
        if (kernel->is_template && count_instances(unit))
            result_warn(result, "not checked: %s", kernel->refusal.message);
    return result;
}

json_t *verify_run(const Job *job, const VerifyOptions *options, const Observer *observer,
                   Status *status)
{
    g_autoptr(Helpers) helpers = helpers_new();
    if (job->kernel)
        return verify_kernel(helpers, job, options, observer, status);
    g_autoptr(GError) error = NULL;
    /* The standard input can only be read once. */
    g_autoptr(GBytes) source = source_read(job->files, &error);
    Job read = *job;
    read.source = source;
    g_auto(Session) file = {0};
    observer->stage("compiling");
    bool compiles = source && session_open(helpers, &read, &file, &error) &&
                    session_list_kernels(&file, &error);
    if (compiles && count_instances(&file.compiler->unit) > 1)
        return with_skipped_templates(verify_each(&file, options, observer, status),
                                      &file.compiler->unit);
    if (!source || (error && status_of(error) == STATUS_TIMEOUT)) {
        json_t *result = result_new(job);
        *status = result_finish(result, STATUS_OK, error);
        return result;
    }
    /* Any other failure comes again at once, with all that a result says about it. */
    json_t *result = verify_kernel(helpers, &read, options, observer, status);
    if (!compiles)
        return result;
    json_object_set_new(result, "cached", json_boolean(file.compiler->was_cached));
    return with_skipped_templates(result, &file.compiler->unit);
}
