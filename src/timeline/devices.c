/* When each device was busy, and what went on while it was not. Queues overlap, so every time is
 * that of a union of spans. The gaps are handed out in turn, and what is left is the host's own. */
#include "timeline/stages.h"

/* What the processes did, whatever the device. */
typedef struct {
    SpanSet recorder;
    SpanSet building;
    SpanSet creating;
} HostSpans;

static bool runs_on(const Recording *recording, const RecordedCommand *command, uint32_t device)
{
    return command->queue != NO_INDEX && recording->queues[command->queue].device == device;
}

/* The recorder's copies run on the device between the launch's call and its start, and after its
 * end. Where the log does not say for how long, they may have filled the whole gap. */
static SpanSet disturbed_spans(const Recording *recording, uint32_t device, const SpanSet *gaps)
{
    SpanSet disturbed = {0};
    FOR_EACH (command, recording, commands) {
        if (!command->is_disturbed || !command->is_timed || !runs_on(recording, command, device))
            continue;
        uint32_t capture = command->launch.capture;
        int64_t copying_ns = capture == NO_INDEX ? -1 : recording->captures[capture].copying_ns;
        size_t next = spans_first_after(gaps, command->end_ns);
        spans_add(&disturbed, command->begin_ns,
                  copying_ns >= 0        ? command->end_ns + copying_ns
                  : next < gaps->n_spans ? gaps->spans[next].end_ns
                                         : command->end_ns);
    }
    return disturbed;
}

/* A command without times ran after its call began. It had ended when a blocking call returned, or
 * when the next command of a queue in order started, or else with its process. */
static int64_t take_unknown_gaps(const Recording *recording, uint32_t device, SpanSet *gaps)
{
    g_auto(SpanSet) unknown = {0};
    g_autofree int64_t *ended_ns = g_new0(int64_t, recording->n_queues);
    FOR_EACH (queue, recording, queues)
        ended_ns[queue - recording->queues] = recording->processes[queue->process].last_ns;
    for (size_t i = recording->n_commands; i-- > 0;) {
        const RecordedCommand *command = &recording->commands[i];
        if (!runs_on(recording, command, device))
            continue;
        bool has_returned = command->is_blocking && command->has_ended;
        if (!command->is_timed)
            spans_add(&unknown, command->begin_ns,
                      has_returned ? command->return_ns : ended_ns[command->queue]);
        else if (!recording->queues[command->queue].is_out_of_order)
            ended_ns[command->queue] = command->start_ns;
    }
    return spans_take(gaps, &unknown);
}

static DeviceActivity measure_device(const Recording *recording, uint32_t device, HostSpans *host)
{
    DeviceActivity activity = {0};
    g_auto(SpanSet) busy = {0};
    g_auto(SpanSet) queued = {0};
    Span whole = {INT64_MAX, INT64_MIN};
    FOR_EACH (command, recording, commands) {
        if (!runs_on(recording, command, device))
            continue;
        tally_add(&activity.commands, command);
        if (!command->is_timed)
            continue;
        whole = (Span){MIN(whole.begin_ns, command->start_ns), MAX(whole.end_ns, command->end_ns)};
        spans_add(&busy, command->start_ns, command->end_ns);
        spans_add(&queued, command->begin_ns, command->start_ns);
    }
    g_auto(SpanSet) gaps = {0};
    spans_add(&gaps, whole.begin_ns, whole.end_ns);
    activity.span_ns = spans_merge(&gaps);
    activity.busy_ns = spans_take(&gaps, &busy);
    g_auto(SpanSet) disturbed = disturbed_spans(recording, device, &gaps);
    activity.left_out_ns = spans_take(&gaps, &disturbed);
    activity.left_out_ns += spans_take(&gaps, &host->recorder);
    activity.unknown_ns = take_unknown_gaps(recording, device, &gaps);
    activity.idle_ns = spans_merge(&gaps);
    activity.causes_ns[IDLE_BUILDING] = spans_take(&gaps, &host->building);
    activity.causes_ns[IDLE_CREATING] = spans_take(&gaps, &host->creating);
    activity.causes_ns[IDLE_QUEUED] = spans_take(&gaps, &queued);
    activity.causes_ns[IDLE_OTHER] = spans_merge(&gaps);
    return activity;
}

void measure_devices(Timeline *timeline)
{
    const Recording *recording = timeline->recording;
    HostSpans host = {0};
    FOR_EACH (wait, recording, waits)
        if (wait->kind == WAIT_RECORDER)
            spans_add(&host.recorder, wait->begin_ns, wait->end_ns);
    FOR_EACH (build, recording, builds)
        spans_add(&host.building, build->begin_ns, build->end_ns);
    FOR_EACH (command, recording, commands)
        if (command->work == WORK_CREATE)
            spans_add(&host.creating, command->begin_ns, command->return_ns);
    timeline->recorder_ns = spans_merge(&host.recorder);
    timeline->devices = g_new0(DeviceActivity, recording->n_devices);
    for (uint32_t i = 0; i < recording->n_devices; i++)
        timeline->devices[i] = measure_device(recording, i, &host);
    spans_clear(&host.recorder);
    spans_clear(&host.building);
    spans_clear(&host.creating);
}
