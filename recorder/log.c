#include "log.h"

#include "disk.h"
#include "recording/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define FIRST_WINDOW_BYTES (16 << 10)
#define MAX_WINDOW_BYTES (1 << 20)
#define LOCK_PATIENCE_S 1

RecordingState *shared;
const char *recording_folder;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local uint32_t own_thread;

/* Only a window of the file is mapped, so memory does not grow. No descriptor stays open, since the
 * program may close it and get the number for a file of its own. */
static struct {
    enum { LOG_UNOPENED, LOG_OPEN, LOG_CLOSED } state;
    char path[PATH_MAX];
    uint8_t *window;
    size_t window_start; /* in the file, like `length` */
    size_t window_size;
    size_t length;
    uint32_t commands;
} log_file;

void recorder_lock(void)
{
    pthread_mutex_lock(&lock);
}

void recorder_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

bool recorder_is_reachable(void)
{
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += LOCK_PATIENCE_S;
    return pthread_mutex_timedlock(&lock, &limit) == 0 && pthread_mutex_unlock(&lock) == 0;
}

uint64_t new_id(void)
{
    return ++shared->last_id;
}

uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

uint32_t thread_id(void)
{
    if (!own_thread)
        own_thread = gettid();
    return own_thread;
}

static void unmap_window(void)
{
    if (log_file.window)
        munmap(log_file.window, log_file.window_size);
    log_file.window = NULL;
}

/* The blocks are allocated first: a write to a mapping of a full disk is a SIGBUS. Returns errno.
 */
static int move_window(size_t needed)
{
    size_t page = getpagesize();
    size_t start = log_file.length / page * page;
    size_t size = log_file.length < FIRST_WINDOW_BYTES ? FIRST_WINDOW_BYTES
                  : log_file.length < MAX_WINDOW_BYTES ? log_file.length
                                                       : MAX_WINDOW_BYTES;
    size = (size + needed + 2 * page) / page * page;
    int error = disk_check_room(size, start + size);
    int file = error ? -1 : open(log_file.path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return error ? error : errno;
    while ((error = posix_fallocate(file, (off_t)start, (off_t)size)) == EINTR)
        ;
    void *window = error ? MAP_FAILED
                         : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)start);
    error = window == MAP_FAILED && !error ? errno : error;
    close(file);
    if (error)
        return error;
    unmap_window();
    log_file.window = window;
    log_file.window_start = start;
    log_file.window_size = size;
    return 0;
}

/* The header goes in last and at once, so a kill leaves a whole entry or none. */
static void put_entry(EntryKind kind, const void *body, size_t size, const void *rest,
                      size_t rest_size)
{
    uint8_t *place = log_file.window + (log_file.length - log_file.window_start);
    uint8_t *copy = place + sizeof(EntryHeader);
    size_t padded = padded_size(size + rest_size);
    memcpy(copy, body, size);
    if (rest_size)
        memcpy(copy + size, rest, rest_size);
    EntryHeader header = {padded, kind, entry_checksum(kind, copy, padded)};
    uint64_t word = 0;
    memcpy(&word, &header, sizeof word);
    atomic_store_explicit((_Atomic uint64_t *)place, word, memory_order_release);
    log_file.length += sizeof header + padded;
}

static void close_log(int error)
{
    put_entry(ENTRY_END, &(EndEntry){now_ns(), error}, sizeof(EndEntry), NULL, 0);
    unmap_window();
    log_file.state = LOG_CLOSED;
    if (truncate(log_file.path, (off_t)log_file.length) != 0 || error)
        shared->cut_error = error ? error : errno;
}

/* The file gets its name once it has its first entry. */
static void open_log(void)
{
    char path[PATH_MAX - sizeof ".new"];
    (void)snprintf(path, sizeof path, "%s/" RECORDING_LOG, recording_folder, ++shared->last_log);
    (void)snprintf(log_file.path, sizeof log_file.path, "%s.new", path);
    char name[64];
    (void)snprintf(name, sizeof name, "%s", program_invocation_short_name);
    int error = move_window(0);
    if (!error) {
        put_entry(ENTRY_PROCESS, &(ProcessEntry){RECORDING_VERSION, getpid(), now_ns()},
                  sizeof(ProcessEntry), name, strlen(name) + 1);
        error = rename(log_file.path, path) == 0 ? 0 : errno;
    }
    log_file.state = error ? LOG_CLOSED : LOG_OPEN;
    if (error) {
        unlink(log_file.path);
        shared->lost_error = error;
        shared->lost_processes++;
        return;
    }
    memcpy(log_file.path, path, sizeof path);
    shared->processes++;
}

void log_append(EntryKind kind, const void *body, size_t size, const void *rest, size_t rest_size)
{
    if (log_file.state == LOG_UNOPENED)
        open_log();
    if (log_file.state != LOG_OPEN)
        return;
    size_t needed = sizeof(EntryHeader) + padded_size(size + rest_size) + 2 * TAIL_BYTES;
    int error = needed > MAX_ENTRY_BYTES ? EMSGSIZE
                : log_file.length + needed > log_file.window_start + log_file.window_size
                    ? move_window(needed)
                    : 0;
    if (error)
        close_log(error);
    else
        put_entry(kind, body, size, rest, rest_size);
}

uint32_t log_command(const CommandEntry *command)
{
    log_append(ENTRY_COMMAND, command, sizeof *command, NULL, 0);
    return log_file.commands++;
}

void log_entry(EntryKind kind, const void *body, size_t size, const void *rest, size_t rest_size)
{
    recorder_lock();
    log_append(kind, body, size, rest, rest_size);
    recorder_unlock();
}

void log_wait(WaitKind kind, uint64_t begin_ns)
{
    log_entry(ENTRY_WAIT, &(WaitEntry){begin_ns, now_ns(), thread_id(), kind}, sizeof(WaitEntry),
              NULL, 0);
}

bool log_is_open(void)
{
    return log_file.state != LOG_CLOSED;
}

/* The child gets a log of its own, if it goes on with OpenCL. */
static void leave_parent(void)
{
    unmap_window();
    memset(&log_file, 0, sizeof log_file);
    own_thread = 0;
    recorder_unlock();
}

/* After the program's own handlers of exit, which may still use OpenCL. */
__attribute__((destructor)) static void end_log(void)
{
    if (!shared || !recorder_is_reachable())
        return;
    recorder_lock();
    if (log_file.state == LOG_OPEN)
        close_log(0);
    log_file.state = LOG_CLOSED;
    recorder_unlock();
}

static RecordingState *map_state(void)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/" RECORDING_STATE, recording_folder);
    int file = open(path, O_RDWR | O_CLOEXEC);
    struct stat info;
    void *state = file >= 0 && fstat(file, &info) == 0 && info.st_size == sizeof(RecordingState)
                      ? mmap(NULL, info.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                      : MAP_FAILED;
    if (file >= 0)
        close(file);
    return state == MAP_FAILED ? NULL : state;
}

bool log_start(void)
{
    const char *folder = secure_getenv(RECORDING_VARIABLE);
    if (shared || !folder || !(recording_folder = strdup(folder)) || !(shared = map_state()))
        return shared;
    pthread_atfork(recorder_lock, recorder_unlock, leave_parent);
    recorder_lock();
    open_log();
    recorder_unlock();
    return true;
}
