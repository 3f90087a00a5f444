#include "commands.h"

#include "capture.h"
#include "contents.h"
#include "events.h"
#include "log.h"

#include <pthread.h>
#include <stdlib.h>

/* Asking for a command's status contends with the driver's threads. */
#define COMMANDS_PER_HARVEST 64

struct Pending {
    Pending *next;
    cl_event event;
    CompletionEntry entry;
    LateRead read;
    Capture *capture;
};

static bool read_time(cl_event event, cl_profiling_info name, uint64_t *time)
{
    return DRIVER(clGetEventProfilingInfo, event, name, sizeof *time, time, NULL) == CL_SUCCESS;
}

/* False while the command has not ended. */
static bool complete(Pending *pending)
{
    cl_int last =
        event_status(pending->capture ? capture_last_event(pending->capture) : pending->event);
    if (last > CL_COMPLETE)
        return false;
    CompletionEntry *entry = &pending->entry;
    bool has_failed = (pending->capture ? event_status(pending->event) : last) != CL_COMPLETE;
    bool is_timed = !has_failed &&
                    read_time(pending->event, CL_PROFILING_COMMAND_QUEUED, &entry->queued_ns) &&
                    read_time(pending->event, CL_PROFILING_COMMAND_START, &entry->start_ns) &&
                    read_time(pending->event, CL_PROFILING_COMMAND_END, &entry->end_ns);
    entry->completion = has_failed ? COMPLETION_FAILED : is_timed ? COMPLETED : COMPLETED_UNTIMED;
    if (pending->read.is_pending)
        entry->contents = contents_of_late_read(&pending->read, !has_failed);
    log_entry(ENTRY_COMPLETION, entry, sizeof *entry, NULL, 0);
    if (pending->capture)
        capture_finish(pending->capture);
    DRIVER(clReleaseEvent, pending->event);
    return true;
}

static void append(Queue *queue, Pending *pending)
{
    pending->next = NULL;
    *(queue->oldest ? &queue->newest->next : &queue->oldest) = pending;
    queue->newest = pending;
}

/* With the lock, which it lets go of meanwhile. Out of order, a command that still runs goes to the
 * back, so that it holds up no other; the harvest ends after `patience` of those. */
static void harvest(Queue *queue, size_t patience)
{
    if (queue->is_harvested)
        return;
    queue->is_harvested = true;
    queue->since_harvest = 0;
    const Pending *first_skipped = NULL;
    for (Pending *pending = NULL; (pending = queue->oldest) && pending != first_skipped;) {
        recorder_unlock();
        bool is_complete = complete(pending);
        recorder_lock();
        if (!is_complete && !queue->is_out_of_order)
            break;
        queue->oldest = pending->next;
        if (is_complete) {
            free(pending);
            continue;
        }
        append(queue, pending);
        first_skipped = first_skipped ? first_skipped : pending;
        if (--patience == 0)
            break;
    }
    queue->is_harvested = false;
}

static void drop(Queue *queue)
{
    Queue **link = &queues;
    while (*link != queue)
        link = &(*link)->next;
    *link = queue->next;
    free(queue->properties);
    free(queue);
}

static void harvest_all(size_t patience)
{
    recorder_lock();
    for (Queue *queue = queues, *next = NULL; queue; queue = next) {
        harvest(queue, patience);
        next = queue->next;
        if (queue->is_released && !queue->oldest && !queue->is_harvested)
            drop(queue);
    }
    recorder_unlock();
}

void commands_harvest(void)
{
    harvest_all(COMMANDS_PER_HARVEST);
}

void commands_synchronise(void)
{
    commands_harvest();
    contents_note_synchronisation();
}

static void harvest_at_exit(void)
{
    if (recorder_is_reachable())
        harvest_all(SIZE_MAX);
}

/* They are the parent's, and so are the driver's threads. */
static void forget_pending(void)
{
    for (Queue *queue = queues; queue; queue = queue->next) {
        queue->oldest = NULL;
        queue->is_harvested = false;
    }
}

/* The handler that is registered last runs first, so the driver is still there for this one. */
void commands_start(void)
{
    (void)atexit(harvest_at_exit);
    pthread_atfork(NULL, NULL, forget_pending);
}

void command_begin(Enqueuing *command)
{
    if (!command->queue)
        return;
    command->entry.queue = command->queue->id;
    command->entry.thread = thread_id();
    command->entry.begin_ns = now_ns();
    recorder_lock();
    command->number = log_command(&command->entry);
    recorder_unlock();
}

static void hash_contents_of(const Enqueuing *command, Pending *pending)
{
    size_t bytes = command->entry.amount;
    if (command->entry.work == WORK_READ && !command->entry.is_blocking)
        pending->read = contents_expect_read(command->data, bytes);
    else if (command->data)
        pending->entry.contents = contents_now(command->data, bytes, command->entry.is_blocking);
}

static void hand_over(const Enqueuing *command, cl_event *wanted)
{
    if (wanted && command->capture) {
        *wanted = event_stand_in(capture_last_event(command->capture), command->event);
    } else if (wanted) {
        DRIVER(clRetainEvent, command->event);
        *wanted = command->event;
    }
}

cl_int command_end(Enqueuing *command, cl_int code, cl_event *wanted)
{
    CompletionEntry entry = {command->number, COMPLETION_REFUSED, now_ns()};
    bool is_enqueued = code == CL_SUCCESS && command->event;
    if (is_enqueued)
        hand_over(command, wanted);
    else if (wanted && command->event)
        *wanted = command->event;
    Pending *pending = is_enqueued && command->queue ? calloc(1, sizeof *pending) : NULL;
    if (!pending) {
        entry.completion = code == CL_SUCCESS ? COMPLETED_UNTIMED : COMPLETION_REFUSED;
        if (command->queue)
            log_entry(ENTRY_COMPLETION, &entry, sizeof entry, NULL, 0);
        if (is_enqueued)
            DRIVER(clReleaseEvent, command->event);
        return code;
    }
    *pending = (Pending){.event = command->event, .entry = entry, .capture = command->capture};
    hash_contents_of(command, pending);
    recorder_lock();
    append(command->queue, pending);
    if (++command->queue->since_harvest >= COMMANDS_PER_HARVEST)
        harvest(command->queue, 2);
    recorder_unlock();
    if (command->entry.is_blocking)
        commands_synchronise();
    return code;
}

void command_note_creation(uint64_t allocation, size_t bytes, uint64_t begin_ns, const void *data)
{
    CompletionEntry entry = {0, COMPLETED_UNTIMED, now_ns()};
    entry.contents = data ? contents_now(data, bytes, true) : 0;
    recorder_lock();
    entry.command = log_command(
        &(CommandEntry){0, allocation, bytes, begin_ns, thread_id(), WORK_CREATE, true});
    log_append(ENTRY_COMPLETION, &entry, sizeof entry, NULL, 0);
    recorder_unlock();
}
