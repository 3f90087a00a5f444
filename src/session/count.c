#include "session/count.h"

#include "session/faults.h"
#include "session/specialise.h"

#define LONG_PROBE_INSTRUCTIONS 1e9

/* Random indices rarely reach the very last element; "one per work-item" is what is meant. */
static void settle_extents(const Session *session, Launch *launch)
{
    uint64_t items = volume(launch->geometry.global);
    for (size_t i = 0; i < launch->signature->n_args; i++) {
        Binding *binding = &launch->bindings[i];
        if (!launch_may_resize(launch, i))
            continue;
        if (!session->job->tight_buffers && binding->extent[0] > items - items / 8 &&
            items <= binding->capacity)
            binding->extent[0] = MAX(binding->extent[0], items);
        binding->extent[0] = MAX(binding->extent[0], launch_least_elements(launch, i));
    }
}

static Trial *run_whole(Session *session, Launch *launch, uint64_t fuel)
{
    double wasted_ms = 0;
    Trial *trial = session->specialised.build && !session->specialised.has_failed
                       ? specialised_run(session, launch, &wasted_ms)
                       : NULL;
    if (trial) {
        launch_free(launch);
        trial->fuel = fuel;
        return trial;
    }
    trial = trial_run(session, launch,
                      (Allowances){fuel, UNLIMITED_FUEL, UINT64_MAX, .whole = true, .final = true});
    settle_extents(session, trial->launch);
    trial->device_ms += wasted_ms;
    return trial;
}

/* From a probe, which is consumed, to the whole launch. */
static Trial *scale_up(Session *session, Trial *probe)
{
    if (!trial_is_valid(probe))
        return probe;
    g_autoptr(Trial) owned = probe;
    settle_extents(session, owned->launch);
    if (!owned->outcome->is_contradictory && !session->job->tight_buffers &&
        specialised_pays(session, owned))
        specialised_prepare(session, owned);
    return run_whole(session, launch_copy(owned->launch), owned->fuel);
}

/* A probe with empty extents finds how much of each buffer is used, and warms the driver up. That
 * takes every access down the slow path, so a long kernel starts from one element per work-item;
 * and if its probe would be the whole launch, that is the one that counts. So it is in a batch. */
Trial *count_valid(Session *session, const Launch *valid, ProbeCost cost)
{
    /* One that was made for an earlier candidate would count this one wrongly. */
    session->specialised = (Specialised){0};
    Launch *launch = launch_copy(valid);
    bool is_long = cost.instructions > LONG_PROBE_INSTRUCTIONS;
    for (size_t i = 0; i < launch->signature->n_args; i++) {
        Binding *binding = &launch->bindings[i];
        if (launch_may_resize(launch, i))
            binding->extent[0] = is_long && !session->job->tight_buffers
                                     ? MIN(binding->extent[0], volume(launch->geometry.global))
                                     : 0;
    }
    uint64_t fuel = MIN(cost.fuel, UNLIMITED_FUEL / 16) * 16;
    if ((is_long || session->job->spares_builds) && cost.was_whole)
        return run_whole(session, launch, fuel);
    return scale_up(session,
                    trial_run(session, launch,
                              (Allowances){fuel, UNLIMITED_FUEL, UINT64_MAX, .warm_up = true}));
}

ProbeCost probe_cost(const Trial *probe)
{
    return (ProbeCost){probe->fuel, probe->outcome->instructions, probe->probe_shift == 0};
}

Trial *count_unchecked(Session *session, const Launch *launch)
{
    /* With no fuel to stop it, a work-group could wait for ever for one that sits out. */
    Allowances allowances = {.whole = session->program->facts->polls, .warm_up = true};
    return scale_up(session, trial_run(session, launch_copy(launch), allowances));
}

Trial *count_sample(Session *session, const Trial *first, uint64_t sample)
{
    Launch *launch = launch_copy(first->launch);
    launch->sample = sample;
    return run_whole(session, launch, first->fuel);
}

bool count_check(const Session *session, const Trial *trial, GError **error)
{
    if (!trial_is_valid(trial))
        return fail_trial(session, trial, error);
    return !trial->outcome->is_contradictory ||
           fail(error, STATUS_UNSUPPORTED,
                "the counters contradict each other: they passed 2^63, or the driver compiled "
                "the instrumented kernel wrongly; try another -O level or device");
}
