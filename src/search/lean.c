#include "search/lean.h"

#include "run/choose.h"
#include "run/limits.h"
#include "search/crosscheck.h"
#include "search/quality.h"

#include <math.h>

/* Instructions from which a launch takes a few tenths of a millisecond. */
#define CPU_LEAST_WORK 0x1p19
#define GPU_LEAST_WORK 0x1p23
/* Where the probe was the whole launch, only a long one makes up for a second build. */
#define WHOLE_LEAST_WORK 0x1p25
/* Where only the whole command's time matters: the general kernel takes as long as a build. */
#define CPU_BUILD_WORK 0x1p30
#define GPU_BUILD_WORK 0x1p37
#define MOST_SPARE_LOCAL_BYTES (256 << 10)
/* A probe can fall short of a buffer's end by about this share. */
#define STRETCH 64

static double scale_of(const Trial *probe)
{
    return (double)volume(probe->launch->geometry.global) / (double)probe->outcome->items;
}

bool lean_pays(const Bench *bench, const Trial *probe)
{
    double least = scale_of(probe) == 1           ? WHOLE_LEAST_WORK
                   : device_is_cpu(bench->device) ? CPU_LEAST_WORK
                                                  : GPU_LEAST_WORK;
    if (bench->job->spares_builds)
        least = device_is_cpu(bench->device) ? CPU_BUILD_WORK : GPU_BUILD_WORK;
    const char *setting = g_getenv("OCLUDE_LEAN_FROM");
    return quality_instructions(bench->program, probe->outcome) * scale_of(probe) >=
           (setting ? g_ascii_strtod(setting, NULL) : least);
}

static bool may_stretch(const Bench *bench, size_t arg)
{
    const Arg *declared = &bench->program->signature->args[arg];
    return declared->kind == ARG_BUFFER && !bench->given->sizes[arg];
}

/* A buffer that is short for the launch may belong to one edge of it, which the probe can miss. */
static uint64_t stretched_elements(const Launch *launch, size_t arg)
{
    uint64_t extent = launch->bindings[arg].extent[0];
    bool is_short = extent <= volume(launch->geometry.global) / STRETCH;
    return MIN(is_short ? 2 * extent : extent + extent / STRETCH, launch->bindings[arg].capacity);
}

static void describe_extents(json_t *json, const Bench *bench, const Launch *launch)
{
    for (size_t id = 0; id < json_array_size(bench->program->objects); id++) {
        int64_t arg = json_get_int(json_array_get(bench->program->objects, id), "arg");
        uint64_t extent = program_object_extent(bench->program, launch, id);
        json_array_append_new(json_put_array(json, "extents"), json_count(extent));
        if (arg >= 0 && may_stretch(bench, arg))
            extent = stretched_elements(launch, arg) * launch_element_size(launch, arg);
        json_array_append_new(json_put_array(json, "stretched"), json_count(extent));
    }
}

static json_t *value_bytes(const Launch *launch, size_t arg)
{
    if (launch->signature->args[arg].kind != ARG_VALUE)
        return json_null();
    uint64_t size = launch_capacity_bytes(launch, arg);
    g_autofree uint8_t *bytes = g_malloc0(size);
    return launch_contents(launch, arg, bytes, NULL) ? json_blob(bytes, size) : json_null();
}

/* The limits of a buffer of plain integers, in every sample. */
static json_t *contents_range(const Launch *launch, size_t index)
{
    const Arg *arg = &launch->signature->args[index];
    if (arg->kind != ARG_BUFFER || arg->type->kind > TYPE_UINT || launch->bindings[index].file)
        return json_null();
    const Fill *fill = &launch->fills[arg->first_input];
    int64_t low = fill->values[0].whole;
    int64_t high = low;
    bool is_known = fill->kind == FILL_VALUES && fill->n_values == 1;
    if (fill->kind == FILL_RANDOM)
        is_known = !__builtin_sub_overflow(fill->values[1].whole, 1, &high);

    int bits = 8 * (int)arg->type->size;
    int64_t most = INT64_MAX >> (64 - bits);
    if (!is_known || low > high || low < -most || high > most)
        return json_null();
    return json_pack("{sisIsI}", "bits", bits, "low", (json_int_t)low, "high", (json_int_t)high);
}

static json_t *probed_edges(const Program *program, const Outcome *outcome)
{
    json_t *blocks = json_deep_copy(json_object_get(program->facts, "edges"));
    for (size_t block = 0; block < json_array_size(blocks); block++) {
        size_t i = 0;
        json_t *way = NULL;
        json_array_foreach (json_array_get(blocks, block), i, way)
            if (json_integer_value(way) >= 0)
                json_integer_set(way, (json_int_t)outcome->values[json_integer_value(way)]);
    }
    return blocks;
}

static uint64_t spare_local_bytes(const Bench *bench, const Launch *launch)
{
    uint64_t spare =
        json_get_int(bench->device, "local_bytes") - limits_local_bytes(bench->program, launch);
    return device_is_cpu(bench->device) ? MIN(spare / 2, MOST_SPARE_LOCAL_BYTES) : 0;
}

static json_t *describe_probe(const Bench *bench, const Trial *probe)
{
    const Launch *launch = probe->launch;
    const Outcome *outcome = probe->outcome;
    json_t *json = json_pack(
        "{sososos[]s[]sIsIsIsbsbsb}", "global", json_ints(launch->geometry.global, 3), "local",
        json_ints(launch->geometry.local, 3), "edges", probed_edges(bench->program, outcome),
        "values", "contents", "probed_groups", (json_int_t)outcome->values[VALUE_GROUPS],
        "probed_idle", (json_int_t)(outcome->items - outcome->busy_items), "spare_local_bytes",
        (json_int_t)spare_local_bytes(bench, launch), "reads_unwritten_local",
        outcome->read_unwritten_local, "warp_sums", device_sums_in_warps(bench->device),
        "may_be_probed", device_is_pocl(bench->device));
    describe_extents(json, bench, launch);
    for (size_t i = 0; i < launch->signature->n_args; i++) {
        json_array_append_new(json_object_get(json, "values"), value_bytes(launch, i));
        /* Without guards, a load may come from beyond the buffer. */
        if (!bench->job->unchecked)
            json_array_append_new(json_object_get(json, "contents"), contents_range(launch, i));
    }
    return json;
}

/* Random indices can reach anywhere near the furthest that the probe saw, and mostly run up to the
 * number of work-items. */
static void make_room_for_scatter(const Bench *bench, Launch *launch, size_t arg)
{
    Binding *binding = &launch->bindings[arg];
    Binding before = *binding;
    uint64_t items = volume(launch->geometry.global);
    uint64_t step = UINT64_C(1) << g_bit_storage(binding->extent[0] / STRETCH) >> 1;
    bool is_below_items = binding->extent[0] <= items && binding->extent[0] > items / 2;
    binding->extent[0] = is_below_items ? items : (binding->extent[0] + step - 1) / step * step;
    binding->capacity = MAX(binding->capacity, binding->extent[0]);
    if (!limits_check_memory(bench->program, bench->device, launch, NULL))
        *binding = before;
}

/* Extents grow to what the proofs took for granted. */
static void stretch_extents(const Bench *bench, const Program *lean, Launch *launch)
{
    for (size_t arg = 0; arg < launch->signature->n_args; arg++) {
        const json_t *object = json_array_get(lean->objects, lean->args[arg].object);
        if (!may_stretch(bench, arg))
            continue;
        uint64_t size = launch_element_size(launch, arg);
        uint64_t *extent = launch->bindings[arg].extent;
        *extent = MAX(*extent, (json_get_int(object, "needs") + size - 1) / size);
        if (json_get_bool(object, "scattered"))
            make_room_for_scatter(bench, launch, arg);
    }
}

void lean_prepare(Bench *bench, Trial *probe)
{
    if (deadline_left_s(&bench->deadline) < 3 * runner_building_s(bench->runner))
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(Program) lean =
        bench_build(bench, VARIANT_LEAN, describe_probe(bench, probe), &error);
    if (!lean) {
        g_debug("no lean kernel: %s", error->message);
        return;
    }
    stretch_extents(bench, lean, probe->launch);
    double probe_s = json_get_number(probe->outcome->reply, "device_ms") / 1000;
    if (json_get_bool(lean->facts, "sits_out") &&
        !crosscheck_agrees(bench, VARIANT_LEAN, probe, 1 + probe_s, NULL))
        return;
    bench->lean = g_steal_pointer(&lean);
    bench->lean_has_failed = false;
    bench->lean_patience_s =
        fmax(fmin(trial_patience_s(bench->job), deadline_left_s(&bench->deadline) / 3),
             2 * probe_s * scale_of(probe));
    bench->read_unwritten_local = probe->outcome->read_unwritten_local;
}

Trial *lean_run(Bench *bench, const Launch *launch, double *wasted_ms)
{
    /* Only the clock stops a loop that the probe did not meet, or a driver that compiles for ever.
     */
    g_autoptr(Trial) trial = trial_run_once(bench, launch,
                                            (CountOptions){.variant = VARIANT_LEAN,
                                                           .fuel = UNLIMITED_FUEL,
                                                           .patience_s = bench->lean_patience_s,
                                                           .find_nonfinite = true,
                                                           .settled = true,
                                                           .keep_printed = true});
    if (trial_is_valid(trial) && !trial->outcome->missed && !trial->outcome->is_contradictory) {
        trial->is_lean = true;
        trial->outcome->read_unwritten_local = bench->read_unwritten_local;
        return g_steal_pointer(&trial);
    }
    g_debug("the lean kernel failed: %s", trial->error ? trial->error->message : "a check");
    *wasted_ms += trial->device_ms;
    /* After a miss the buffers may grow, and it can serve the next sample. */
    bench->lean_has_failed = trial->error;
    return NULL;
}
