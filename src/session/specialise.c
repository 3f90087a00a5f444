#include "session/specialise.h"

#include "model/quirks.h"
#include "run/limits.h"

#include <math.h>
#include <string.h>

/* Instructions from which a launch takes a few tenths of a millisecond. */
#define CPU_LEAST_WORK 0x1p19
#define GPU_LEAST_WORK 0x1p23
/* Where the probe was the whole launch, only a long one makes up for a second build. */
#define WHOLE_LEAST_WORK 0x1p25
/* Where only the whole command's time matters: the general kernel takes as long as a build. */
#define CPU_BUILD_WORK 0x1p30
#define GPU_BUILD_WORK 0x1p37
#define LONG_BUILD_S 2.0
#define INTERPRETER_SLOWDOWN 4
#define MOST_SPARE_LOCAL_BYTES (256 << 10)
/* A probe can fall short of a buffer's end by about this share. */
#define STRETCH 64

static double scale_of(const Trial *probe)
{
    return (double)volume(probe->launch->geometry.global) / (double)probe->outcome->items;
}

bool specialised_pays(const Session *session, const Trial *probe)
{
    double least = scale_of(probe) == 1             ? WHOLE_LEAST_WORK
                   : device_is_cpu(session->device) ? CPU_LEAST_WORK
                                                    : GPU_LEAST_WORK;
    const Build *general = session->general;
    if (session->job->spares_builds || build_full_cost_s(general, session->device) > LONG_BUILD_S)
        least = (device_is_cpu(session->device) ? CPU_BUILD_WORK : GPU_BUILD_WORK) /
                (build_is_interpreted(general) ? INTERPRETER_SLOWDOWN : 1);
    const char *setting = g_getenv("OCLUDE_LEAN_FROM");
    return probe->outcome->instructions * scale_of(probe) >=
           (setting ? g_ascii_strtod(setting, NULL) : least);
}

static bool may_stretch(const Launch *launch, size_t arg)
{
    return launch->signature->args[arg].kind == ARG_BUFFER && launch_may_resize(launch, arg);
}

/* A buffer that is short for the launch may belong to one edge of it, which the probe can miss. */
static uint64_t stretched_elements(const Launch *launch, size_t arg)
{
    uint64_t extent = launch->bindings[arg].extent[0];
    bool is_short = extent <= volume(launch->geometry.global) / STRETCH;
    return MIN(is_short ? 2 * extent : extent + extent / STRETCH, launch->bindings[arg].capacity);
}

static void describe_extents(Specialisation *known, const Program *program, const Launch *launch)
{
    for (size_t id = 0; id < program->facts->n_objects; id++) {
        int arg = program->facts->objects[id].arg;
        uint64_t extent = program_object_extent(program, launch, id);
        *list_add(known, extents) = (KnownExtent){extent, arg >= 0 && may_stretch(launch, arg)
                                                              ? stretched_elements(launch, arg) *
                                                                    launch_element_size(launch, arg)
                                                              : extent};
    }
}

static GBytes *value_bytes(const Launch *launch, size_t arg)
{
    if (launch->signature->args[arg].kind != ARG_VALUE)
        return NULL;
    uint64_t size = launch_capacity_bytes(launch, arg);
    g_autofree uint8_t *bytes = g_malloc0(size);
    return launch_contents(launch, arg, bytes, NULL) ? g_bytes_new(bytes, size) : NULL;
}

/* The limits of a buffer of plain integers, in every sample. */
static KnownArg contents_range(const Launch *launch, size_t index)
{
    const Arg *arg = &launch->signature->args[index];
    if (arg->kind != ARG_BUFFER || arg->type->kind > TYPE_UINT || !launch_owns(launch, index) ||
        launch->bindings[index].file)
        return (KnownArg){0};
    const Fill *fill = &launch->fills[arg->first_input];
    int64_t low = fill->values[0].whole;
    int64_t high = low;
    bool is_known = fill->kind == FILL_VALUES && fill->n_values == 1;
    if (fill->kind == FILL_RANDOM)
        is_known = !__builtin_sub_overflow(fill->values[1].whole, 1, &high);

    int bits = 8 * (int)arg->type->size;
    int64_t most = INT64_MAX >> (64 - bits);
    if (!is_known || low > high || low < -most || high > most)
        return (KnownArg){0};
    return (KnownArg){.bits = bits, .low = low, .high = high};
}

static void describe_exits(Specialisation *known, const Facts *facts, const Outcome *outcome)
{
    FOR_EACH (block, facts, exits) {
        BlockExits *taken = list_add(known, exits);
        FOR_EACH (way, block, ways)
            *list_add(taken, ways) = *way == NO_VALUE ? NO_VALUE : (int64_t)outcome->values[*way];
    }
}

static uint64_t spare_local_bytes(const Session *session, const Launch *launch)
{
    uint64_t spare = session->device->local_bytes - limits_local_bytes(session->program, launch);
    return device_is_cpu(session->device) ? MIN(spare / 2, MOST_SPARE_LOCAL_BYTES) : 0;
}

Specialisation specialisation_of(const Launch *launch)
{
    Specialisation known = {.geometry = launch->geometry};
    for (size_t i = 0; i < launch->n_bindings; i++)
        *list_add(&known, args) = (KnownArg){value_bytes(launch, i)};
    return known;
}

/* From compute capability 8, one PTX instruction adds across a warp. */
static bool can_sum_in_warps(const DeviceInfo *device)
{
    return device_has_quirk(device, QUIRK_TAKES_INLINE_PTX) && device->nvidia_generation >= 8;
}

static Specialisation describe_probe(const Session *session, const Trial *probe)
{
    const Launch *launch = probe->launch;
    const Outcome *outcome = probe->outcome;
    Specialisation known = {
        .geometry = launch->geometry,
        .probed_groups = outcome->values[VALUE_GROUPS],
        .probed_idle = outcome->items - outcome->busy_items,
        .reads_unwritten_local = outcome->read_unwritten_local,
        .spare_local_bytes = spare_local_bytes(session, launch),
        .sums_in_warps = can_sum_in_warps(session->device),
    };
    describe_exits(&known, session->program->facts, outcome);
    describe_extents(&known, session->program, launch);
    for (size_t i = 0; i < launch->n_bindings; i++) {
        /* Without guards, a load may come from beyond the buffer. */
        KnownArg arg = session->job->unchecked ? (KnownArg){0} : contents_range(launch, i);
        arg.value = value_bytes(launch, i);
        *list_add(&known, args) = arg;
    }
    return known;
}

/* Random indices can reach anywhere near the furthest that the probe saw, and mostly run up to the
 * number of work-items. */
static void make_room_for_scatter(const Session *session, Launch *launch, size_t arg)
{
    Binding *binding = &launch->bindings[arg];
    Binding before = *binding;
    uint64_t items = volume(launch->geometry.global);
    uint64_t step = UINT64_C(1) << g_bit_storage(binding->extent[0] / STRETCH) >> 1;
    bool is_below_items = binding->extent[0] <= items && binding->extent[0] > items / 2;
    binding->extent[0] = is_below_items ? items : (binding->extent[0] + step - 1) / step * step;
    binding->capacity = MAX(binding->capacity, binding->extent[0]);
    if (!limits_check_memory(session->program, session->device, launch, NULL))
        *binding = before;
}

/* Extents grow to what the proofs took for granted. */
static void stretch_extents(const Session *session, const Program *specialised, Launch *launch)
{
    for (size_t arg = 0; arg < launch->signature->n_args; arg++) {
        const MemoryObject *object = &specialised->facts->objects[specialised->first_objects[arg]];
        if (!may_stretch(launch, arg))
            continue;
        uint64_t size = launch_element_size(launch, arg);
        uint64_t *extent = launch->bindings[arg].extent;
        *extent = MAX(*extent, (object->proven_bytes + size - 1) / size);
        if (object->is_scattered)
            make_room_for_scatter(session, launch, arg);
    }
}

/* QUIRK_MISCOMPILES_BARRIERS. The passes avoid the shapes that are known to go wrong, and this
 * catches the others. */
static bool repeats_probe(Session *session, Build *build, const Trial *probe, double patience_s)
{
    g_autoptr(Trial) second = trial_run_once(session, build, probe->launch,
                                             (CountOptions){.fuel = MAX(probe->fuel, 1),
                                                            .probe_shift = probe->probe_shift,
                                                            .patience_s = patience_s,
                                                            .settled = true});
    return trial_is_valid(second) &&
           memcmp(probe->outcome->rows, second->outcome->rows,
                  session->program->facts->n_rows * sizeof(uint64_t)) == 0;
}

void specialised_prepare(Session *session, Trial *probe)
{
    if (deadline_left_s(&session->deadline) < 3 * runner_building_s(session->runner))
        return;
    g_autoptr(GError) error = NULL;
    g_auto(Specialisation) known = describe_probe(session, probe);
    Build *build = session_build(
        session, compiler_general_instruments(session->job) & ~INSTRUMENT_FUEL, &known, &error);
    if (!build) {
        g_debug("no specialised kernel: %s", error->message);
        return;
    }
    stretch_extents(session, build->program, probe->launch);
    double probe_s = probe->outcome->reply.device_ms / 1000;
    if (build->program->facts->can_be_probed && !repeats_probe(session, build, probe, 1 + probe_s))
        return;
    session->specialised = (Specialised){
        build,
        .patience_s =
            fmax(fmin(trial_patience_s(session->job), deadline_left_s(&session->deadline) / 3),
                 2 * probe_s * scale_of(probe)),
        .read_unwritten_local = probe->outcome->read_unwritten_local,
    };
}

Trial *specialised_run(Session *session, const Launch *launch, double *wasted_ms)
{
    /* Only the clock stops a loop that the probe did not meet, or a driver that compiles for ever.
     */
    g_autoptr(Trial) trial =
        trial_run_once(session, session->specialised.build, launch,
                       (CountOptions){.fuel = UNLIMITED_FUEL,
                                      .patience_s = session->specialised.patience_s,
                                      .find_nonfinite = true,
                                      .settled = true,
                                      .keep_printed = true});
    if (trial_is_valid(trial) && !trial->outcome->missed && !trial->outcome->is_contradictory) {
        trial->is_specialised = true;
        trial->outcome->read_unwritten_local = session->specialised.read_unwritten_local;
        return g_steal_pointer(&trial);
    }
    g_debug("the specialised kernel failed: %s", trial->error ? trial->error->message : "a check");
    *wasted_ms += trial->device_ms;
    /* After a miss the buffers may grow, and it can serve the next sample. */
    session->specialised.has_failed = trial->error;
    return NULL;
}
