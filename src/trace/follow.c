#include "trace/follow.h"

#include "session/faults.h"
#include "trace/listing.h"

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

static bool check_item(const Geometry *geometry, const Quarry *quarry, GError **error)
{
    g_autofree char *size = size_text(geometry->global, geometry->dims);
    g_autofree char *offset = offset_text(geometry);
    for (unsigned d = 0; d < quarry->dims; d++)
        if (quarry->id[d] - geometry->offset[d] >= geometry->global[d])
            return fail(error, STATUS_INPUT_ERROR,
                        "--item is outside the launch of %s work-items; ids start at %s, and -g "
                        "sets the size",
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
    capture->rooms[*slot] = MIN(2 * MAX(item[ITEM_LENGTH], item[ITEM_FAULT_AT]) + 1024, MOST_WORDS);
    return capture_run(capture, error);
}

/* This work-item's own fault, in the words of the main job. */
static void describe_fault(Capture *capture, const uint64_t *item, json_t *trace)
{
    Fault fault = {item[ITEM_FAULT] - 1, capture->program->facts->sites[item[ITEM_FAULT] - 1].kind,
                   address_object(item[ITEM_FAULT_ADDRESS]),
                   address_offset(item[ITEM_FAULT_ADDRESS])};
    g_autoptr(GError) error = NULL;
    fail_fault(capture->session, capture->trial, &fault, &error);
    json_object_set_new(trace, "fault", error_to_json(error));
}

static bool follow(const void *wanted, const Profiled *profiled, json_t *result, GError **error)
{
    Session *session = profiled->session;
    const Trial *trial = profiled->trial;
    const Quarry *quarry = wanted;
    const Geometry *geometry = &trial->launch->geometry;
    if (!check_item(geometry, quarry, error))
        return false;
    uint64_t fuel = trial->outcome->out_of_fuel ? MIN(trial->fuel, ENDLESS_FUEL) : trial->fuel;
    g_autoptr(Capture) capture =
        capture_new(session, INSTRUMENT_STEP_TRACE, trial->launch, fuel, error);
    uint64_t faulty[3];
    memcpy(faulty, geometry->offset, sizeof faulty);
    size_t slot = 0;
    if (!capture || (!trial_is_valid(trial) && !find_faulty_item(capture, faulty, error)))
        return false;
    uint64_t id[3];
    for (unsigned d = 0; d < 3; d++)
        id[d] = d < quarry->dims ? quarry->id[d] : quarry->dims ? geometry->offset[d] : faulty[d];
    if (!run_group(capture, id, &slot, error))
        return false;

    const uint64_t *item = capture_item(capture, slot);
    Tape tape = capture_tape(capture, slot);
    Sieve sieve = quarry->sieve;
    sieve.keeps_last = item[ITEM_FAULT] && !tape.is_cut;
    json_t *trace =
        json_pack("{sosb}", "item", json_ints(id, geometry->dims), "cut_short", tape.is_cut);
    json_object_update_new(trace, steps_read(capture, tape, sieve));
    if (item[ITEM_FAULT])
        describe_fault(capture, item, trace);
    else if (memcmp(id, faulty, sizeof faulty) != 0 && !trial_is_valid(trial))
        json_object_set_new(trace, "faulty_item", json_ints(faulty, geometry->dims));
    json_object_set_new(result, "trace", trace);
    listing_describe(session->compiler, json_object_get(trace, "steps"), result);
    return true;
}

json_t *follow_run(const Job *job, const Quarry *quarry, const Observer *observer, Status *status)
{
    return profile_run(
        job, observer,
        &(ExtraStage){"following the work-item", follow, quarry, .takes_faults = true}, status);
}
