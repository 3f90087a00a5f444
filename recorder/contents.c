#include "contents.h"

#include "events.h"
#include "log.h"
#include "recording/hash.h"

#include <sys/mman.h>
#include <unistd.h>

/* Hashing comes in bursts, so that it sees both halves of a round trip. */
#define BURST_NS 20000000
#define RUN_NS_PER_HASH_NS 100
#define MAX_BYTES (64 << 20)
/* A report must not take the hashing for the program's own time. */
#define LEAST_LOGGED_NS 2000

/* The lock guards all of these. It is held while hashing, so that no other thread can tell the
 * program of a read meanwhile. */
static int64_t credit_ns = BURST_NS;
static uint64_t credited_ns;
static bool is_saving;
static size_t pending_reads;
static uint64_t synchronisations;
static bool has_callbacks;

static uint64_t hash_if_affordable(const void *data, size_t bytes)
{
    uint64_t begin_ns = now_ns();
    credit_ns += credited_ns ? (int64_t)((begin_ns - credited_ns) / RUN_NS_PER_HASH_NS) : 0;
    credited_ns = begin_ns;
    is_saving = credit_ns < (is_saving ? BURST_NS : 0);
    if (is_saving || bytes > MAX_BYTES)
        return 0;
    uint64_t hash = hash_short(data, bytes, 0) | 1;
    WaitEntry wait = {begin_ns, now_ns(), thread_id(), WAIT_RECORDER};
    credit_ns -= (int64_t)(wait.end_ns - begin_ns);
    if (wait.end_ns - begin_ns >= LEAST_LOGGED_NS)
        log_append(ENTRY_WAIT, &wait, sizeof wait, NULL, 0);
    return hash;
}

uint64_t contents_now(const void *data, size_t bytes, bool is_settled)
{
    recorder_lock();
    bool is_known = is_settled || (pending_reads == 0 && !user_events_are_open());
    uint64_t hash = is_known ? hash_if_affordable(data, bytes) : 0;
    recorder_unlock();
    return hash;
}

LateRead contents_expect_read(const void *data, size_t bytes)
{
    recorder_lock();
    pending_reads++;
    LateRead read = {true, data, bytes, synchronisations};
    recorder_unlock();
    return read;
}

/* A program can also learn of a read in ways that have no hook. */
static bool is_still_mapped(const void *data, size_t bytes)
{
    size_t into_page = (uintptr_t)data % (size_t)getpagesize();
    return msync((char *)data - into_page, into_page + bytes, MS_ASYNC) == 0;
}

uint64_t contents_of_late_read(const LateRead *read, bool has_arrived)
{
    recorder_lock();
    pending_reads--;
    bool is_untouched = has_arrived && read->data && read->synchronisations == synchronisations &&
                        !has_callbacks && is_still_mapped(read->data, read->bytes);
    uint64_t hash = is_untouched ? hash_if_affordable(read->data, read->bytes) : 0;
    recorder_unlock();
    return hash;
}

void contents_note_synchronisation(void)
{
    recorder_lock();
    synchronisations++;
    recorder_unlock();
}

void contents_note_callback(void)
{
    recorder_lock();
    has_callbacks = true;
    recorder_unlock();
}
