/* The finding `blocking`. A round lasts from one launch of a thread to its next. When the thread
 * waits for the launch in every round, host and device take turns. Without the wait they would work
 * at once, and a round would last as long as the slower of the two. */
#include "base/units.h"
#include "timeline/hosts.h"
#include "timeline/stages.h"

#define SMALL_LAUNCH_NS 1000000
/* Of one kernel. Fewer give no median that the driver's first, slow launch leaves alone. */
#define LEAST_ROUNDS 10
#define LEAST_SHARE_OF_ROUND 0.2

typedef struct {
    const RecordedCommand *launch; /* NULL before the thread's first */
    int64_t device_ns;
    int64_t blocked_ns;
    int64_t recorder_ns;
    bool has_waited; /* until the launch had ended */
    bool follows_wait;
    bool is_spoilt; /* by a build, by a capture, or by a command without times */
} Round;

/* Of one kernel's rounds, in milliseconds. */
typedef struct {
    GArray *lengths;
    GArray *savings;
} RoundTimes;

typedef struct {
    const Timeline *timeline;
    GHashTable *rounds; /* each thread's latest */
    RoundTimes *kernels;
    size_t next_wait;
    size_t next_build;
} Watch;

static Round *round_of(Watch *watch, uint32_t process, uint32_t thread)
{
    Round *round = g_hash_table_lookup(watch->rounds, thread_key(process, thread));
    if (!round)
        g_hash_table_insert(watch->rounds, thread_key(process, thread), round = g_new0(Round, 1));
    return round;
}

static void note_block(Round *round, int64_t begin_ns, int64_t end_ns)
{
    round->blocked_ns += end_ns - begin_ns;
    round->has_waited |= round->launch && end_ns >= round->launch->end_ns;
}

static void catch_up(Watch *watch, int64_t until_ns)
{
    const Recording *recording = watch->timeline->recording;
    while (watch->next_wait < recording->n_waits &&
           recording->waits[watch->next_wait].begin_ns < until_ns) {
        const RecordedWait *wait = &recording->waits[watch->next_wait++];
        Round *round = round_of(watch, wait->process, wait->thread);
        if (wait->kind == WAIT_RECORDER)
            round->recorder_ns += wait->end_ns - wait->begin_ns;
        else
            note_block(round, wait->begin_ns, wait->end_ns);
    }
    while (watch->next_build < recording->n_builds &&
           recording->builds[watch->next_build].begin_ns < until_ns) {
        const RecordedBuild *build = &recording->builds[watch->next_build++];
        round_of(watch, build->process, build->thread)->is_spoilt = true;
    }
}

static void end_round(Watch *watch, const Round *round, int64_t end_ns)
{
    if (!round->has_waited || !round->follows_wait || round->is_spoilt ||
        command_ns(round->launch) >= SMALL_LAUNCH_NS)
        return;
    int64_t length_ns = end_ns - round->launch->begin_ns - round->recorder_ns;
    double length = in_ms(length_ns);
    double saving = in_ms(MAX(MIN(round->blocked_ns, length_ns - round->device_ns), 0));
    RoundTimes *times = &watch->kernels[timeline_kernel_row(watch->timeline, round->launch)];
    g_array_append_val(times->lengths, length);
    g_array_append_val(times->savings, saving);
}

static void watch_command(Watch *watch, const RecordedCommand *command)
{
    catch_up(watch, command->begin_ns);
    if (command->work == WORK_CREATE)
        return;
    Round *round = round_of(watch, command->process, command->thread);
    if (command->work == WORK_LAUNCH) {
        end_round(watch, round, command->begin_ns);
        *round = (Round){command, .follows_wait = round->has_waited};
    }
    round->is_spoilt |= !command->is_timed || command->is_disturbed;
    round->device_ns += command->is_timed ? command_ns(command) : 0;
    if (command->is_blocking)
        note_block(round, command->begin_ns, command->return_ns);
    /* A CPU's driver may take the thread's core at once, which moves the wait into the call. */
    else if (command->is_timed && command->start_ns < command->return_ns)
        round->blocked_ns += command->return_ns - command->begin_ns;
}

static double median_in(GArray *values)
{
    return median_of(&g_array_index(values, double, 0), values->len);
}

/* By medians, since a driver may compile during a wait, and that would not be saved. */
static void tell(Timeline *timeline, const RoundTimes *kernels)
{
    uint64_t rounds = 0;
    double saving_ms = 0;
    double worst_ms = 0;
    size_t worst = 0;
    for (size_t i = 0; i < timeline->n_kernels; i++) {
        size_t count = kernels[i].savings->len;
        double each_ms = count >= LEAST_ROUNDS ? median_in(kernels[i].savings) : 0;
        if (each_ms == 0 || each_ms < LEAST_SHARE_OF_ROUND * median_in(kernels[i].lengths))
            continue;
        rounds += count;
        saving_ms += each_ms * (double)count;
        if (each_ms * (double)count > worst_ms) {
            worst_ms = each_ms * (double)count;
            worst = i;
        }
    }
    int64_t saving_ns = (int64_t)(saving_ms * 1e6 + 0.5);
    if (!is_worth_telling(timeline, saving_ns))
        return;
    *list_add(timeline, findings) = (HostFinding){
        "blocking",
        g_strdup_printf("the host waited for each of %s small launches before it made the next, "
                        "which cost up to %s: '%s' runs for %s, and the next launch comes after %s",
                        grouped(rounds).text, in_time(saving_ms).text,
                        timeline->kernels[worst].name,
                        in_time(timeline->kernels[worst].ms.median).text,
                        in_time(median_in(kernels[worst].lengths)).text),
        g_strdup(
            "Enqueue many launches and wait once: a queue keeps their order without clFinish "
            "or blocking transfers. If the host needs a result each time, fetch it less often, "
            "or do more in each launch."),
        true, saving_ns};
}

void find_blocking(Timeline *timeline)
{
    g_autoptr(GHashTable) rounds = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autofree RoundTimes *kernels = g_new0(RoundTimes, timeline->n_kernels);
    for (size_t i = 0; i < timeline->n_kernels; i++)
        kernels[i] = (RoundTimes){g_array_new(false, false, sizeof(double)),
                                  g_array_new(false, false, sizeof(double))};
    Watch watch = {timeline, rounds, kernels};
    FOR_EACH (command, timeline->recording, commands)
        watch_command(&watch, command);
    tell(timeline, kernels);
    for (size_t i = 0; i < timeline->n_kernels; i++) {
        g_array_unref(kernels[i].lengths);
        g_array_unref(kernels[i].savings);
    }
}
