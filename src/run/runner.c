#include "run/runner.h"

#include "base/turns.h"
#include <math.h>
#include <unistd.h>

#include "model/hidden.h"
#include "run/choose.h"
#include "run/spare_cache.h"

/* Drivers never give all of their memory back. */
#define JOBS_PER_CHILD 256

struct Runner {
    const Deadline *deadline;
    Child *child;
    size_t jobs;
    json_t *device;
    char *room;        /* the device's name for taking turns; NULL for a CPU */
    char *spare_cache; /* for the rest of a job in which PoCL has failed */
    const Program *program;
    const Program *programs[N_VARIANTS];
    json_t *builds[N_VARIANTS]; /* the requests */
    double building_s;
    bool is_open;
    bool is_declared;
    bool is_built[N_VARIANTS];
    uint64_t first_local[3];
    bool is_despecialised; /* the driver no longer tunes kernels to the local size */
};

Runner *runner_new(const Deadline *deadline)
{
    Runner *runner = g_new0(Runner, 1);
    runner->deadline = deadline;
    return runner;
}

static void replace_child(Runner *runner)
{
    g_clear_pointer(&runner->child, child_free);
    runner->is_open = runner->is_declared = runner->is_despecialised = false;
    memset(runner->is_built, 0, sizeof runner->is_built);
}

void runner_declare(Runner *runner, const Program *program)
{
    runner->program = program;
    runner->is_declared = false;
    memset(runner->is_built, 0, sizeof runner->is_built);
    runner->first_local[0] = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(runner->builds); i++)
        g_clear_pointer(&runner->builds[i], json_decref);
}

void runner_begin_job(Runner *runner, const Deadline *deadline)
{
    if (++runner->jobs % JOBS_PER_CHILD == 0 || runner->spare_cache)
        replace_child(runner);
    g_clear_pointer(&runner->spare_cache, spare_cache_free);
    runner_declare(runner, NULL);
    runner->deadline = deadline;
    runner->building_s = 0;
}

void runner_free(Runner *runner)
{
    if (!runner)
        return;
    runner_declare(runner, NULL);
    child_free(runner->child);
    spare_cache_free(runner->spare_cache);
    json_decref(runner->device);
    g_free(runner->room);
    g_free(runner);
}

static bool call(Runner *runner, const char *op, json_t *request, const char *activity,
                 json_t **reply, GError **error)
{
    g_autoptr(json_t) owned = request;
    turns_yield();
    if (!runner->child)
        runner->child = child_start("oclude-run", "the kernel or the OpenCL driver",
                                    runner->spare_cache, error);
    if (!runner->child)
        return false;
    g_autoptr(GError) failure = NULL;
    bool is_build = g_str_equal(op, "build");
    turns_begin_launch(is_build ? NULL : runner->room);
    bool done = child_call(runner->child, op, json_incref(owned), runner->deadline, activity, reply,
                           &failure);
    /* A build that the driver turns down leaves the device as it was. */
    if (!done && !(is_build && status_of(failure) == STATUS_UNSUPPORTED))
        replace_child(runner);
    turns_end_launch();
    return done || fail_with(error, &failure);
}

/* Whether to try again; the failure and its reply are then forgotten. */
static bool take_spare_cache(Runner *runner, GError **failure, json_t **reply)
{
    if (runner->spare_cache || !device_is_pocl(runner->device) || !spare_cache_may_help(*failure))
        return false;
    runner->spare_cache = spare_cache_new();
    if (!runner->spare_cache)
        return false;
    replace_child(runner);
    g_clear_error(failure);
    if (reply)
        g_clear_pointer(reply, json_decref);
    return true;
}

json_t *runner_list_devices(Runner *runner, GError **error)
{
    g_autoptr(json_t) reply = NULL;
    if (!call(runner, "devices", json_object(), "looking for devices", &reply, error))
        return NULL;
    json_t *devices = json_object_get(reply, "devices");
    if (json_array_size(devices) > 0)
        return json_incref(devices);
    error_set(
        error, STATUS_INPUT_ERROR, NULL, 0,
        "no OpenCL platform has a device; install your GPU's OpenCL driver, or PoCL to run on "
        "the CPU (apt install pocl-opencl-icd)");
    return NULL;
}

const json_t *runner_choose_device(Runner *runner, const Job *job, GError **error)
{
    if (runner->device)
        return runner->device;
    g_autoptr(json_t) devices = runner_list_devices(runner, error);
    runner->device = devices ? json_incref(device_choose(devices, job, error)) : NULL;
    if (runner->device && !device_is_cpu(runner->device))
        runner->room = g_strdup_printf("%d-%d", (int)json_get_int(runner->device, "platform_index"),
                                       (int)json_get_int(runner->device, "index"));
    return runner->device;
}

void runner_begin_timing(const Runner *runner)
{
    turns_begin_timing(runner->room);
}

static json_t *declaration(const Program *program)
{
    json_t *usage = json_array();
    for (size_t i = 0; i < program->signature->n_args; i++)
        json_array_append_new(usage,
                              json_pack("[bb]", program->args[i].read, program->args[i].written));
    return json_pack("{sOso}", "signature", program->signature->json, "usage", usage);
}

static bool open_device(Runner *runner, GError **error)
{
    if (!runner->is_open)
        runner->is_open =
            call(runner, "open", json_copy(runner->device), "opening the device", NULL, error);
    return runner->is_open;
}

json_t *runner_measure_device(Runner *runner, GError **error)
{
    g_autoptr(json_t) reply = NULL;
    g_autoptr(GError) failure = NULL;
    do {
        if (open_device(runner, &failure) && call(runner, "measure", json_copy(runner->device),
                                                  "measuring the device", &reply, &failure))
            return g_steal_pointer(&reply);
    } while (take_spare_cache(runner, &failure, &reply));
    fail_with(error, &failure);
    return NULL;
}

static double working_ms(void)
{
    return (double)turns_clock_us() / 1000;
}

static void note_building(Runner *runner, double start_ms, double running_ms)
{
    runner->building_s = fmax(runner->building_s, (working_ms() - start_ms - running_ms) / 1000);
}

double runner_building_s(const Runner *runner)
{
    return runner->building_s;
}

static bool prepare_once(Runner *runner, Variant variant, json_t **build_reply, GError **error)
{
    if (!open_device(runner, error))
        return false;
    if (!runner->is_declared &&
        !call(runner, "declare", declaration(runner->program), "starting", NULL, error))
        return false;
    runner->is_declared = true;
    double start_ms = working_ms();
    if (!runner->is_built[variant])
        runner->is_built[variant] =
            call(runner, "build", json_incref(runner->builds[variant]),
                 variant == VARIANT_ORIGINAL ? "building the kernel"
                                             : "building the instrumented kernel",
                 build_reply, error);
    note_building(runner, start_ms, 0);
    return runner->is_built[variant];
}

static bool prepare(Runner *runner, Variant variant, json_t **build_reply, GError **error)
{
    g_autoptr(GError) failure = NULL;
    while (!prepare_once(runner, variant, build_reply, &failure))
        if (!take_spare_cache(runner, &failure, build_reply))
            return fail_with(error, &failure);
    return true;
}

/* For a variant that is prepared. PoCL goes to its cache again at a kernel's first launch. */
static bool call_launch(Runner *runner, Variant variant, const char *op, json_t *request,
                        const char *activity, json_t **reply, GError **error)
{
    g_autoptr(json_t) owned = request;
    g_autoptr(GError) failure = NULL;
    if (call(runner, op, json_incref(owned), activity, reply, &failure))
        return true;
    if (!take_spare_cache(runner, &failure, reply))
        return fail_with(error, &failure);
    return prepare(runner, variant, NULL, error) &&
           call(runner, op, json_incref(owned), activity, reply, error);
}

bool runner_build(Runner *runner, Variant variant, const Program *program, json_t *source,
                  const char *options, json_t **reply, GError **error)
{
    json_decref(runner->builds[variant]);
    runner->builds[variant] =
        json_pack("{sisOss}", "variant", variant, "source", source, "options", options);
    runner->programs[variant] = program;
    runner->is_built[variant] = false;
    return prepare(runner, variant, reply, error);
}

static json_t *control_words(const Program *program, const Launch *launch, CountOptions options)
{
    size_t n_words = CONTROL_OBJECTS + OBJECT_WORDS * json_array_size(program->objects);
    g_autofree uint64_t *control = g_new0(uint64_t, n_words);
    control[CONTROL_FUEL] = options.fuel;
    control[CONTROL_PROBE_SHIFT] = options.probe_shift;
    for (size_t id = 0; id < json_array_size(program->objects); id++) {
        uint64_t *words = control + CONTROL_OBJECTS + OBJECT_WORDS * id;
        words[OBJECT_EXTENT] = words[OBJECT_CAPACITY] = program_object_extent(program, launch, id);
        int64_t arg = json_get_int(json_array_get(program->objects, id), "arg");
        ArgKind kind = arg < 0 ? ARG_VALUE : program->signature->args[arg].kind;
        if (kind == ARG_BUFFER || kind == ARG_LOCAL)
            words[OBJECT_CAPACITY] = launch_capacity_bytes(launch, arg);
    }
    return json_blob(control, n_words * sizeof *control);
}

/* PoCL takes long over each new local size. A search that tries a second one has it compile once
 * for all, and a fresh runner then serves the launches that count. */
static bool wants_any_local_size(Runner *runner, const Geometry *geometry, bool settled)
{
    if (settled && runner->is_despecialised)
        replace_child(runner);
    if (settled || runner->first_local[0] == 0)
        memcpy(runner->first_local, geometry->local, sizeof geometry->local);
    return memcmp(runner->first_local, geometry->local, sizeof geometry->local) != 0 &&
           device_is_pocl(runner->device);
}

Outcome *runner_count(Runner *runner, const Launch *launch, CountOptions options, GError **error)
{
    const Program *program = runner->programs[options.variant];
    const Geometry *geometry = &launch->geometry;
    bool any_local_size = wants_any_local_size(runner, geometry, options.settled);
    if (!prepare(runner, options.variant, NULL, error))
        return NULL;

    json_t *request = json_pack(
        "{sisososIsIsIsO*sbsbsb}", "variant", options.variant, "launch", launch_to_json(launch),
        "control", control_words(program, launch, options), "objects",
        (json_int_t)json_array_size(program->objects), "sites",
        (json_int_t)json_array_size(program->sites), "counters", (json_int_t)program->n_counters,
        "variables", json_object_get(program->facts, "variables"), "any_local_size", any_local_size,
        "keep_printed", options.keep_printed, "find_nonfinite", options.find_nonfinite);
    if (options.trace_fd)
        json_object_set_new(request, "trace",
                            json_sprintf("/proc/%d/fd/%d", getpid(), options.trace_fd));
    g_autoptr(json_t) reply = NULL;
    const Deadline *usual = runner->deadline;
    /* PoCL compiles at the first launch. */
    double patience_s =
        options.patience_s + fmin(2 * runner->building_s, deadline_left_s(usual) / 4);
    bool is_impatient = options.patience_s > 0 && patience_s < deadline_left_s(usual);
    Deadline own = deadline_in(is_impatient ? patience_s : 0);
    runner->deadline = is_impatient ? &own : usual;
    double start_ms = working_ms();
    bool ran = call_launch(runner, options.variant, "count", request,
                           "running the instrumented kernel", &reply, error);
    runner->deadline = usual;
    if (!ran) {
        if (error && status_of(*error) == STATUS_DEVICE_LIMIT)
            error_append(error, "; this was the instrumented kernel, which needs more of the "
                                "device than the original: try a smaller -l");
        return NULL;
    }
    runner->is_despecialised |= any_local_size;
    /* The device's clock goes on while the runner is stopped for another's timing. */
    json_put_real(reply, "device_ms",
                  fmin(json_get_number(reply, "device_ms"), working_ms() - start_ms));
    note_building(runner, start_ms, json_get_number(reply, "device_ms"));
    uint64_t group_size = volume(geometry->local);
    return outcome_new(
        program, probe_group_count(volume(geometry->global) / group_size, options.probe_shift),
        group_size, reply);
}

/* NVIDIA states the size of its first-level caches, so a fixed size must cover the second. */
static json_int_t flush_bytes(const json_t *device)
{
    json_int_t bytes = MAX(2 * json_get_int(device, "cache_bytes"), 128 << 20);
    return MIN(bytes, json_get_int(device, "max_buffer_bytes"));
}

static json_t *time_original(Runner *runner, const Launch *launch, bool flush_cache,
                             bool kernel_only, GError **error)
{
    g_autoptr(json_t) reply = NULL;
    bool done = prepare(runner, VARIANT_ORIGINAL, NULL, error) &&
                call_launch(runner, VARIANT_ORIGINAL, "time",
                            json_pack("{sosIsb}", "launch", launch_to_json(launch), "flush_bytes",
                                      flush_cache ? flush_bytes(runner->device) : 0, "kernel_only",
                                      kernel_only),
                            "timing the kernel", &reply, error);
    return done ? g_steal_pointer(&reply) : NULL;
}

json_t *runner_time(Runner *runner, const Launch *launch, bool flush_cache, GError **error)
{
    return time_original(runner, launch, flush_cache, false, error);
}

bool runner_time_kernel(Runner *runner, const Launch *launch, bool flush_cache, double *ms,
                        GError **error)
{
    g_autoptr(json_t) times = time_original(runner, launch, flush_cache, true, error);
    *ms = json_get_number(times, "device");
    return times;
}

bool runner_check(Runner *runner, const Launch *launch, json_t *request, GError **error)
{
    g_autoptr(json_t) owned = request;
    json_object_set_new(request, "launch", launch_to_json(launch));
    return prepare(runner, VARIANT_ORIGINAL, NULL, error) &&
           call_launch(runner, VARIANT_ORIGINAL, "check", json_incref(owned), "running the kernel",
                       NULL, error);
}

bool runner_save(Runner *runner, const Launch *launch, const char *folder, GError **error)
{
    return call(runner, "save",
                json_pack("{soso}", "launch", launch_to_json(launch), "folder", json_raw(folder)),
                "saving the arguments", NULL, error);
}
