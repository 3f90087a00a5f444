#include "trace/follow.h"

#include "session/faults.h"
#include "trace/describe.h"

#define MOST_WORDS (1 << 23)
/* Enough to show that a loop does not end. */
#define ENDLESS_FUEL (1 << 16)

static bool find_faulty_item(Capture *capture, uint64_t id[3], GError **error)
{
    capture_plan(capture, 0);
    if (!capture_run(capture, error))
        return false;
    const Geometry *geometry = &capture->launch->geometry;
    const uint64_t *global = geometry->global;
    uint64_t linear = (uint32_t)capture->words[TRACE_FIRST_FAULTY];
    linear = linear == UINT32_MAX ? 0 : linear;
    for (unsigned d = 0; d < 3; linear /= global[d++])
        id[d] = geometry->offset[d] + linear % global[d];
    return true;
}

static bool check_item(const Launch *launch, const TraceRequest *request, GError **error)
{
    const Geometry *geometry = &launch->geometry;
    g_autofree char *size = size_text(geometry->global, geometry->dims);
    g_autofree char *offset = offset_text(geometry);
    for (unsigned d = 0; d < request->dims; d++)
        if (request->id[d] - geometry->offset[d] >= geometry->global[d])
            return fail(
                error, STATUS_INPUT_ERROR,
                say_for(launch->signature,
                        "--item is outside the launch of %s work-items; ids start at %s, and -g "
                        "sets the size"),
                size, offset ? offset : "0");
    return true;
}

/* Runs the work-item's group, and returns its slot there. */
static bool run_group(Capture *capture, const uint64_t id[3], size_t *slot, GError **error)
{
    const Geometry *geometry = &capture->launch->geometry;
    uint64_t group = 0;
    *slot = 0;
    for (unsigned d = 3; d-- > 0;) {
        uint64_t at = id[d] - geometry->offset[d];
        group = group * (geometry->global[d] / geometry->local[d]) + at / geometry->local[d];
        *slot = *slot * geometry->local[d] + at % geometry->local[d];
    }
    capture_plan(capture, capture_group_count(capture));
    capture->groups[0] = group;
    if (!capture_run(capture, error))
        return false;
    const uint64_t *item = capture_item(capture, *slot);
    capture->capacities[*slot] =
        MIN(2 * MAX(item[ITEM_LENGTH], item[ITEM_FAULT_AT]) + 1024, MOST_WORDS);
    return capture_run(capture, error);
}

static GError *fault_of(Capture *capture, const uint64_t *item)
{
    Fault fault = {item[ITEM_FAULT] - 1, capture->program->facts->sites[item[ITEM_FAULT] - 1].kind,
                   address_object(item[ITEM_FAULT_ADDRESS]),
                   address_offset(item[ITEM_FAULT_ADDRESS])};
    GError *error = NULL;
    fail_fault(capture->session, capture->trial, &fault, &error);
    return error;
}

bool follow_item(const TraceRequest *request, const Profiled *profiled, ItemTrace *trace,
                 GError **error)
{
    const Trial *trial = profiled->trial;
    const Geometry *geometry = &trial->launch->geometry;
    if (!check_item(trial->launch, request, error))
        return false;
    uint64_t fuel = trial->outcome->out_of_fuel ? MIN(trial->fuel, ENDLESS_FUEL) : trial->fuel;
    g_autoptr(Capture) capture =
        capture_new(profiled->session, INSTRUMENT_STEP_TRACE, trial->launch, fuel, error);
    if (!capture || (!trial_is_valid(trial) && !find_faulty_item(capture, trace->faulty_id, error)))
        return false;
    bool follows_fault = !trial_is_valid(trial) && request->dims == 0;
    trace->dims = geometry->dims;
    memcpy(trace->id, follows_fault ? trace->faulty_id : geometry->offset, sizeof trace->id);
    memcpy(trace->id, request->id, request->dims * sizeof *trace->id);
    size_t slot = 0;
    if (!run_group(capture, trace->id, &slot, error))
        return false;

    const uint64_t *item = capture_item(capture, slot);
    Tape tape = capture_tape(capture, slot);
    trace->is_cut_short = tape.is_cut;
    trace->steps = steps_read(capture, tape, request->filter, item[ITEM_FAULT] && !tape.is_cut);
    trace->fault = item[ITEM_FAULT] ? fault_of(capture, item) : NULL;
    trace->another_faults = !trace->fault && !trial_is_valid(trial) &&
                            memcmp(trace->id, trace->faulty_id, sizeof trace->id) != 0;
    FOR_EACH (step, &trace->steps, steps)
        listing_add(&trace->listing, profiled->session->compiler, step->place.file);
    return true;
}

void item_trace_clear(ItemTrace *trace)
{
    steps_clear(&trace->steps);
    g_clear_error(&trace->fault);
    listing_clear(&trace->listing);
}

static bool add_trace(const void *request, const Profiled *profiled, json_t *result, GError **error)
{
    g_auto(ItemTrace) trace = {0};
    if (!follow_item(request, profiled, &trace, error))
        return false;
    describe_item_trace(&trace, result);
    return true;
}

json_t *follow_run(const Job *job, const TraceRequest *request, const Observer *observer,
                   Status *status)
{
    return profile_run(job, observer,
                       &(ExtraStage){say(&languages[job_language(job)], "following the work-item"),
                                     add_trace, request, .takes_faults = true, .keeps_size = true},
                       status);
}
