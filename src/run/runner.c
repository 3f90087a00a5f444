#include "run/runner.h"

#include "base/turns.h"
#include "model/quirks.h"
#include "model/shadow.h"
#include "run/driver_cache.h"

#include <math.h>
#include <unistd.h>

/* Drivers never give all of their memory back. */
#define JOBS_PER_CHILD 256

struct Runner {
    const Deadline *deadline;
    Child *child;
    size_t jobs;
    DeviceList *devices;
    const DeviceInfo *device;
    char *lock_name;     /* under which launches take turns on the device; NULL for a CPU */
    char *spare_cache;   /* for the rest of a job in which the driver has failed */
    const char *overran; /* the activity that last ran out of time in this job; or NULL */
    size_t last_handle;
    uint64_t generation; /* goes up whenever the child loses its kernels */
    double building_s;
    bool is_open;
    bool holds_stale_kernels;
    bool has_outputs;
    uint64_t first_local[3];
    bool takes_any_local_size; /* the driver no longer tunes kernels to the local size */
    Child *parked;             /* an open one of which that is the other way round; or NULL */
};

Runner *runner_new(const Deadline *deadline)
{
    Runner *runner = g_new0(Runner, 1);
    runner->deadline = deadline;
    runner->generation = 1;
    return runner;
}

static void replace_child(Runner *runner)
{
    g_clear_pointer(&runner->child, child_free);
    /* The next one will be of the usual kind, and so must not have a parked twin. */
    if (runner->takes_any_local_size)
        g_clear_pointer(&runner->parked, child_free);
    runner->is_open = runner->holds_stale_kernels = runner->has_outputs = false;
    runner->takes_any_local_size = false;
    runner->generation++;
}

static void exchange_children(Runner *runner)
{
    Child *parked = runner->parked;
    runner->parked = runner->child;
    runner->child = parked;
    runner->takes_any_local_size = parked && !runner->takes_any_local_size;
    runner->is_open = runner->holds_stale_kernels = parked;
    runner->has_outputs = false;
    runner->generation++;
}

static void replace_children(Runner *runner)
{
    g_clear_pointer(&runner->parked, child_free);
    replace_child(runner);
}

void runner_forget_builds(Runner *runner)
{
    runner->holds_stale_kernels = runner->is_open;
    runner->has_outputs = false;
    runner->first_local[0] = 0;
    runner->generation++;
}

void runner_begin_job(Runner *runner, const Deadline *deadline)
{
    if (++runner->jobs % JOBS_PER_CHILD == 0 || runner->spare_cache)
        replace_children(runner);
    g_clear_pointer(&runner->spare_cache, spare_cache_free);
    runner_forget_builds(runner);
    runner->deadline = deadline;
    runner->building_s = 0;
    runner->overran = NULL;
}

void runner_free(Runner *runner)
{
    if (!runner)
        return;
    child_free(runner->child);
    child_free(runner->parked);
    spare_cache_free(runner->spare_cache);
    device_list_free(runner->devices);
    g_free(runner->lock_name);
    g_free(runner);
}

static bool call(Runner *runner, const Operation *operation, const void *request, void *reply,
                 const char *activity, GError **error)
{
    turns_yield();
    if (!runner->child) {
        g_auto(GStrv) environment = driver_cache_environment(runner->spare_cache);
        runner->child =
            child_start("oclude-run", "the kernel or the OpenCL driver", environment, error);
    }
    if (!runner->child)
        return false;
    g_autoptr(GError) failure = NULL;
    bool is_build = operation == &build_operation;
    if (reply)
        codec_clear(operation->reply, reply);
    turns_begin_launch(is_build ? NULL : runner->lock_name);
    bool done =
        child_call(runner->child, operation, request, reply, runner->deadline, activity, &failure);
    if (!done && status_of(failure) == STATUS_TIMEOUT)
        runner->overran = activity;
    /* A build that the driver turns down leaves the device as it was. */
    if (!done && !(is_build && status_of(failure) == STATUS_UNSUPPORTED))
        replace_child(runner);
    turns_end_launch();
    return done || fail_with(error, &failure);
}

/* Whether to try again; the failure is then forgotten. */
static bool take_spare_cache(Runner *runner, GError **failure)
{
    if (runner->spare_cache || !device_has_quirk(runner->device, QUIRK_TRUSTS_ITS_CACHE) ||
        !spare_cache_may_help(*failure))
        return false;
    runner->spare_cache = spare_cache_new();
    if (!runner->spare_cache)
        return false;
    replace_children(runner);
    g_clear_error(failure);
    return true;
}

const DeviceList *runner_list_devices(Runner *runner, GError **error)
{
    if (runner->devices)
        return runner->devices;
    DocumentReply reply = {0};
    bool answered = call(runner, &devices_operation, NULL, &reply, "looking for devices", error);
    g_autoptr(json_t) descriptions = reply.json;
    if (json_array_size(descriptions) > 0)
        runner->devices = device_list_new(descriptions);
    else if (answered)
        error_set(
            error, STATUS_INPUT_ERROR, NULL, 0,
            "no OpenCL platform has a device; install your GPU's OpenCL driver, or PoCL to run on "
            "the CPU (apt install pocl-opencl-icd)");
    return runner->devices;
}

const DeviceInfo *runner_choose_device(Runner *runner, const Job *job, GError **error)
{
    if (runner->device)
        return runner->device;
    const DeviceList *devices = runner_list_devices(runner, error);
    const DeviceInfo *device = runner->device = devices ? device_choose(devices, job, error) : NULL;
    if (device && !device_is_cpu(device))
        runner->lock_name = g_strdup_printf("%u-%u", device->platform_index, device->index);
    return device;
}

void runner_begin_timing(const Runner *runner)
{
    turns_begin_timing(runner->lock_name);
}

/* The time that is lacking for a new start went into what made that necessary. */
static bool open_device(Runner *runner, GError **error)
{
    const char *activity = runner->overran ? runner->overran : "opening the device";
    if (!runner->is_open)
        runner->is_open = call(runner, &open_operation, runner->device, NULL, activity, error);
    return runner->is_open;
}

json_t *runner_measure_device(Runner *runner, GError **error)
{
    DocumentReply reply = {0};
    g_autoptr(GError) failure = NULL;
    bool done = false;
    do {
        done = open_device(runner, &failure) && call(runner, &measure_operation, runner->device,
                                                     &reply, "measuring the device", &failure);
    } while (!done && take_spare_cache(runner, &failure));
    g_autoptr(json_t) measured = reply.json;
    if (!done) {
        fail_with(error, &failure);
        return NULL;
    }
    const DeviceList *list = runner->devices;
    json_t *profile = json_pack("{sO}", "device",
                                json_array_get(list->descriptions, runner->device - list->devices));
    json_object_update(profile, measured);
    return profile;
}

static double working_ms(void)
{
    return (double)turns_clock_us() / 1000;
}

static double note_building(Runner *runner, double start_ms, double running_ms)
{
    double seconds = (working_ms() - start_ms - running_ms) / 1000;
    runner->building_s = fmax(runner->building_s, seconds);
    return seconds;
}

static void note_launch(const Runner *runner, Build *build, double seconds)
{
    if (!build->was_launched && device_has_quirk(runner->device, QUIRK_COMPILES_PER_LOCAL_SIZE))
        build->building_s += seconds;
    build->was_launched = true;
}

double runner_building_s(const Runner *runner)
{
    return runner->building_s;
}

static bool build_once(Runner *runner, Build *build, GError **error)
{
    if (!open_device(runner, error) ||
        (runner->holds_stale_kernels &&
         !call(runner, &forget_operation, NULL, NULL, "starting", error)))
        return false;
    runner->holds_stale_kernels = false;
    build->request.kernel = ++runner->last_handle;
    double start_ms = working_ms();
    bool built =
        call(runner, &build_operation, &build->request, &build->reply,
             build->program ? "building the instrumented kernel" : "building the kernel", error);
    build->generation = built ? runner->generation : 0;
    build->building_s = note_building(runner, start_ms, 0);
    return built;
}

bool runner_build(Runner *runner, Build *build, GError **error)
{
    g_autoptr(GError) failure = NULL;
    while (build->generation != runner->generation && !build_once(runner, build, &failure))
        if (!take_spare_cache(runner, &failure))
            return fail_with(error, &failure);
    return true;
}

/* `kernel` is the request's member for the handle. A driver may go to its cache again at a kernel's
 * first launch. */
static bool call_launch(Runner *runner, Build *build, const Operation *operation,
                        const void *request, size_t *kernel, void *reply, const char *activity,
                        GError **error)
{
    g_autoptr(GError) failure = NULL;
    do {
        if (!runner_build(runner, build, error))
            return false;
        *kernel = build->request.kernel;
        runner->has_outputs = call(runner, operation, request, reply, activity, &failure);
    } while (!runner->has_outputs && take_spare_cache(runner, &failure));
    return runner->has_outputs || fail_with(error, &failure);
}

static GBytes *control_words(const Program *program, const Launch *launch, CountOptions options)
{
    size_t n_own = control_length(program->facts->n_objects, false);
    size_t n_words = control_length(program->facts->n_objects, options.shadow.control);
    uint64_t *control = g_new0(uint64_t, n_words);
    for (size_t i = n_own; i < n_words; i++)
        control[i] = options.shadow.control[i - n_own];
    control[CONTROL_FUEL] = options.fuel;
    control[CONTROL_PROBE_SHIFT] = options.probe_shift;
    for (size_t id = 0; id < program->facts->n_objects; id++) {
        uint64_t *words = control + CONTROL_OBJECTS + OBJECT_WORDS * id;
        words[OBJECT_EXTENT] = words[OBJECT_CAPACITY] = program_object_extent(program, launch, id);
        int arg = program->facts->objects[id].arg;
        ArgKind kind = arg < 0 ? ARG_VALUE : program->signature->args[arg].kind;
        if (kind == ARG_BUFFER || kind == ARG_LOCAL)
            words[OBJECT_CAPACITY] = launch_capacity_bytes(launch, arg);
    }
    return g_bytes_new_take(control, n_words * sizeof *control);
}

/* A search that tries a second local size has the driver compile once for all. That cannot be taken
 * back, so another child then serves the launches that count. The first waits for the next search.
 */
static bool wants_any_local_size(Runner *runner, const Geometry *geometry, bool settled)
{
    if (settled || runner->first_local[0] == 0)
        memcpy(runner->first_local, geometry->local, sizeof geometry->local);
    bool wants = memcmp(runner->first_local, geometry->local, sizeof geometry->local) != 0 &&
                 device_has_quirk(runner->device, QUIRK_COMPILES_PER_LOCAL_SIZE);
    if (runner->takes_any_local_size ? settled : wants && runner->parked && runner->is_open)
        exchange_children(runner);
    return wants;
}

Outcome *runner_count(Runner *runner, Build *build, const Launch *launch, CountOptions options,
                      GError **error)
{
    const Facts *facts = build->program->facts;
    const Geometry *geometry = &launch->geometry;
    uint64_t group_size = volume(geometry->local);
    uint64_t groups = probe_group_count(volume(geometry->global) / group_size, options.probe_shift);
    build_expect_items(build, runner->device, groups * group_size);
    bool any_local_size = wants_any_local_size(runner, geometry, options.settled);
    if (!runner_build(runner, build, error))
        return NULL;

    g_autoptr(GBytes) control = control_words(build->program, launch, options);
    g_autofree char *trace_path =
        options.trace_fd ? g_strdup_printf("/proc/%d/fd/%d", getpid(), options.trace_fd) : NULL;
    CountRequest request = {
        .launch = (Launch *)launch,
        .control = control,
        .n_objects = facts->n_objects,
        .n_sites = facts->n_sites,
        .n_counters = facts->n_counters,
        .variables = facts->variables,
        .trace_path = trace_path,
        .shadow_bytes = options.shadow.bytes,
        .findings_bytes = options.shadow.findings_bytes,
        .disabled_variable = any_local_size ? quirks_local_size_variable(runner->device) : NULL,
        .keep_printed = options.keep_printed,
        .find_nonfinite = options.find_nonfinite,
    };
    g_auto(CountReply) reply = {0};
    const Deadline *usual = runner->deadline;
    /* A driver may compile at the first launch. */
    double patience_s =
        options.patience_s + fmin(2 * runner->building_s, deadline_left_s(usual) / 4);
    bool is_impatient = options.patience_s > 0 && patience_s < deadline_left_s(usual);
    Deadline own = deadline_in(is_impatient ? patience_s : 0);
    runner->deadline = is_impatient ? &own : usual;
    double start_ms = working_ms();
    bool ran = call_launch(runner, build, &count_operation, &request, &request.kernel, &reply,
                           "running the instrumented kernel", error);
    runner->deadline = usual;
    if (!ran) {
        if (error && status_of(*error) == STATUS_DEVICE_LIMIT)
            error_append(error, "; this was the instrumented kernel, which needs more of the "
                                "device than the original: try a smaller -l");
        return NULL;
    }
    if (any_local_size && !runner->takes_any_local_size)
        g_clear_pointer(&runner->parked, child_free);
    runner->takes_any_local_size |= any_local_size;
    /* The device's clock goes on while the runner is stopped for another's timing. */
    reply.device_ms = fmin(reply.device_ms, working_ms() - start_ms);
    note_launch(runner, build, note_building(runner, start_ms, reply.device_ms));
    build_note_launch(build, groups * group_size, reply.device_ms / 1000);
    return outcome_new(build->program, groups, group_size, &reply);
}

/* A driver may state the size of a first-level cache, so a fixed size must cover the last level. */
static uint64_t flush_bytes(const DeviceInfo *device)
{
    return MIN(MAX(2 * device->cache_bytes, 128 << 20), device->max_buffer_bytes);
}

bool runner_time(Runner *runner, Build *build, const Launch *launch, TimeOptions options,
                 Times *times, GError **error)
{
    TimeRequest request = {.launch = (Launch *)launch,
                           .flush_bytes = options.flush_cache ? flush_bytes(runner->device) : 0,
                           .kernel_only = options.kernel_only};
    double start_ms = working_ms();
    bool timed = call_launch(runner, build, &time_operation, &request, &request.kernel, times,
                             "timing the kernel", error);
    if (timed)
        note_launch(runner, build,
                    (working_ms() - start_ms - times->device_ms - times->transfer_ms) / 1000);
    runner->has_outputs &= !build->request.is_native;
    return timed;
}

bool runner_check(Runner *runner, Build *build, const Launch *launch, const OutputCheck *check,
                  GError **error)
{
    CheckRequest request = {.launch = (Launch *)launch, .check = *check};
    return call_launch(runner, build, &check_operation, &request, &request.kernel, NULL,
                       "running the kernel", error);
}

bool runner_has_outputs(const Runner *runner)
{
    return runner->has_outputs;
}

bool runner_save(Runner *runner, const Launch *launch, const char *folder, GError **error)
{
    return call(runner, &save_operation, &(SaveRequest){(Launch *)launch, folder}, NULL,
                "saving the arguments", error);
}

bool runner_compare(Runner *runner, const Launch *launch, const OutputCheck *check,
                    const char *other, Agreement *agreement, GError **error)
{
    return call(runner, &compare_operation, &(CompareRequest){(Launch *)launch, *check, other},
                agreement, "comparing the outputs", error);
}
