/* The launches of each kernel's name: their times, their shapes, and which of them can be replayed.
 */
#include "recording/hash.h"
#include "recording/reasons.h"
#include "timeline/stages.h"

#define MOST_SHAPES 16
/* The local size follows the global one, and the offset follows both. */
#define SHAPE_BYTES (offsetof(SetupEntry, offset) - offsetof(SetupEntry, global))

static guint hash_shape(const void *setup)
{
    return (guint)hash_short(((const SetupEntry *)setup)->global, SHAPE_BYTES, 0);
}

static gboolean is_same_shape(const void *a, const void *b)
{
    const SetupEntry *one = a;
    const SetupEntry *other = b;
    return one->dims == other->dims &&
           memcmp(one->global, other->global, sizeof one->global) == 0 &&
           memcmp(one->local, other->local, sizeof one->local) == 0;
}

static const SetupEntry *sizes_of(const Recording *recording, const RecordedCommand *launch)
{
    return recording->setups[launch->launch.setup].entry;
}

/* Over the launches of one shape, or of all for NULL. Yields how many that were. */
static size_t summarise_times(const Recording *recording, const KernelSummary *kernel,
                              const SetupEntry *shape, bool of_disturbed, Summary *summary)
{
    g_autofree double *samples = g_new(double, kernel->n_launches);
    size_t count = 0;
    FOR_EACH (launch, kernel, launches) {
        const RecordedCommand *command = launch->command;
        if (command->is_timed && command->is_disturbed == of_disturbed &&
            (!shape || is_same_shape(shape, sizes_of(recording, command))))
            samples[count++] = in_ms(command_ns(command));
    }
    if (count > 0)
        *summary = summarise(samples, count);
    return count;
}

static int by_shape_time(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return order_of(((const ShapeSummary *)b)->launches.ns, ((const ShapeSummary *)a)->launches.ns);
}

static void summarise_shapes(const Recording *recording, KernelSummary *kernel)
{
    g_autoptr(GHashTable) places = g_hash_table_new(hash_shape, is_same_shape);
    FOR_EACH (launch, kernel, launches) {
        const SetupEntry *sizes = sizes_of(recording, launch->command);
        size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, sizes));
        if (!place) {
            list_add(kernel, shapes)->sizes = sizes;
            place = kernel->n_shapes;
            g_hash_table_insert(places, (void *)sizes, GSIZE_TO_POINTER(place));
        }
        tally_add(&kernel->shapes[place - 1].launches, launch->command);
    }
    kernel->distinct_shapes = kernel->n_shapes;
    sort_stably(kernel, shapes, by_shape_time);
    list_resize(kernel, shapes, MIN(kernel->n_shapes, MOST_SHAPES));
    FOR_EACH (shape, kernel, shapes) {
        shape->samples = summarise_times(recording, kernel, shape->sizes, false, &shape->ms);
        if (!shape->samples)
            shape->samples = summarise_times(recording, kernel, shape->sizes, true, &shape->ms);
    }
}

static char *why_no_replay(const Timeline *timeline, const KernelSummary *kernel)
{
    /* A launch that repeats a shape only follows the fate of the first. */
    const RecordedCommand *telling = kernel->launches[0].command;
    FOR_EACH (launch, kernel, launches) {
        bool is_kept = launch->command->capture_state == CAPTURE_KEPT;
        if (is_kept || telling->capture_state == CAPTURE_SAME_SHAPE)
            telling = launch->command;
        if (is_kept)
            break;
    }
    const ProgramSummary *program =
        program_summary(timeline, recording_kernel(timeline->recording, telling)->program);
    if (program->no_source)
        return g_strconcat("there is no source: ", program->no_source, NULL);
    g_autofree char *reason = reason_not_captured(timeline->recording, telling->capture_state);
    return g_strconcat("no launch was captured: ", reason, NULL);
}

static void find_programs(const Timeline *timeline, KernelSummary *kernel)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (launch, kernel, launches) {
        const RecordedCommand *command = launch->command;
        ProgramSummary *program =
            program_summary(timeline, recording_kernel(timeline->recording, command)->program);
        if (g_hash_table_add(seen, program)) {
            g_ptr_array_add(kernel->programs, program);
            g_ptr_array_add(program->kernels, (void *)kernel->name);
        }
        if (kernel->replayable || command->capture_state != CAPTURE_KEPT || program->no_source)
            continue;
        kernel->replayable = command;
        g_ptr_array_remove(kernel->programs, program);
        g_ptr_array_insert(kernel->programs, 0, program);
    }
    kernel->no_replay = kernel->replayable ? NULL : why_no_replay(timeline, kernel);
}

static void gather_launches(Timeline *timeline)
{
    const Recording *recording = timeline->recording;
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (command, recording, commands) {
        if (command->work != WORK_LAUNCH)
            continue;
        char *name = recording_kernel(recording, command)->name;
        size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, name));
        if (!place) {
            *list_add(timeline, kernels) = (KernelSummary){name, .programs = g_ptr_array_new()};
            place = timeline->n_kernels;
            g_hash_table_insert(places, name, GSIZE_TO_POINTER(place));
        }
        KernelSummary *kernel = &timeline->kernels[place - 1];
        list_add(kernel, launches)->command = command;
        kernel->states[command->capture_state]++;
        tally_add(&kernel->tally, command);
        tally_add(&timeline->launches, command);
        timeline->disturbed_launches += command->is_disturbed;
    }
}

static int by_kernel_time(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return order_of(((const KernelSummary *)b)->tally.ns, ((const KernelSummary *)a)->tally.ns);
}

void summarise_kernels(Timeline *timeline)
{
    const Recording *recording = timeline->recording;
    gather_launches(timeline);
    sort_stably(timeline, kernels, by_kernel_time);
    timeline->kernel_rows = g_new0(uint32_t, recording->n_kernels);
    FOR_EACH (kernel, timeline, kernels) {
        FOR_EACH (launch, kernel, launches)
            timeline->kernel_rows[recording->setups[launch->command->launch.setup].kernel] =
                kernel - timeline->kernels;
        kernel->samples = summarise_times(recording, kernel, NULL, false, &kernel->ms);
        kernel->has_only_disturbed = !kernel->samples && kernel->tally.timed;
        if (kernel->has_only_disturbed)
            kernel->samples = summarise_times(recording, kernel, NULL, true, &kernel->ms);
        summarise_shapes(recording, kernel);
        find_programs(timeline, kernel);
    }
}
