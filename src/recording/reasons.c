#include "recording/reasons.h"

#include "base/units.h"
#include "recording/state.h"

#include <inttypes.h>

char *reason_not_captured(const Recording *recording, CaptureState state)
{
    static const char many_shapes[] = "the kernel had been captured in " G_STRINGIFY(
        MAX_SHAPES) " shapes already; oclude record --capture can name it";
    static const char odd_argument[] = "an argument is a pipe, memory that OpenCL did not "
                                       "allocate, or an object that the program had released";
    static const char *const reasons[N_CAPTURE_STATES] = {
        [CAPTURE_KEPT] = "",
        [CAPTURE_TIMES_ONLY] = "the recording was made with --times-only",
        [CAPTURE_SAME_SHAPE] =
            "an earlier launch had the same sizes; oclude record --capture can name it",
        [CAPTURE_NOT_CHOSEN] = "--capture named other launches",
        [CAPTURE_MANY_SHAPES] = many_shapes,
        [CAPTURE_NO_ROOM] = "the disk or the host's memory was full",
        [CAPTURE_ODD_ARGUMENT] = odd_argument,
        [CAPTURE_INDIRECT] = "the kernel follows pointers that are stored in shared virtual memory",
        [CAPTURE_UNREADABLE] = "the driver would not copy its memory",
        [CAPTURE_UNFINISHED] = "the process ended before the device got there",
    };
    if (state != CAPTURE_OVER_BUDGET && state != CAPTURE_OVER_SHARE)
        return g_strdup(reasons[state]);
    return g_strdup_printf(
        "its memory did not fit into the budget of %s%s; raise it with oclude "
        "record --budget, or choose launches with --capture",
        in_bytes((double)recording->manifest.budget_bytes).text,
        state == CAPTURE_OVER_SHARE ? ", of which a kernel's later shapes may use half" : "");
}

static const RecordedCommand *last_launch(const Recording *recording, uint32_t process)
{
    for (size_t i = recording->n_commands; i-- > 0;) {
        const RecordedCommand *command = &recording->commands[i];
        if (command->work == WORK_LAUNCH && (process == NO_INDEX || command->process == process))
            return command;
    }
    return NULL;
}

char *reason_for_no_launch(const Recording *recording)
{
    const RecordingManifest *manifest = &recording->manifest;
    const char *program = manifest->program;
    if (last_launch(recording, NO_INDEX))
        return NULL;
    int error = manifest->lost_processes ? manifest->lost_error : 0;
    FOR_EACH (process, recording, processes)
        error = process->error ? process->error : error;
    if (error)
        return g_strdup_printf("the recorder could not write its log: %s", g_strerror(error));
    if (recording->n_processes == 0)
        return g_strdup_printf(
            "%s never called OpenCL, or not in a way that the recorder sees. It may need an option "
            "to use OpenCL. The recorder cannot follow a program that clears its environment, runs "
            "in a container or as another user, or links a driver without the loader",
            program);
    FOR_EACH (build, recording, builds)
        if (build->has_failed)
            return g_strdup_printf("%s launched no kernel, and the driver failed a build of it",
                                   program);
    if (recording->n_queues == 0)
        return g_strdup_printf("%s looked for OpenCL devices, but used none. Many programs take "
                               "only a GPU unless they are told otherwise",
                               program);
    return g_strdup_printf("%s used %s, but launched no kernel", program,
                           recording->devices[0].name);
}

static char *describe_end(const Recording *recording, uint32_t index)
{
    const RecordedProcess *process = &recording->processes[index];
    const RecordedCommand *last = last_launch(recording, index);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "the log of %s (process %u) ends at %s ms", process->name, process->pid,
                    rounded((double)process->last_ns / 1e6).text);
    if (last)
        g_string_append_printf(text, ", after launch %" PRIu64 " of '%s' was enqueued",
                               last->launch.number, recording_kernel(recording, last)->name);
    if (process->end == PROCESS_OUT_OF_ROOM)
        g_string_append_printf(text, ": it could not grow (%s), and the program ran on unrecorded",
                               g_strerror(process->error));
    else if (recording->manifest.signal)
        g_string_append_printf(text, ": the program was ended by signal %d (%s)",
                               recording->manifest.signal, g_strsignal(recording->manifest.signal));
    else
        g_string_append(text, ": the process was killed, called exec or _exit, or still runs");
    return g_string_free(text, false);
}

GStrv reasons_for_early_end(const Recording *recording)
{
    const RecordingManifest *manifest = &recording->manifest;
    GPtrArray *sentences = g_ptr_array_new_null_terminated(1, NULL, true);
    FOR_EACH (process, recording, processes)
        if (process->end != PROCESS_EXITED)
            g_ptr_array_add(sentences, describe_end(recording, process - recording->processes));
    if (manifest->lost_processes)
        g_ptr_array_add(
            sentences, g_strdup_printf("%u of the program's processes could not start a log: %s",
                                       manifest->lost_processes, g_strerror(manifest->lost_error)));
    if (!manifest->has_ended)
        g_ptr_array_add(sentences, g_strdup("oclude record was killed, or still runs"));
    return (GStrv)g_ptr_array_free(sentences, false);
}

const char *reason_for_no_source(const RecordedKernel *kernel)
{
    static const char *const reasons[] = {
        [ORIGIN_BINARY] = "the program loaded it as a binary that no recorded run has built; clear "
                          "the program's cache of binaries, or record with --refuse-binaries",
        [ORIGIN_IL] = "the program loaded it as SPIR-V",
        [ORIGIN_UNKNOWN] = "it is built into the device or linked from binaries, or the disk had "
                           "no room for its source",
    };
    return reasons[kernel->program.origin];
}
