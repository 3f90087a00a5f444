#include "timeline/stages.h"

/* Of the time that the devices were busy. */
#define LEAST_SHARE_TO_TELL 0.01

static void summarise_transfers(Timeline *timeline)
{
    FOR_EACH (command, timeline->recording, commands) {
        if (command->work == WORK_LAUNCH)
            continue;
        TransferSummary *summary = &timeline->transfers[command->work];
        tally_add(&summary->tally, command);
        summary->bytes += command->transfer.bytes;
        summary->timed_bytes += command_has_time(command) ? command->transfer.bytes : 0;
    }
}

bool is_worth_telling(const Timeline *timeline, int64_t ns)
{
    int64_t busy_ns = 0;
    for (size_t i = 0; i < timeline->recording->n_devices; i++)
        busy_ns += timeline->devices[i].busy_ns;
    return ns > 0 && (double)ns >= LEAST_SHARE_TO_TELL * (double)busy_ns;
}

static int by_stake(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return order_of(((const HostFinding *)b)->stake_ns, ((const HostFinding *)a)->stake_ns);
}

Timeline *timeline_new(const Recording *recording)
{
    Timeline *timeline = g_new0(Timeline, 1);
    timeline->recording = recording;
    FOR_EACH (process, recording, processes)
        timeline->duration_ns = MAX(timeline->duration_ns, process->last_ns);
    summarise_transfers(timeline);
    summarise_programs(timeline);
    summarise_kernels(timeline);
    measure_devices(timeline);
    find_rebuilds(timeline);
    find_round_trips(timeline);
    find_blocking(timeline);
    find_heavy_transfers(timeline);
    sort_stably(timeline, findings, by_stake);
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    if (!timeline)
        return;
    FOR_EACH (kernel, timeline, kernels) {
        g_free(kernel->launches);
        g_free(kernel->shapes);
        g_ptr_array_unref(kernel->programs);
        g_free(kernel->no_replay);
    }
    FOR_EACH (finding, timeline, findings) {
        g_free(finding->message);
        g_free(finding->remedy);
    }
    g_hash_table_unref(timeline->program_of);
    g_ptr_array_unref(timeline->programs);
    g_free(timeline->kernels);
    g_free(timeline->kernel_rows);
    g_free(timeline->devices);
    g_free(timeline->findings);
    g_free(timeline);
}
