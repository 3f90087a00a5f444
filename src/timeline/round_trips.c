/* The finding `round-trip`: uploads of data that the device has had before. The recorder hashes
 * only a part of the transfers, so the figures are lower bounds. */
#include "base/units.h"
#include "timeline/hosts.h"
#include "timeline/stages.h"

/* Below this a transfer is a parameter or a flag, and costs little more than its call. */
#define LEAST_BYTES 4096
#define LEAST_REPEATS 2

/* Some bytes, as one process and one device have exchanged them. */
typedef struct {
    uint64_t contents;
    uint64_t bytes;
    uint32_t process;
    uint32_t device;
    bool was_read;     /* else it was uploaded last */
    uint64_t launches; /* of the process, until then */
} Data;

typedef struct {
    Tally uploads;
    uint64_t bytes;
} Waste;

typedef struct {
    Waste returned; /* after it was read */
    Waste repeated;
    Tally all;
    Tally hashed;
} Uploads;

static guint hash_data(const void *data)
{
    return (guint)((const Data *)data)->contents;
}

static gboolean is_same_data(const void *a, const void *b)
{
    const Data *one = a;
    const Data *other = b;
    return one->contents == other->contents && one->bytes == other->bytes &&
           one->process == other->process && one->device == other->device;
}

/* Buffers that start out alike are no waste, so a launch must lie between two uploads. */
static void judge_upload(Uploads *uploads, const RecordedCommand *upload, const Data *now,
                         const Data *earlier)
{
    tally_add(&uploads->hashed, upload);
    if (!earlier || (!earlier->was_read && earlier->launches == now->launches))
        return;
    Waste *waste = earlier->was_read ? &uploads->returned : &uploads->repeated;
    tally_add(&waste->uploads, upload);
    waste->bytes += now->bytes;
}

static Uploads follow_data(const Recording *recording)
{
    Uploads uploads = {0};
    g_autofree ProcessDevices *devices = devices_of_processes(recording);
    g_autofree uint64_t *launches = g_new0(uint64_t, recording->n_processes);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(hash_data, is_same_data, g_free, NULL);
    FOR_EACH (command, recording, commands) {
        launches[command->process] += command->work == WORK_LAUNCH;
        bool is_upload = command->work == WORK_WRITE || command->work == WORK_CREATE;
        if ((!is_upload && command->work != WORK_READ) || command->transfer.bytes < LEAST_BYTES)
            continue;
        if (is_upload)
            tally_add(&uploads.all, command);
        /* Among several devices, a creation does not tell which it is for. */
        ProcessDevices used = devices[command->process];
        uint32_t device = command->queue != NO_INDEX ? recording->queues[command->queue].device
                          : used.count == 1          ? used.last
                                                     : NO_INDEX;
        if (!command->contents || device == NO_INDEX)
            continue;
        Data data = {command->contents, command->transfer.bytes,   command->process, device,
                     !is_upload,        launches[command->process]};
        if (is_upload)
            judge_upload(&uploads, command, &data, g_hash_table_lookup(seen, &data));
        g_hash_table_add(seen, g_memdup2(&data, sizeof data));
    }
    return uploads;
}

static void tell(Timeline *timeline, const Uploads *uploads, const Waste *waste, const char *what,
                 const char *remedy)
{
    /* Whether it matters is judged as if the uploads without a hash were like the others. */
    double share = (double)waste->uploads.ns / (double)MAX(uploads->hashed.ns, 1);
    if (waste->uploads.count < LEAST_REPEATS ||
        !is_worth_telling(timeline, (int64_t)(share * (double)uploads->all.ns)))
        return;
    bool is_sample = uploads->hashed.count < uploads->all.count;
    GString *message = g_string_new(is_sample ? "at least " : "");
    g_string_append_printf(
        message, "%s uploads sent %s, %s in %s", grouped(waste->uploads.count).text, what,
        in_bytes((double)waste->bytes).text, in_time(in_ms(waste->uploads.ns)).text);
    if (is_sample)
        g_string_append_printf(
            message, "; only %s of the %s uploads, which took %s in all, were compared",
            grouped(uploads->hashed.count).text, grouped(uploads->all.count).text,
            in_time(in_ms(uploads->all.ns)).text);
    *list_add(timeline, findings) = (HostFinding){"round-trip", g_string_free(message, false),
                                                  g_strdup(remedy), true, waste->uploads.ns};
}

void find_round_trips(Timeline *timeline)
{
    Uploads uploads = follow_data(timeline->recording);
    tell(timeline, &uploads, &uploads.returned, "back unchanged what had been read from the device",
         "Leave the data on the device, and give its buffer to the next kernel. If the host does "
         "not need the data, the reads can go too.");
    tell(timeline, &uploads, &uploads.repeated, "the same data as an earlier one",
         "Upload it once and keep the buffer. If a kernel overwrites it, restore it on the device "
         "with clEnqueueCopyBuffer or clEnqueueFillBuffer.");
}
