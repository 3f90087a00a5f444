#include "recording/log_reader.h"

#include "base/files.h"
#include "recording/binaries.h"
#include "recording/entries.h"
#include "recording/manifest.h"

#include <errno.h>

enum { QUEUE_OUT_OF_ORDER = 1, DEVICE_CPU = 2, DEVICE_GPU = 4, DEVICE_ACCELERATOR = 8 };

/* Each table gives an index plus one. */
struct LogIds {
    GHashTable *queues;
    GHashTable *kernels;
    GHashTable *setups;
    GHashTable *kernel_names; /* by program and name */
};

typedef struct {
    Recording *recording;
    LogIds *ids;
    uint32_t process;
    size_t first_command;
    /* Per device: the host's clock less the device's. No command was queued before its call began,
     * so each gives a lower bound, and the highest is the closest. */
    int64_t *clock_offsets;
    size_t n_clock_offsets;
} LogParser;

LogIds *log_ids_new(void)
{
    LogIds ids = {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                  g_hash_table_new(NULL, NULL),
                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return g_memdup2(&ids, sizeof ids);
}

void log_ids_free(LogIds *ids)
{
    g_hash_table_unref(ids->queues);
    g_hash_table_unref(ids->kernels);
    g_hash_table_unref(ids->setups);
    g_hash_table_unref(ids->kernel_names);
    g_free(ids);
}

static void remember(GHashTable *table, uint64_t id, size_t index)
{
    g_hash_table_insert(table, GSIZE_TO_POINTER(id), GSIZE_TO_POINTER(index + 1));
}

static uint32_t index_of(GHashTable *table, uint64_t id)
{
    return (uint32_t)GPOINTER_TO_SIZE(g_hash_table_lookup(table, GSIZE_TO_POINTER(id))) - 1;
}

static bool take_valid_text(LogEntry *entry, char **text)
{
    const char *raw = entry_take_text(entry);
    *text = g_utf8_make_valid(raw ? raw : "", -1);
    return raw;
}

static int64_t note_time(const LogParser *parser, uint64_t ns)
{
    RecordedProcess *process = &parser->recording->processes[parser->process];
    int64_t time = (int64_t)MIN(ns, (uint64_t)INT64_MAX / 4);
    process->last_ns = MAX(process->last_ns, time);
    return time;
}

static bool read_process(LogParser *parser, LogEntry *entry)
{
    const ProcessEntry *body = entry->body;
    RecordedProcess *process = list_add(parser->recording, processes);
    *process = (RecordedProcess){.pid = body->pid, .end = PROCESS_CUT_OFF};
    process->start_ns = note_time(parser, body->start_ns);
    return take_valid_text(entry, &process->name) && body->version == RECORDING_VERSION;
}

static uint32_t find_device(Recording *recording, const char *const texts[4],
                            const QueueEntry *body)
{
    g_autofree char *name = g_utf8_make_valid(texts[0], -1);
    g_autofree char *driver = g_utf8_make_valid(texts[3], -1);
    FOR_EACH (device, recording, devices)
        if (device->index == body->device_index && g_str_equal(device->name, name) &&
            g_str_equal(device->driver, driver))
            return device - recording->devices;
    *list_add(recording, devices) =
        (RecordedDevice){g_steal_pointer(&name),
                         g_utf8_make_valid(texts[1], -1),
                         g_utf8_make_valid(texts[2], -1),
                         g_steal_pointer(&driver),
                         body->device_type & DEVICE_GPU           ? "gpu"
                         : body->device_type & DEVICE_CPU         ? "cpu"
                         : body->device_type & DEVICE_ACCELERATOR ? "accelerator"
                                                                  : "other",
                         body->device_index};
    return recording->n_devices - 1;
}

static bool read_queue(LogParser *parser, LogEntry *entry)
{
    const QueueEntry *body = entry->body;
    const char *texts[4];
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (!(texts[i] = entry_take_text(entry)))
            return false;
    uint32_t device = find_device(parser->recording, texts, body);
    remember(parser->ids->queues, body->id, parser->recording->n_queues);
    *list_add(parser->recording, queues) =
        (RecordedQueue){parser->process, device, body->properties & QUEUE_OUT_OF_ORDER};
    return true;
}

static bool read_build(LogParser *parser, LogEntry *entry)
{
    const BuildEntry *body = entry->body;
    *list_add(parser->recording, builds) =
        (RecordedBuild){binaries_resolve(parser->recording->folder, body->program),
                        body->program.origin == ORIGIN_BINARY,
                        body->status != 0,
                        body->step,
                        parser->process,
                        body->thread,
                        note_time(parser, body->begin_ns),
                        note_time(parser, body->end_ns)};
    return body->step <= STEP_LINK && body->program.origin <= ORIGIN_UNKNOWN;
}

static bool read_kernel(LogParser *parser, LogEntry *entry)
{
    const KernelEntry *body = entry->body;
    Recording *recording = parser->recording;
    g_autofree char *name = NULL;
    if (!take_valid_text(entry, &name) || body->program.origin > ORIGIN_UNKNOWN)
        return false;
    ProgramName program = binaries_resolve(recording->folder, body->program);
    g_autofree char *key = g_strdup_printf("%" G_GUINT64_FORMAT " %s", program.hash, name);
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(parser->ids->kernel_names, key));
    if (!place) {
        *list_add(recording, kernels) = (RecordedKernel){g_steal_pointer(&name), program};
        place = recording->n_kernels;
        g_hash_table_insert(parser->ids->kernel_names, g_steal_pointer(&key),
                            GSIZE_TO_POINTER(place));
    }
    remember(parser->ids->kernels, body->id, place - 1);
    return true;
}

static bool read_setup(LogParser *parser, LogEntry *entry)
{
    const SetupEntry *body = entry->body;
    uint32_t kernel = index_of(parser->ids->kernels, body->kernel);
    remember(parser->ids->setups, body->id, parser->recording->n_setups);
    *list_add(parser->recording, setups) = (RecordedSetup){kernel, body};
    return kernel != NO_INDEX && entry_is_whole_setup(entry);
}

static bool read_command(LogParser *parser, LogEntry *entry)
{
    const CommandEntry *body = entry->body;
    RecordedCommand *command = list_add(parser->recording, commands);
    int64_t begin_ns = note_time(parser, body->begin_ns);
    *command = (RecordedCommand){begin_ns,
                                 begin_ns,
                                 .process = parser->process,
                                 .thread = body->thread,
                                 .queue = index_of(parser->ids->queues, body->queue),
                                 .work = body->work,
                                 .is_blocking = body->is_blocking};
    if (body->work >= N_WORKS || body->capture >= N_CAPTURE_STATES ||
        (command->queue == NO_INDEX) != (body->work == WORK_CREATE))
        return false;
    if (body->work != WORK_LAUNCH) {
        command->transfer.bytes = body->amount;
        command->transfer.allocation = body->subject;
        return true;
    }
    command->launch.number = body->amount;
    command->launch.setup = index_of(parser->ids->setups, body->subject);
    command->launch.capture = NO_INDEX;
    command->is_disturbed = body->capture == CAPTURE_KEPT;
    command->capture_state = command->is_disturbed ? CAPTURE_UNFINISHED : body->capture;
    return command->launch.setup != NO_INDEX;
}

static RecordedCommand *command_at(const LogParser *parser, uint32_t number)
{
    size_t index = parser->first_command + number;
    return index < parser->recording->n_commands ? &parser->recording->commands[index] : NULL;
}

/* Drivers have given zeros, and ends before starts. */
static bool has_times(const CompletionEntry *body)
{
    return body->completion == COMPLETED && body->start_ns > 0 && body->start_ns <= body->end_ns &&
           body->end_ns < (uint64_t)INT64_MAX / 2;
}

static bool read_completion(LogParser *parser, LogEntry *entry)
{
    const CompletionEntry *body = entry->body;
    RecordedCommand *command = command_at(parser, body->command);
    if (!command || command->is_timed)
        return false;
    command->return_ns = MAX(note_time(parser, body->return_ns), command->begin_ns);
    command->contents = body->contents;
    command->has_ended = true;
    command->has_failed = body->completion == COMPLETION_FAILED;
    if (body->completion == COMPLETION_REFUSED)
        command->work = N_WORKS;
    if (!has_times(body) || command->queue == NO_INDEX)
        return true;
    command->is_timed = true;
    command->start_ns = (int64_t)body->start_ns;
    command->end_ns = (int64_t)body->end_ns;
    uint32_t device = parser->recording->queues[command->queue].device;
    while (parser->n_clock_offsets <= device)
        *list_add(parser, clock_offsets) = INT64_MIN;
    bool was_queued = body->queued_ns > 0 && body->queued_ns <= body->start_ns;
    int64_t bound = command->begin_ns - (int64_t)(was_queued ? body->queued_ns : body->start_ns);
    parser->clock_offsets[device] = MAX(parser->clock_offsets[device], bound);
    return true;
}

static bool read_wait(LogParser *parser, LogEntry *entry)
{
    const WaitEntry *body = entry->body;
    *list_add(parser->recording, waits) =
        (RecordedWait){body->kind, parser->process, body->thread, note_time(parser, body->begin_ns),
                       note_time(parser, body->end_ns)};
    return body->kind <= WAIT_RECORDER;
}

static bool read_capture(LogParser *parser, LogEntry *entry)
{
    const CaptureEntry *body = entry->body;
    Recording *recording = parser->recording;
    RecordedCommand *command = command_at(parser, body->command);
    if (!command || body->state >= N_CAPTURE_STATES)
        return false;
    if (command->work != WORK_LAUNCH)
        return command->work == N_WORKS;
    const MemoryPlace *places = body->state == CAPTURE_KEPT ? (const void *)entry->rest : NULL;
    size_t n_arguments = recording->setups[command->launch.setup].entry->n_arguments;
    if (places && entry->rest_size < n_arguments * sizeof *places)
        return false;
    if (!body->is_after) {
        command->capture_state = body->state;
        command->launch.capture = places ? recording->n_captures : NO_INDEX;
        if (places)
            *list_add(recording, captures) = (RecordedCapture){
                .before = places, .after_state = CAPTURE_UNFINISHED, .copying_ns = -1};
    } else if (command->launch.capture != NO_INDEX) {
        RecordedCapture *capture = &recording->captures[command->launch.capture];
        capture->after = places;
        capture->after_state = body->state;
        if (command->is_timed && body->copied_ns >= (uint64_t)command->end_ns &&
            body->copied_ns < (uint64_t)INT64_MAX / 2)
            capture->copying_ns = (int64_t)body->copied_ns - command->end_ns;
    }
    return true;
}

static bool read_end(LogParser *parser, LogEntry *entry)
{
    const EndEntry *body = entry->body;
    RecordedProcess *process = &parser->recording->processes[parser->process];
    process->end = body->error ? PROCESS_OUT_OF_ROOM : PROCESS_EXITED;
    process->error = (int)body->error;
    note_time(parser, body->end_ns);
    return true;
}

static bool (*const readers[])(LogParser *, LogEntry *) = {
    [ENTRY_PROCESS] = read_process,       [ENTRY_QUEUE] = read_queue,
    [ENTRY_BUILD] = read_build,           [ENTRY_KERNEL] = read_kernel,
    [ENTRY_SETUP] = read_setup,           [ENTRY_COMMAND] = read_command,
    [ENTRY_COMPLETION] = read_completion, [ENTRY_WAIT] = read_wait,
    [ENTRY_CAPTURE] = read_capture,       [ENTRY_END] = read_end,
};

/* Drops what the driver refused, and puts the device's times on the host's clock. */
static void settle_commands(const LogParser *parser)
{
    Recording *recording = parser->recording;
    size_t kept = parser->first_command;
    for (size_t i = kept; i < recording->n_commands; i++) {
        RecordedCommand command = recording->commands[i];
        if (command.work == N_WORKS)
            continue;
        if (command.is_timed) {
            int64_t offset = parser->clock_offsets[recording->queues[command.queue].device];
            command.start_ns += offset;
            command.end_ns += offset;
            note_time(parser, command.end_ns);
        }
        recording->commands[kept++] = command;
    }
    list_resize(recording, commands, kept);
}

bool recording_read_log(Recording *recording, LogIds *ids, const char *path, GError **error)
{
    GMappedFile *file = g_mapped_file_new(path, false, NULL);
    if (!file)
        return fail_file(error, "read", path);
    g_ptr_array_add(recording->logs, file);
    EntryReader reader = {(const uint8_t *)g_mapped_file_get_contents(file),
                          g_mapped_file_get_length(file)};
    LogParser parser = {recording, ids, recording->n_processes, recording->n_commands};
    for (LogEntry entry; !reader.damage && entries_next(&reader, &entry);)
        if (!readers[entry.kind](&parser, &entry))
            reader.damage = "has an entry that makes no sense, or one of a log that is missing";
    if (!reader.damage)
        settle_commands(&parser);
    g_free(parser.clock_offsets);
    return !reader.damage || fail_damaged(path, reader.damage, error);
}
