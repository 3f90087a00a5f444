#include "recording/selection.h"

#include "recording/reasons.h"

#include <inttypes.h>

#define MOST_LISTED 20

static const char *name_of(const Recording *recording, const RecordedCommand *launch)
{
    return recording_kernel(recording, launch)->name;
}

static bool is_launch_of(const Recording *recording, const RecordedCommand *command,
                         const char *kernel)
{
    return command->work == WORK_LAUNCH &&
           (!kernel || g_str_equal(name_of(recording, command), kernel));
}

/* Borrowed names. */
static GPtrArray *launched_kernels(const Recording *recording, GError **error)
{
    g_autofree char *no_launch = reason_for_no_launch(recording);
    if (no_launch) {
        error_set(error, STATUS_INPUT_ERROR, recording->folder, 0, "%s holds no launch: %s",
                  recording->folder, no_launch);
        return NULL;
    }
    GPtrArray *names = g_ptr_array_new_null_terminated(1, NULL, true);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (command, recording, commands)
        if (command->work == WORK_LAUNCH &&
            g_hash_table_add(seen, (char *)name_of(recording, command)))
            g_ptr_array_add(names, (char *)name_of(recording, command));
    return names;
}

static const char *find_kernel(const Recording *recording, const char *kernel, GError **error)
{
    g_autoptr(GPtrArray) names = launched_kernels(recording, error);
    if (!names)
        return NULL;
    if (kernel ? g_ptr_array_find_with_equal_func(names, kernel, g_str_equal, NULL)
               : names->len == 1)
        return kernel ? kernel : names->pdata[0];
    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
    const char *folder = recording->folder;
    if (kernel)
        error_set(error, STATUS_INPUT_ERROR, folder, 0,
                  "%s: no launch of a kernel '%s'; the program launched: %s", folder, kernel, list);
    else
        error_set(error, STATUS_INPUT_ERROR, folder, 0,
                  "%s: choose a kernel with -k; the program launched: %s", folder, list);
    return NULL;
}

static bool can_replay(const Recording *recording, const RecordedCommand *launch)
{
    return launch->launch.capture != NO_INDEX &&
           !reason_for_no_source(recording_kernel(recording, launch));
}

const RecordedCommand *select_launch(const Recording *recording, const char *kernel,
                                     const ReplayChoice *choice, GError **error)
{
    if (!(kernel = find_kernel(recording, kernel, error)))
        return NULL;
    const RecordedCommand *first = NULL;
    uint64_t last = 0;
    FOR_EACH (command, recording, commands) {
        if (!is_launch_of(recording, command, kernel))
            continue;
        if (choice->has_number ? command->launch.number == choice->number
                               : can_replay(recording, command))
            return command;
        first = first ? first : command;
        last = MAX(last, command->launch.number);
    }
    if (!choice->has_number)
        return first;
    error_set(error, STATUS_INPUT_ERROR, recording->folder, 0,
              "%s: '%s' has no launch %" PRIu64 "; its launches count from 0 to %" PRIu64,
              recording->folder, kernel, choice->number, last);
    return NULL;
}

GPtrArray *select_each_kernel(const Recording *recording, const ReplayChoice *choice,
                              GError **error)
{
    g_autoptr(GPtrArray) names = launched_kernels(recording, error);
    g_autoptr(GPtrArray) launches = names ? g_ptr_array_new() : NULL;
    for (size_t i = 0; names && i < names->len; i++) {
        const RecordedCommand *launch = select_launch(recording, names->pdata[i], choice, error);
        if (!launch)
            return NULL;
        g_ptr_array_add(launches, (void *)launch);
    }
    return g_steal_pointer(&launches);
}

GPtrArray *select_captured(const Recording *recording, const char *kernel,
                           const ReplayChoice *choice, GError **error)
{
    g_autoptr(GPtrArray) names = launched_kernels(recording, error);
    if (!names)
        return NULL;
    g_autoptr(GPtrArray) launches = g_ptr_array_new();
    FOR_EACH (capture, recording, captures) {
        const RecordedCommand *launch = &recording->commands[capture->command];
        if (is_launch_of(recording, launch, kernel) &&
            (!choice->has_number || launch->launch.number == choice->number))
            g_ptr_array_add(launches, (void *)launch);
    }
    if (launches->len > 0)
        return g_steal_pointer(&launches);
    const RecordedCommand *launch =
        select_launch(recording, kernel ? kernel : names->pdata[0], choice, error);
    if (launch)
        fail_not_captured(recording, launch, error);
    return NULL;
}

bool fail_not_captured(const Recording *recording, const RecordedCommand *launch, GError **error)
{
    const char *kernel = name_of(recording, launch);
    g_autofree char *reason = reason_not_captured(recording, launch->capture_state);
    g_autoptr(GString) others = g_string_new(NULL);
    size_t count = 0;
    FOR_EACH (capture, recording, captures) {
        const RecordedCommand *other = &recording->commands[capture->command];
        if (is_launch_of(recording, other, kernel) && ++count <= MOST_LISTED)
            g_string_append_printf(
                others, "%s%" PRIu64,
                count > 1 ? ", " : "\nIts captured launches: ", other->launch.number);
    }
    return fail_at(error, STATUS_INPUT_ERROR, recording->folder, 0,
                   "%s: launch %" PRIu64 " of '%s' was not captured: %s%s%s", recording->folder,
                   launch->launch.number, kernel, reason, others->str,
                   count > MOST_LISTED ? " and more" : "");
}
