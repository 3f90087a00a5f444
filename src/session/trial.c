#include "session/trial.h"

#include "run/limits.h"

#include <math.h>

#define PROBED_ITEMS 4096
#define MAX_GROWTH_ROUNDS 12
#define START_ELEMENTS 16384
#define SMALL_BYTES (1 << 20)
#define FUEL_GROWTH 8
#define MOST_FUEL_WHEN_FAULTY (1 << 17)
/* Such a kernel is interpreted on every device, and a search must go alike on all. */
#define INTERPRETED_WEIGHT 8000
#define DEFAULT_PATIENCE_S 5.0
/* The cost of a launch that does nothing, in instructions. */
#define LAUNCH_WORK 5e5

double trial_patience_s(const Job *job)
{
    return !job->time_limit_given ? DEFAULT_PATIENCE_S
           : job->time_limit > 0  ? job->time_limit
                                  : INFINITY;
}

static void start_image(const Session *session, const ImageShape *shape, const Geometry *geometry,
                        Binding *binding)
{
    unsigned planar_axes = shape->axes - shape->layered;
    uint64_t edge = (uint64_t)ceil(pow((double)volume(geometry->global), 1.0 / planar_axes) - 1e-9);
    for (unsigned axis = 0; axis < shape->axes; axis++) {
        uint64_t size = axis >= planar_axes     ? 4
                        : geometry->dims == 1   ? edge
                        : axis < geometry->dims ? geometry->global[axis]
                                                : 4;
        binding->extent[axis] = MIN(size, limits_image_edge(session->device, shape, axis));
    }
}

static bool may_grow(const Launch *launch, size_t arg)
{
    return launch_may_resize(launch, arg) ||
           (launch->signature->args[arg].image && !launch->bindings[arg].is_sized);
}

void trial_start_sizes(const Session *session, Launch *launch)
{
    Geometry whole = geometry_from_origin(&launch->geometry);
    const Geometry *geometry = &whole;
    size_t n_args = launch->signature->n_args;
    for (size_t i = 0; i < n_args; i++) {
        const Arg *arg = &launch->signature->args[i];
        Binding *binding = &launch->bindings[i];
        if (!may_grow(launch, i))
            continue;
        if (arg->image) {
            start_image(session, arg->image, geometry, binding);
            continue;
        }
        /* Scarce memory starts with a small share, so that whichever needs it can grow. */
        uint64_t room = arg->space == SPACE_GLOBAL ? SMALL_BYTES : 8192 / n_args;
        uint64_t wanted = arg->kind == ARG_LOCAL
                              ? volume(geometry->local)
                              : MIN(4 * volume(geometry->global), START_ELEMENTS);
        binding->extent[0] = binding->capacity = MAX(
            MIN(wanted, room / launch_element_size(launch, i)), launch_least_elements(launch, i));
    }
}

static unsigned probe_shift(const Geometry *geometry)
{
    uint64_t groups = volume(geometry->global) / volume(geometry->local);
    uint64_t wanted = MAX(PROBED_ITEMS / volume(geometry->local), 4);
    unsigned shift = 0;
    while (groups >> shift > wanted)
        shift++;
    return shift;
}

static bool fits(const Session *session, const Launch *launch, uint64_t memory, GError **error)
{
    return limits_check_memory(session->program, session->device, launch, error) &&
           (limits_global_bytes(launch) <= memory ||
            fail(error, STATUS_DEVICE_LIMIT,
                 "the buffers would grow past what the search allows; give their --size"));
}

/* Spare room saves a round when other work-groups, or the next data, reach a little further. */
static uint64_t with_room(const Launch *launch, size_t arg, uint64_t needed, int round)
{
    if (launch->signature->args[arg].space != SPACE_GLOBAL)
        return needed;
    bool small = needed * launch_element_size(launch, arg) <= SMALL_BYTES;
    return small || round >= 3 ? 2 * needed : needed + needed / 64;
}

/* The bytes of a buffer that the kernel needed through any argument, if more than their extents. */
static uint64_t buffer_reach(const Trial *trial, size_t buffer)
{
    const Launch *launch = trial->launch;
    uint64_t furthest = 0;
    for (size_t i = 0; i < launch->n_bindings; i++) {
        uint64_t reach = trial->outcome->reach[trial->build->program->first_objects[i]];
        uint64_t size = launch_element_size(launch, i);
        if (launch->bindings[i].buffer == buffer && reach > 0)
            furthest = MAX(furthest, launch->bindings[i].offset + (reach + size - 1) / size * size);
    }
    return furthest;
}

static bool grow_argument(const Session *session, Trial *trial, size_t index, uint64_t memory,
                          int round)
{
    Launch *launch = trial->launch;
    const Arg *arg = &launch->signature->args[index];
    const uint64_t *reach = trial->outcome->reach + trial->build->program->first_objects[index];
    Binding *binding = &launch->bindings[index];
    Binding before = *binding;
    if (arg->image) {
        for (unsigned axis = 0; axis < arg->image->axes; axis++)
            binding->extent[axis] = MAX(binding->extent[axis], reach[axis]);
        if (volume(binding->extent) == volume(before.extent))
            return false;
    } else {
        size_t size = launch_element_size(launch, index);
        uint64_t needed = (buffer_reach(trial, index) + size - 1) / size;
        binding->extent[0] = MAX(binding->extent[0], needed);
        if (needed <= binding->capacity)
            return false;
        binding->capacity = with_room(launch, index, needed, round);
        if (!fits(session, launch, memory, NULL))
            binding->capacity = needed;
    }
    if (fits(session, launch, memory, trial->oversize ? NULL : &trial->oversize))
        return true;
    *binding = before;
    return false;
}

bool trial_grow(const Session *session, Trial *trial, uint64_t memory, int round)
{
    bool grew = false;
    g_clear_error(&trial->oversize);
    for (size_t i = 0; i < trial->launch->n_bindings; i++)
        if (may_grow(trial->launch, i))
            grew |= grow_argument(session, trial, i, memory, round);
    return grew;
}

/* Only as much more as the patience that is left can burn. */
static bool refuel(const Session *session, Trial *trial, uint64_t most_fuel)
{
    /* Only barriers carry a work-item that ran dry on to faults that more fuel would mend. */
    bool is_faulty_anyway =
        !trial->build->program->facts->has_barriers && !trial_lacks_only_resources(trial);
    if (trial->fuel >= most_fuel || (is_faulty_anyway && trial->fuel >= MOST_FUEL_WHEN_FAULTY))
        return false;
    /* Stop well before the time limit, while the loop can still be named. */
    double left_ms = fmin(1000 * trial_patience_s(session->job) - trial->device_ms,
                          1000 * deadline_left_s(&session->deadline) / 2);
    double growth = fmin(FUEL_GROWTH, left_ms / fmax(trial->outcome->reply.device_ms, 1e-3));
    if (growth < 1.5)
        return false;
    trial->fuel = (uint64_t)fmin((double)trial->fuel * growth, (double)most_fuel);
    return true;
}

/* In plain instructions. Recording faults, stepping a state machine and emulating are all slow. */
static double kernel_work(const Trial *trial)
{
    const Facts *facts = trial->build->program->facts;
    const Outcome *outcome = trial->outcome;
    double emulation = (facts->meeting_bytes ? 4 : 1) * (facts->emulates_half ? 4 : 1) *
                       (facts->weight >= INTERPRETED_WEIGHT ? 4 : 1);
    /* The counts are lost then. With barriers, anything from one work-item to a group ran dry. */
    if (outcome->out_of_fuel)
        return (facts->has_barriers ? 1024 : 128) * (double)trial->fuel * emulation;
    return outcome->instructions * emulation * (outcome->faults->len ? 3 : 1) *
           (facts->is_state_machine ? 4 : 1);
}

static CountOptions options_for(const Trial *trial, Allowances allowances)
{
    const Launch *launch = trial->launch;
    uint64_t bytes = limits_global_bytes(launch);
    return (CountOptions){
        .fuel = trial->fuel,
        .probe_shift = allowances.whole ? 0 : probe_shift(&launch->geometry),
        .find_nonfinite = allowances.final || (!allowances.warm_up && bytes <= 16UL * SMALL_BYTES),
        .settled = allowances.final || allowances.warm_up,
        .keep_printed = allowances.final,
    };
}

static bool run_once(Session *session, Trial *trial, CountOptions options)
{
    const Launch *launch = trial->launch;
    uint64_t bytes = limits_global_bytes(launch);
    trial->probe_shift = options.probe_shift;
    g_clear_pointer(&trial->outcome, outcome_unref);
    trial->outcome = runner_count(session->runner, trial->build, launch, options, &trial->error);
    if (!trial->outcome) {
        trial->work += 1000 * LAUNCH_WORK;
        return false;
    }
    trial->device_ms += trial->outcome->reply.device_ms;
    g_debug("launch of %s: %u faults%s, %.3f ms, %" G_GUINT64_FORMAT
            " bytes, local size %" G_GUINT64_FORMAT,
            launch->signature->name, trial->outcome->faults->len,
            trial->outcome->out_of_fuel ? " (out of fuel)" : "", trial->outcome->reply.device_ms,
            bytes, volume(launch->geometry.local));
    trial->work += LAUNCH_WORK + 2 * (double)bytes + (double)volume(launch->geometry.global) +
                   kernel_work(trial);
    return true;
}

Trial *trial_run(Session *session, Launch *launch, Allowances allowances)
{
    Trial *trial = g_new0(Trial, 1);
    trial->build = session->general;
    trial->launch = launch;
    trial->fuel = allowances.fuel;
    if (!limits_check_memory(session->program, session->device, launch, &trial->error))
        return trial;
    uint64_t memory = MAX(allowances.memory, limits_global_bytes(launch));
    for (int round = 0; run_once(session, trial, options_for(trial, allowances));) {
        bool has_time =
            allowances.final || trial->device_ms / 1000 < deadline_left_s(&session->deadline) / 4;
        if (round < MAX_GROWTH_ROUNDS && has_time && trial_grow(session, trial, memory, round))
            round++;
        else if (!trial->outcome->out_of_fuel || !refuel(session, trial, allowances.most_fuel))
            break;
    }
    return trial;
}

Trial *trial_run_once(Session *session, Build *build, const Launch *launch, CountOptions options)
{
    Trial *trial = g_new0(Trial, 1);
    trial->build = build;
    trial->launch = launch_copy(launch);
    trial->fuel = options.fuel;
    run_once(session, trial, options);
    return trial;
}

bool trial_lacks_only_resources(const Trial *trial)
{
    if (trial->error)
        return false;
    for (size_t i = 0; i < trial->outcome->faults->len; i++) {
        const Fault *fault = outcome_fault(trial->outcome, i);
        /* A work-item that runs dry leaves the others alone at the next barrier. */
        bool from_fuel = trial->outcome->out_of_fuel &&
                         (fault->kind == SITE_LOOP || site_is_meeting(fault->kind));
        bool from_memory = trial->oversize && fault->offset > 0 && fault->kind <= SITE_WRITE;
        if (!from_fuel && !from_memory)
            return false;
    }
    return true;
}

void trial_free(Trial *trial)
{
    if (!trial)
        return;
    launch_free(trial->launch);
    outcome_unref(trial->outcome);
    g_clear_error(&trial->error);
    g_clear_error(&trial->oversize);
    g_free(trial);
}
