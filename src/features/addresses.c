/* A sample is scaled object by object, and a shared buffer is one object. An address that only one
 * traced work-group used stands for as many as there are groups like it; one that several used
 * stands for itself. No object has more addresses than its size allows. What most groups use keeps
 * its share of the accesses, and the object's other addresses spread theirs. */
#include "features/addresses.h"

#include "trace/buffers.h"

#include <math.h>

typedef struct {
    uint64_t address;
    uint32_t group;
    Use ways;
} Access;

struct Addresses {
    const Capture *capture;
    Buffers *buffers;
    size_t n_objects;
    GArray *uses;
    uint64_t *grain;   /* per object: its smallest access */
    uint32_t n_groups; /* which are numbered from 1 */
    double item_scale;
};

Addresses *addresses_new(const Capture *capture)
{
    size_t n_objects = capture->program->facts->n_objects;
    Addresses *addresses = g_new0(Addresses, 1);
    *addresses =
        (Addresses){capture, buffers_new(capture->program, capture->launch), n_objects,
                    g_array_new(false, false, sizeof(Access)), g_new0(uint64_t, n_objects)};
    return addresses;
}

void addresses_free(Addresses *addresses)
{
    if (!addresses)
        return;
    buffers_free(addresses->buffers);
    g_array_unref(addresses->uses);
    g_free(addresses->grain);
    g_free(addresses);
}

static const MemoryObject *object_at(const Addresses *addresses, size_t id)
{
    return &addresses->capture->program->facts->objects[id];
}

static void add_use(Addresses *addresses, const Event *event, uint64_t address, uint64_t size,
                    uint32_t group)
{
    if (address_object(address) >= addresses->n_objects)
        return;
    address = buffers_locate(addresses->buffers, address);
    uint64_t *grain = &addresses->grain[address_object(address)];
    *grain = *grain ? MIN(*grain, size) : size;
    addresses->n_groups = MAX(addresses->n_groups, group);
    Access use = {address, group, event->reads * USE_READ | event->writes * USE_WRITE};
    g_array_append_val(addresses->uses, use);
}

static void add_pixel(Addresses *addresses, const Event *event, const uint64_t *words,
                      uint32_t group)
{
    const Launch *launch = addresses->capture->launch;
    size_t arg = object_at(addresses, address_object(words[0]))->arg;
    const uint64_t *extent = launch->bindings[arg].extent;
    uint64_t size = launch_element_size(launch, arg);
    uint64_t pixel = 0;
    for (size_t axis = event->words - 1; axis-- > 0;)
        pixel =
            pixel * extent[axis] + CLAMP((int64_t)words[1 + axis], 0, (int64_t)extent[axis] - 1);
    add_use(addresses, event, words[0] + pixel * size, size, group);
}

void addresses_add(Addresses *addresses, const Event *event, const uint64_t *words, uint32_t group,
                   bool is_first_item)
{
    if (words[0] == NO_ADDRESS)
        return;
    if (event->kind == EVENT_IMAGE)
        add_pixel(addresses, event, words, group);
    else if (event->by_group)
        for (uint64_t i = 0; is_first_item && i < words[1]; i++)
            add_use(addresses, event, words[0] + i * words[2] * event->size, event->size, group);
    else if (!event->is_counted || words[1] > 0)
        add_use(addresses, event, words[0], event->size * (event->is_counted ? words[1] : 1),
                group);
}

/* Of one object, in the sample. */
typedef struct {
    double addresses;
    double unshared;
    double common; /* those that most groups use */
    double accesses;
    double common_accesses;
    double weight; /* the sum of n log n over its addresses' accesses */
    double scale;  /* addresses of the launch per address here that is not common */
} Tally;

typedef struct {
    size_t object;
    double accesses;
    bool is_common;
} Share;

static double scale_of(const Addresses *addresses, size_t id, const Tally *tally, Use ways,
                       unsigned skipped)
{
    const MemoryObject *object = object_at(addresses, id);
    if (tally->addresses == tally->common || object->space == SPACE_LOCAL)
        return 1;
    uint64_t bytes = buffers_usable_bytes(addresses->buffers, id, ways);
    double most = ceil((double)bytes / (double)MAX(addresses->grain[id], UINT64_C(1) << skipped));
    double scaled = tally->addresses + (addresses->item_scale - 1) * tally->unshared;
    return fmax((fmin(scaled, most) - tally->common) / (tally->addresses - tally->common), 1);
}

/* `shares` gets each address, unless it is NULL. */
static Tally *tally_objects(const Addresses *addresses, Use ways, unsigned skipped, GArray *shares)
{
    Tally *all = g_new0(Tally, addresses->n_objects);
    /* Per group, the first use of the last address that it used. */
    g_autofree const Access **met = g_new0(const Access *, addresses->n_groups + 1);
    const Access *end = (const Access *)addresses->uses->data + addresses->uses->len;
    for (const Access *use = (const Access *)addresses->uses->data; use < end;) {
        uint64_t address = use->address;
        const Access *first = use;
        uint32_t groups = 0;
        Share share = {address_object(address), 0};
        for (; use < end && use->address >> skipped == address >> skipped; use++) {
            if (!(use->ways & ways))
                continue;
            groups += met[use->group] != first;
            met[use->group] = first;
            share.accesses += __builtin_popcount(use->ways & ways);
        }
        if (groups == 0)
            continue;
        share.is_common = groups > 1 && groups > addresses->n_groups / 2;
        Tally *tally = &all[share.object];
        tally->addresses++;
        tally->unshared += groups == 1;
        tally->common += share.is_common;
        tally->common_accesses += share.is_common * share.accesses;
        tally->accesses += share.accesses;
        tally->weight += share.accesses * log2(share.accesses);
        if (shares)
            g_array_append_val(shares, share);
    }
    for (size_t id = 0; id < addresses->n_objects; id++)
        all[id].scale = scale_of(addresses, id, &all[id], ways, skipped);
    return all;
}

typedef struct {
    double addresses; /* of the launch */
    double accesses;  /* in the sample */
    double entropy;
} Totals;

static Totals totals_of(const Addresses *addresses, Use ways, unsigned skipped)
{
    g_autofree Tally *all = tally_objects(addresses, ways, skipped, NULL);
    Totals totals = {0};
    for (size_t id = 0; id < addresses->n_objects; id++) {
        totals.addresses += all[id].common + (all[id].addresses - all[id].common) * all[id].scale;
        totals.accesses += all[id].accesses;
    }
    for (size_t id = 0; totals.accesses > 0 && id < addresses->n_objects; id++)
        totals.entropy += (all[id].accesses * log2(totals.accesses) - all[id].weight +
                           (all[id].accesses - all[id].common_accesses) * log2(all[id].scale)) /
                          totals.accesses;
    totals.addresses = round(totals.addresses);
    return totals;
}

static double share_scale(const Share *share, const Tally *all)
{
    return share->is_common ? 1 : all[share->object].scale;
}

static int busier_first(const void *first, const void *second, void *all)
{
    const Share *a = first;
    const Share *b = second;
    double left = a->accesses / share_scale(a, all);
    double right = b->accesses / share_scale(b, all);
    return (left < right) - (left > right);
}

static double footprint_of_most(const Addresses *addresses, double accesses)
{
    g_autoptr(GArray) shares = g_array_new(false, false, sizeof(Share));
    g_autofree Tally *all = tally_objects(addresses, USE_ANY, 0, shares);
    g_array_sort_with_data(shares, busier_first, all);
    double footprint = 0;
    double left = 9 * accesses / 10;
    for (size_t i = 0; i < shares->len && left > 0; i++) {
        const Share *share = &g_array_index(shares, Share, i);
        footprint += share_scale(share, all) * fmin(left / share->accesses, 1);
        left -= share->accesses;
    }
    return ceil(footprint - 1e-6);
}

static int by_address(const void *first, const void *second)
{
    const Access *a = first;
    const Access *b = second;
    return (a->address > b->address) - (a->address < b->address);
}

AiwcMemory addresses_measure(Addresses *addresses, double item_scale, const AiwcCounted *counted)
{
    addresses->item_scale = item_scale;
    g_array_sort(addresses->uses, by_address);
    Totals all = totals_of(addresses, USE_ANY, 0);
    AiwcMemory memory = {
        .unique_reads = fmin(totals_of(addresses, USE_READ, 0).addresses, (double)counted->reads),
        .unique_writes =
            fmin(totals_of(addresses, USE_WRITE, 0).addresses, (double)counted->writes),
        .entropy = {fmax(all.entropy, 0)},
    };
    memory.footprint = fmin(all.addresses, memory.unique_reads + memory.unique_writes);
    memory.footprint_90 = fmin(footprint_of_most(addresses, all.accesses), memory.footprint);
    for (unsigned skipped = 1; skipped <= MOST_SKIPPED_BITS; skipped++)
        memory.entropy[skipped] = fmax(totals_of(addresses, USE_ANY, skipped).entropy, 0);
    return memory;
}
