#include "profile/profile.h"

#include "base/files.h"
#include "profile/counts.h"
#include "profile/describe.h"
#include "profile/timing.h"
#include "search/search.h"

#define SMALL_GROUP 16

typedef struct {
    Workshop *workshop;
    const Job *job;
    const Observer *observer;
    json_t *result;
    Bench bench;
    Shaper shaper;
    Trial *trial; /* of the first sample */
    Counts *counts;
    Timing *timing; /* NULL when there are no times */
} Profile;

static void profile_clear(Profile *profile)
{
    timing_free(profile->timing);
    counts_free(profile->counts);
    trial_free(profile->trial);

    bench_clear(&profile->bench);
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

static bool keep_blob(const Profile *profile, const char *name, const json_t *blob, GError **error)
{
    g_autoptr(GBytes) bytes = json_blob_value(profile->job->keep_folder ? blob : NULL);
    return keep(profile, name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

static bool choose_device(Profile *profile, GError **error)
{
    if (!workshop_open(profile->workshop, profile->job, &profile->bench, error))
        return false;
    json_object_set_new(profile->result, "device", describe_device(profile->bench.device));
    return true;
}

static bool compile(Profile *profile, GError **error)
{
    announce(profile, "compiling");
    if (!workshop_compile(profile->workshop, &profile->bench, error))
        return false;
    const json_t *unit = profile->bench.compiler->unit;
    json_object_set(profile->result, "compiler", json_object_get(unit, "compiler"));
    json_object_set_new(profile->result, "cached",
                        json_boolean(profile->bench.compiler->was_cached));
    if (json_get_text(unit, "warnings"))
        result_warn(profile->result, "from clang:\n%s", json_get_text(unit, "warnings"));
    const char *macro = NULL;
    json_t *unused = NULL;
    json_object_foreach (json_object_get(unit, "vendor_macros"), macro, unused)
        result_warn(
            profile->result,
            "the source tests %s, which only some drivers define; oclude counts and times it "
            "as undefined, unless you pass -D%s",
            macro, macro);
    return keep_blob(profile, "counted.bc", json_object_get(unit, "bitcode"), error) &&
           keep_blob(profile, "original.cl", json_object_get(unit, "original"), error) &&
           keep_text(profile, "clang.log", json_get_text(unit, "warnings"), error);
}

static bool adopt_program(Profile *profile, json_t *signature, GError **error)
{
    Bench *bench = &profile->bench;
    g_clear_pointer(&profile->trial, trial_free);
    bool fits = bench_instrument(bench, signature, error);
    const json_t *facts = bench->program ? bench->program->facts : NULL;
    json_object_set(profile->result, "hash", json_object_get(facts, "hash"));
    if (!facts ||
        !keep_text(profile, "instrumented.cl", json_get_text(facts, "source"),
                   fits ? error : NULL) ||
        !fits)
        return false;
    bench->given = given_new(profile->job, bench->program, error);
    return bench->given;
}

static bool instrument(Profile *profile, GError **error)
{
    json_t *signature = compiler_find_kernel(profile->bench.compiler, profile->job->kernel, error);
    if (!signature) {
        const json_t *kernels = json_object_get(profile->bench.compiler->unit, "kernels");
        for (size_t i = 0; i < json_array_size(kernels); i++)
            json_array_append(json_put_array(profile->result, "kernels"),
                              json_object_get(json_array_get(kernels, i), "name"));
        return false;
    }
    json_object_set(profile->result, "kernel", json_object_get(signature, "name"));
    return adopt_program(profile, signature, error);
}

/* The driver's log goes to --keep, also when the build has failed. */
static bool keep_log(const Profile *profile, const char *name, const json_t *reply, bool built,
                     GError **error)
{
    return keep_text(profile, name, json_get_text(reply, "log"), built ? error : NULL) && built;
}

static bool build_instrumented(Profile *profile, GError **error)
{
    announce(profile, "building the instrumented kernel");
    g_autoptr(json_t) reply = NULL;
    bool built =
        bench_load(&profile->bench, VARIANT_GENERAL, profile->bench.program, &reply, error);
    return keep_log(profile, "instrumented.log", reply, built, error) &&
           shaper_init(&profile->shaper, profile->job, profile->bench.program,
                       profile->bench.device, json_get_int(reply, "max_group_size"), error);
}

static void warn_about_launch(Profile *profile)
{
    const Outcome *outcome = profile->trial->outcome;
    const json_t *nonfinite = json_object_get(outcome->reply, "nonfinite");
    for (size_t i = 0; i < json_array_size(nonfinite); i++)
        result_warn(
            profile->result,
            "the output '%s' holds NaNs or infinities, which can distort the times; set other "
            "ranges with --arg NAME=random:LO:HI",
            profile->bench.program->signature->args[json_at_int(nonfinite, i)].name);
    const Geometry *geometry = &profile->trial->launch->geometry;
    uint64_t awkward = profile->job->geometry.dims && !profile->shaper.local_is_fixed
                           ? volume(profile->shaper.local)
                           : UINT64_MAX;
    if (awkward < SMALL_GROUP && volume(geometry->global) > SMALL_GROUP * awkward)
        result_warn(profile->result,
                    "only small work-groups divide -g, and they run slowly; --pad rounds -g up");
    if (profile->bench.ran_short_of_time)
        result_warn(profile->result,
                    "the search stopped early to keep to the time limit; with a larger -x it may "
                    "choose otherwise");
    if (outcome->read_unwritten_local)
        result_warn(profile->result,
                    "the kernel reads local memory that no work-item has written; its -l may "
                    "have to be another");
    if (outcome->busy_items == 0)
        result_warn(profile->result,
                    "no work-item wrote to global memory or an image, so these figures say "
                    "little about the kernel");
}

static bool search(Profile *profile, GError **error)
{
    announce(profile, "searching for a valid launch");
    g_autoptr(json_t) warnings = json_array();
    profile->trial = search_launch(&profile->bench, &profile->shaper, warnings, error);
    if (!bench_is_void(&profile->bench))
        json_array_extend(json_put_array(profile->result, "warnings"), warnings);
    return profile->trial;
}

static bool find_launch(Profile *profile, GError **error)
{
    unsigned used = json_get_int(profile->bench.program->facts, "dims");
    unsigned given = profile->job->geometry.dims;
    if (given && given < used)
        result_warn(
            profile->result,
            "the kernel uses %u dimensions and -g gives %u; try -g %s, or -n N to let oclude "
            "shape the launch",
            used, given, used == 2 ? "64x64" : "16x16x16");
    if (!search(profile, error))
        return false;
    if (bench_is_void(&profile->bench) &&
        !(adopt_program(profile, profile->bench.program->signature->json, error) &&
          build_instrumented(profile, error) && search(profile, error)))
        return false;
    if (profile->bench.lean &&
        !keep_text(profile, "lean.cl", json_get_text(profile->bench.lean->facts, "source"), error))
        return false;
    warn_about_launch(profile);
    g_autoptr(GBytes) printed =
        json_blob_value(json_object_get(profile->trial->outcome->reply, "printed"));
    if (profile->observer)
        profile->observer->printed(printed);
    return true;
}

/* Where only the times are lost, the counts still stand. */
static bool build_original(Profile *profile, GError **error)
{
    if (!profile->job->times)
        return true;
    announce(profile, "building the kernel for timing");
    g_autoptr(GError) failure = NULL;
    g_autoptr(json_t) reply = NULL;
    if (json_object_get(profile->bench.program->facts, "variables"))
        error_set(&failure, STATUS_UNSUPPORTED, NULL, 0,
                  "program-scope global variables keep their values between launches, so no launch "
                  "after the first would be the one that was checked");
    else
        bench_load(&profile->bench, VARIANT_ORIGINAL, NULL, &reply, &failure);
    if (keep_log(profile, "original.log", reply, !failure, &failure)) {
        profile->timing =
            timing_new(profile->bench.runner, &profile->bench.deadline, profile->job->flush_cache);
    } else if (profile->job->counts && status_of(failure) == STATUS_UNSUPPORTED) {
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

static void add_rates(json_t *result)
{
    const json_t *counts = json_object_get(result, "counts");
    double ns = 1e6 * json_number_value(json_find(result, "time_ms.device.median"));
    if (!counts || ns <= 0)
        return;

    json_object_set_new(result, "achieved",
                        json_pack("{sfsf}", "gb_s", (double)counts_global_bytes(counts) / ns,
                                  "gflop_s",
                                  (double)json_count_value(json_object_get(counts, "flops")) / ns));
}

static bool measure(Profile *profile, GError **error)
{
    announce(profile, "measuring");
    const Job *job = profile->job;
    profile->counts = counts_new(profile->bench.program);
    describe_launch(profile->result, job, profile->bench.program, profile->bench.given,
                    profile->trial->launch);
    if (!take_sample(profile, profile->trial, error) ||
        (job->save_folder &&
         !runner_save(profile->bench.runner, profile->trial->launch, job->save_folder, error)))
        return false;
    for (uint64_t sample = 1; sample < job->samples; sample++) {
        g_autoptr(Trial) trial = search_resample(&profile->bench, profile->trial, sample, error);
        if (!trial || !take_sample(profile, trial, error))
            return false;
    }
    if (job->counts)
        json_object_set_new(profile->result, "counts",
                            counts_to_json(profile->counts, job->samples > 0));
    if (profile->timing)
        timing_describe(profile->timing, profile->result);
    add_rates(profile->result);
    return true;
}

static void run_on_fault(Profile *profile, const Sequel *sequel, GError **error)
{
    const Trial *faulty = profile->bench.faulty;
    g_autoptr(GError) failure = NULL;
    announce(profile, sequel->stage);
    describe_launch(profile->result, profile->job, profile->bench.program, profile->bench.given,
                    faulty->launch);
    if (!sequel->run(sequel->state, &profile->bench, faulty, profile->result, &failure))
        error_append(error, "\nThere are no steps to show: %s", failure->message);
}

static json_t *run_in(Workshop *workshop, const Job *job, const Observer *observer,
                      const Sequel *sequel, Status *status)
{
    g_auto(Profile) profile = {workshop, job, observer, result_new(job)};
    describe_options(profile.result, job);
    g_autoptr(GError) error = NULL;
    bool done = choose_device(&profile, &error) && compile(&profile, &error) &&
                instrument(&profile, &error) && build_instrumented(&profile, &error) &&
                find_launch(&profile, &error) && build_original(&profile, &error) &&
                measure(&profile, &error);
    if (sequel && done) {
        announce(&profile, sequel->stage);
        sequel->run(sequel->state, &profile.bench, profile.trial, profile.result, &error);
    } else if (sequel && sequel->takes_faults && profile.bench.faulty)
        run_on_fault(&profile, sequel, &error);
    *status =
        result_finish(profile.result,
                      done && profile.trial->outcome->busy_items ? STATUS_OK : STATUS_IDLE, error);
    return profile.result;
}

json_t *profile_run(const Job *job, const Observer *observer, const Sequel *sequel, Status *status)
{
    g_autoptr(Workshop) workshop = workshop_new();
    json_t *result = run_in(workshop, job, observer, sequel, status);
    *status = workshop_excuse(result, *status, !json_object_get(result, "device"));
    return result;
}

typedef struct {
    const Job *job;
    const Sequel *sequel;
} Errand;

static json_t *run_errand(Workshop *workshop, const void *state)
{
    const Errand *errand = state;
    return run_in(workshop, errand->job, NULL, errand->sequel, &(Status){0});
}

json_t *profile_run_among_many(Workshop *workshop, const Job *job, const Sequel *sequel)
{
    return workshop_attempt(workshop, run_errand, &(Errand){job, sequel});
}
