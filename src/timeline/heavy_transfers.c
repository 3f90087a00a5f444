/* The finding `transfers`: moving data between host and device takes longer than the kernels. How
 * much of that a program can do without, its recording does not tell. */
#include "base/units.h"
#include "timeline/stages.h"

#define LEAST_EXCESS_NS 1000000

void find_heavy_transfers(Timeline *timeline)
{
    static const WorkKind crossing[] = {WORK_WRITE, WORK_READ,    WORK_MAP,
                                        WORK_UNMAP, WORK_MIGRATE, WORK_CREATE};
    const Tally *launches = &timeline->launches;
    int64_t ns = 0;
    WorkKind longest = crossing[0];
    for (size_t i = 0; i < G_N_ELEMENTS(crossing); i++) {
        ns += timeline->transfers[crossing[i]].tally.ns;
        if (timeline->transfers[crossing[i]].tally.ns > timeline->transfers[longest].tally.ns)
            longest = crossing[i];
    }
    /* A launch without a time could have been the longest of all. */
    if (launches->ns == 0 || launches->timed < launches->count ||
        ns - launches->ns < LEAST_EXCESS_NS)
        return;
    const TransferSummary *most = &timeline->transfers[longest];
    *list_add(timeline, findings) = (HostFinding){
        "transfers",
        g_strdup_printf("moving data between host and device took %s, %s times the kernels' %s; "
                        "the largest part is '%s', with %s in %s",
                        in_time(in_ms(ns)).text, rounded((double)ns / (double)launches->ns).text,
                        in_time(in_ms(launches->ns)).text, work_name(longest),
                        in_bytes((double)most->timed_bytes).text,
                        in_time(in_ms(most->tally.ns)).text),
        g_strdup("Faster kernels will gain little. Keep data on the device between kernels, move "
                 "only what changed, or let transfers overlap the kernels on a second queue."),
        false, ns - launches->ns};
}
