#include "recording/recording.h"

#include "base/files.h"
#include "recording/log_reader.h"
#include "recording/manifest.h"
#include "recording/state.h"

#include <errno.h>
#include <stdlib.h>

void recording_free(Recording *recording)
{
    if (!recording)
        return;
    FOR_EACH (process, recording, processes)
        g_free(process->name);
    FOR_EACH (device, recording, devices) {
        g_free(device->name);
        g_free(device->vendor);
        g_free(device->version);
        g_free(device->driver);
    }
    FOR_EACH (kernel, recording, kernels)
        g_free(kernel->name);
    void *parts[] = {recording->folder,  recording->manifest.program, recording->processes,
                     recording->devices, recording->queues,           recording->builds,
                     recording->kernels, recording->setups,           recording->commands,
                     recording->waits,   recording->captures};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_free(parts[i]);
    g_ptr_array_unref(recording->logs);
    g_free(recording);
}

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int by_number(const void *a, const void *b)
{
    return compare(*(const unsigned *)a, *(const unsigned *)b);
}

/* A process gets a higher number than its parent. */
static bool read_logs(Recording *recording, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(recording->folder, 0, NULL);
    if (!folder)
        return fail_file(error, "read", recording->folder);
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(unsigned));
    for (const char *name = NULL; (name = g_dir_read_name(folder));) {
        unsigned number = g_ascii_strtoull(name + strcspn(name, G_CSET_DIGITS), NULL, 10);
        g_autofree char *expected = g_strdup_printf(RECORDING_LOG, number);
        if (g_str_equal(name, expected))
            g_array_append_val(numbers, number);
    }
    if (numbers->len < recording->manifest.processes)
        return fail_damaged(recording->folder, "lacks the log of a process", error);
    g_array_sort(numbers, by_number);
    g_autoptr(LogIds) ids = log_ids_new();
    for (size_t i = 0; i < numbers->len; i++) {
        g_autofree char *path = g_strdup_printf("%s/" RECORDING_LOG, recording->folder,
                                                g_array_index(numbers, unsigned, i));
        if (!recording_read_log(recording, ids, path, error))
            return false;
    }
    return true;
}

static void count_from_start(Recording *recording)
{
    int64_t start_ns = INT64_MAX;
    FOR_EACH (process, recording, processes)
        start_ns = MIN(start_ns, process->start_ns);
    FOR_EACH (process, recording, processes) {
        process->start_ns -= start_ns;
        process->last_ns -= start_ns;
    }
    FOR_EACH (build, recording, builds) {
        build->begin_ns -= start_ns;
        build->end_ns -= start_ns;
    }
    FOR_EACH (wait, recording, waits) {
        wait->begin_ns -= start_ns;
        wait->end_ns -= start_ns;
    }
    FOR_EACH (command, recording, commands) {
        command->begin_ns -= start_ns;
        command->return_ns -= start_ns;
        command->start_ns -= command->is_timed ? start_ns : 0;
        command->end_ns -= command->is_timed ? start_ns : 0;
    }
}

static int by_time(const void *a, const void *b, void *offset)
{
    size_t at = GPOINTER_TO_SIZE(offset);
    return compare(*(const int64_t *)((const char *)a + at),
                   *(const int64_t *)((const char *)b + at));
}

/* GLib's sort is stable. */
#define sort_by_begin(recording, list)                                                             \
    g_qsort_with_data((recording)->list, (int)(recording)->n_##list, sizeof *(recording)->list,    \
                      by_time,                                                                     \
                      GSIZE_TO_POINTER(offsetof(__typeof__(*(recording)->list), begin_ns)))

/* Puts the captures in their commands' order, which also drops those of refused launches. */
static void index_launches(Recording *recording)
{
    g_autofree RecordedCapture *captures = g_steal_pointer(&recording->captures);
    recording->n_captures = 0;
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (command, recording, commands) {
        if (command->work != WORK_LAUNCH)
            continue;
        if (command->launch.number == UNNUMBERED) {
            char *name = recording_kernel(recording, command)->name;
            command->launch.number = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, name));
            g_hash_table_insert(counts, name, GSIZE_TO_POINTER(command->launch.number + 1));
        }
        if (command->launch.capture == NO_INDEX)
            continue;
        RecordedCapture *capture = list_add(recording, captures);
        *capture = captures[command->launch.capture];
        capture->command = command - recording->commands;
        command->launch.capture = recording->n_captures - 1;
    }
}

Recording *recording_open(const char *folder, GError **error)
{
    g_autoptr(Recording) recording = g_new0(Recording, 1);
    recording->folder = g_strdup(folder);
    recording->logs = g_ptr_array_new_with_free_func((GDestroyNotify)g_mapped_file_unref);
    if (!recording_manifest_read(folder, &recording->manifest, error) ||
        !read_logs(recording, error))
        return NULL;
    count_from_start(recording);
    sort_by_begin(recording, commands);
    sort_by_begin(recording, builds);
    sort_by_begin(recording, waits);
    index_launches(recording);
    return g_steal_pointer(&recording);
}
