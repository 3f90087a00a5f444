/* What a checked kernel calls; src/model/shadow.h has the layout. Races are decided by
 * happens-before, so the order in which work-items really run makes no difference. */
#define oc_shadow_control (oc_control + OC_SHADOW_CONTROL)
#define oc_entry(object) (oc_shadow_control + OC_SHADOW_ENTRIES + (object) * OC_ENTRY_WORDS)

/* Neighbours are the likeliest to race, so some of those join the groups of the probe. */
#define oc_is_neighbour() \
    (oc_group() < oc_shadow_control[OC_SHADOW_LEADING_GROUPS] || oc_group() + 2 >= oc_groups() || \
     (get_group_id(0) | get_group_id(1) | get_group_id(2)) < 2)

/* print_shadow.c declares the variables. The clocks count barriers: those that order each kind of memory, and all. */
#define oc_open_shadow() \
    oc_who = (uint)(oc_group() << oc_shadow_control[OC_SHADOW_ITEM_BITS] | oc_item()) & OC_WHO_MASK; \
    oc_local_since = oc_global_since = 1; \
    oc_slot = oc_shadow
#define oc_barriers_passed() (oc_barriers + oc_lane_barriers)
#define oc_pass_barrier(flags) \
    (oc_local_clock += ((flags) & 1) != 0, oc_global_clock += ((flags) & 2) != 0, \
     oc_image_clock += ((flags) & 6) != 0, oc_barriers++)

/* Events count from 1, and the last 32 have a bit each in oc_pending. A copy that joins an event
 * which is over gets a new one, and since the kernel may drop that, any wait ends it. */
#define oc_same_event(event) (event)
#define oc_event_bit(event) ((uint)(event) ? 1U << ((uint)(event) & 31) : 0)
#define oc_start_copy(joined) \
    (oc_event = oc_pending & oc_event_bit(joined) ? (uint)(joined) : ++oc_events, \
     oc_nameless |= (joined) && oc_event != (uint)(joined) ? oc_event_bit(oc_event) : 0, \
     oc_pending |= oc_event_bit(oc_event), oc_event)
#define oc_end_copy(event) (oc_pending &= ~oc_event_bit(event))
#define oc_await(all) (oc_pending &= (all) ? 0 : ~oc_nameless, oc_nameless = 0)

#define OC_WHO_MASK ((1U << OC_SHADOW_WHO_BITS) - 1)
#define OC_CLOCK_MASK ((1U << OC_SHADOW_CLOCK_BITS) - 1)
#define OC_SLOT_TRIES (1U << 22)

static void oc_raise(volatile __global ulong *word, ulong value)
{
    ulong old, seen = *word;
    do
        old = seen;
    while (old < value && (seen = atom_cmpxchg(word, old, value)) != old);
}

__attribute__((noinline)) static void oc_lock_slot(__global ulong *shadow, __global const ulong *control,
                                                   uint group, uint items)
{
    uint slots = control[OC_SHADOW_SLOTS];
    if (!control[OC_SHADOW_SLOT_WORDS])
        return;
    for (uint tries = 0; tries < OC_SLOT_TRIES; tries++) {
        volatile __global ulong *lock = shadow + control[OC_SHADOW_LOCKS_AT] + (group + tries) % slots;
        ulong seen = *lock;
        if (!(uint)seen && atom_cmpxchg(lock, seen, upsample(group + 1, items)) == seen)
            return;
    }
    oc_raise(shadow + OC_FINDING_NO_SLOT, 1);
}

/* Not through local memory, of which the kernel may need every byte. */
__attribute__((noinline)) static uint oc_find_slot(volatile __global ulong *shadow, __global const ulong *control,
                                                   uint group)
{
    uint slots = control[OC_SHADOW_SLOT_WORDS] ? control[OC_SHADOW_SLOTS] : 0;
    for (uint tries = 0; tries < slots; tries++)
        if (shadow[control[OC_SHADOW_LOCKS_AT] + (group + tries) % slots] >> 32 == group + 1)
            return (group + tries) % slots;
    return 0;
}

__attribute__((noinline)) static void oc_wipe(__global ulong *words, uint count, uint item, uint items)
{
    for (uint i = item; i < count; i += items)
        words[i] = 0;
}

/* A barrier follows each of these two. */
#define oc_take_slot() \
    if (oc_item() == 0) \
        oc_lock_slot(oc_shadow, oc_shadow_control, oc_group(), oc_items())
#define oc_clear_slot() \
    (oc_slot_number = oc_find_slot(oc_shadow, oc_shadow_control, oc_group()), \
     oc_slot += oc_shadow_control[OC_SHADOW_SLOTS_AT] + oc_slot_number * oc_shadow_control[OC_SHADOW_SLOT_WORDS], \
     oc_wipe(oc_slot, oc_shadow_control[OC_SHADOW_SLOT_WORDS], oc_item(), oc_items()))

__attribute__((noinline)) static void oc_leave(__global ulong *shadow, __global const ulong *control, uint slot,
                                               uint open_copy)
{
    if (open_copy)
        oc_raise(shadow + OC_FINDING_UNAWAITED, open_copy);
    if (!control[OC_SHADOW_SLOT_WORDS])
        return;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atom_dec((volatile __global ulong *)shadow + control[OC_SHADOW_LOCKS_AT] + slot);
}
#define oc_close_shadow() oc_leave(oc_shadow, oc_shadow_control, oc_slot_number, \
                                   oc_pending ? oc_copy_of[31 - clz(oc_pending)] : 0)

/* A shadow word has, from its low bits up: the types of access that the cell has ever had; those
 * since the group's last barrier; flags; a hash of the last value; the clock; and who came first. */
#define OC_RECENT_SHIFT 4
#define OC_MANY_GROUPS (1U << 8)
#define OC_MANY_ITEMS (1U << 9)     /* since the last barrier */
#define OC_VARIED (1U << 10)        /* different values were written */
#define OC_VARIED_RECENTLY (1U << 11)
#define OC_IN_FLIGHT (1U << 12)     /* a copy has it, and the clock is its event */
#define OC_HASH_SHIFT 13
#define OC_HASH_MASK 1023U
#define OC_CLOCK_SHIFT 23
#define OC_WHO_SHIFT (64 - OC_SHADOW_WHO_BITS)
#define OC_NO_RACE OC_N_RACE_CLASSES

typedef struct {
    uint access, touch, object, who, clock, event, events, pending, barriers, value;
#if OC_ORDERS_LANES
    uint time, since;
    __global uint *clocks;
#endif
} oc_visit;
#define oc_value_hash(value) ((value) * 0x9e3779b1U >> 22)

/* lane_order.cl has the rest. */
#if OC_ORDERS_LANES
#define oc_lane_mask(item_bits) ((OC_LANES - 1) & ((1U << (item_bits)) - 1))
#define oc_lane_time(touch) oc_now(), (touch) & OC_TOUCH_LOCAL ? oc_local_since : oc_global_since, oc_clocks_of(oc_item())
static void oc_visit_lanes(__global ulong *shadow, __global const ulong *control, volatile __global ulong *words,
                           oc_visit visit, ulong cell);
#else
#define oc_lane_mask(item_bits) 0U
#define oc_lane_time(touch)
#define oc_visit_lanes(shadow, control, words, visit, cell)
#endif

/* A work-item that lags behind has not yet started the copy that another has. */
static bool oc_is_over(uint event, oc_visit visit)
{
    uint age = (visit.events - event) & OC_CLOCK_MASK;
    return age < OC_CLOCK_MASK - 32 && (age >= 32 || !(visit.pending >> (event & 31) & 1));
}

static uint oc_harmful_with(uint type)
{
    return type == OC_TOUCH_READ     ? OC_TOUCH_WRITE | OC_TOUCH_ATOMIC
           : type == OC_TOUCH_WRITE  ? OC_TOUCH_READ | OC_TOUCH_ATOMIC | OC_TOUCH_PEEK
           : type == OC_TOUCH_ATOMIC ? OC_TOUCH_READ | OC_TOUCH_WRITE
                                     : OC_TOUCH_WRITE;
}

static uint oc_benign_with(uint type)
{
    return type == OC_TOUCH_WRITE ? type : type == OC_TOUCH_READ ? 0 : type ^ (OC_TOUCH_ATOMIC | OC_TOUCH_PEEK);
}

/* The word after one more access, and the class of the race that this makes. */
static ulong oc_step(ulong word, oc_visit visit, uint item_bits, uint *race)
{
    visit.who &= ~oc_lane_mask(item_bits);
    uint type = visit.touch & OC_TOUCH_TYPES, ever = word & OC_TOUCH_TYPES;
    uint recent = word >> OC_RECENT_SHIFT & OC_TOUCH_TYPES, flags = word & (31U << 8);
    uint hash = word >> OC_HASH_SHIFT & OC_HASH_MASK, clock = word >> OC_CLOCK_SHIFT & OC_CLOCK_MASK;
    uint first = ever ? (uint)(word >> OC_WHO_SHIFT) : visit.who;
    bool by_copy = visit.touch & OC_TOUCH_BY_COPY;
    if ((first ^ visit.who) >> item_bits)
        flags |= OC_MANY_GROUPS;
    bool across = flags & OC_MANY_GROUPS;
    /* In a group of one, a copy follows all that came before it. */
    bool is_past = flags & OC_IN_FLIGHT ? oc_is_over(clock, visit)
                                        : clock != (visit.clock & OC_CLOCK_MASK) || (by_copy && !item_bits);
    if (!across && (!ever || is_past)) {
        flags &= ~(OC_MANY_ITEMS | OC_VARIED_RECENTLY | OC_IN_FLIGHT);
        recent = 0;
        first = visit.who;
        clock = visit.clock & OC_CLOCK_MASK;
    }
    if (first != visit.who || by_copy)
        flags |= OC_MANY_ITEMS;
    if (type == OC_TOUCH_WRITE) {
        uint own = oc_value_hash(visit.value);
        if (by_copy || (ever & type && hash != own))
            flags |= OC_VARIED | (by_copy || recent & type ? OC_VARIED_RECENTLY : 0);
        /* Once it no longer matters, an unchanged word spares the atomic. */
        hash = across && flags & OC_VARIED ? hash : own;
    }

    uint others = across ? ever : flags & OC_MANY_ITEMS ? recent : 0;
    bool differs = others & type & OC_TOUCH_WRITE && flags & (across ? OC_VARIED : OC_VARIED_RECENTLY);
    if (differs || others & oc_harmful_with(type))
        *race = across ? OC_RACE_OF_GROUPS : flags & OC_IN_FLIGHT ? OC_RACE_WITH_COPY : OC_RACE_OF_ITEMS;
    else
        *race = !(others & oc_benign_with(type)) ? OC_NO_RACE : across ? OC_RACE_BENIGN_OF_GROUPS : OC_RACE_BENIGN_OF_ITEMS;
    if (by_copy && !across) {
        flags |= OC_IN_FLIGHT;
        clock = visit.event & OC_CLOCK_MASK;
    }
    return (ulong)first << OC_WHO_SHIFT | (ulong)clock << OC_CLOCK_SHIFT | hash << OC_HASH_SHIFT | flags |
           (recent | type) << OC_RECENT_SHIFT | ever | type;
}

static ulong oc_key(uint race, oc_visit visit, uint item_bits, ulong cell)
{
    ulong clock = (race == OC_RACE_WITH_COPY ? visit.event : visit.clock) & OC_CLOCK_MASK;
    if (race == OC_RACE_OF_GROUPS || race == OC_RACE_BENIGN_OF_GROUPS)
        return cell;
    if (visit.touch & OC_TOUCH_LOCAL)
        return ((ulong)(visit.who >> item_bits) << OC_SHADOW_CLOCK_BITS | clock) << OC_KEY_LOCAL_CELL_BITS | cell;
    return clock << OC_KEY_GLOBAL_CELL_BITS | cell;
}

/* Out of line, since it is rare and every access would have a copy. */
__attribute__((noinline)) static void oc_report(__global ulong *shadow, __global const ulong *control,
                                                oc_visit visit, ulong cell, uint race)
{
    uint item_bits = control[OC_SHADOW_ITEM_BITS], watched = control[OC_SHADOW_WATCHED_RACE];
    ulong findings = control[OC_SHADOW_ENTRIES + visit.object * OC_ENTRY_WORDS + OC_ENTRY_FINDINGS];
    if (race != OC_NO_RACE) {
        oc_raise(shadow + findings + race, ~oc_key(race, visit, item_bits, cell));
        if (visit.barriers > OC_CLOCK_MASK)
            oc_raise(shadow + OC_FINDING_WRAPPED, 1);
    }
    if (!watched-- || oc_key(watched, visit, item_bits, cell) != control[OC_SHADOW_WATCHED_KEY] ||
        (watched == OC_RACE_WITH_COPY && race != watched && !(visit.touch & OC_TOUCH_BY_COPY)))
        return;
    __global ulong *record = shadow + control[OC_SHADOW_WITNESSES_AT] + visit.access * 2 * OC_N_WITNESSED;
    for (uint i = 0; i < OC_N_WITNESSED; i++) {
        ulong seen = i == OC_WITNESS_WHO        ? visit.who
                     : i == OC_WITNESS_VALUE    ? (ulong)visit.value << OC_SHADOW_WHO_BITS | visit.who
                     : i == OC_WITNESS_EPOCH    ? visit.clock
                     : i == OC_WITNESS_BARRIERS ? visit.barriers
                                                : visit.object;
        oc_raise(record + 2 * i, ~seen);
        oc_raise(record + 2 * i + 1, seen);
    }
}

/* `count` pieces of `bytes`, `step` bytes apart. Those outside the object are the guards' affair. */
__attribute__((noinline)) static void oc_visit_cells(__global ulong *shadow, __global const ulong *control,
                                                     __global ulong *words, oc_visit visit, ulong offset,
                                                     ulong bytes, ulong count, ulong step)
{
    __global const ulong *entry = control + OC_SHADOW_ENTRIES + visit.object * OC_ENTRY_WORDS;
    uint shift = entry[OC_ENTRY_CELL_SHIFT], item_bits = control[OC_SHADOW_ITEM_BITS];
    ulong first = entry[OC_ENTRY_FIRST_CELL], end = first + entry[OC_ENTRY_CELLS];
    for (offset += entry[OC_ENTRY_ORIGIN]; count-- && offset >> shift < end; offset += step) {
        for (ulong cell = max(offset >> shift, first); cell < end && cell << shift < add_sat(offset, bytes); cell++) {
            volatile __global ulong *word = words + entry[OC_ENTRY_START] + (cell - first) * (OC_ORDERS_LANES ? OC_CELL_WORDS : 1);
            if (!(visit.touch & OC_TOUCH_BY_COPY))
                oc_visit_lanes(shadow, control, word, visit, cell);
            ulong old, next, seen = *word;
            uint race;
            do {
                old = seen;
                next = oc_step(old, visit, item_bits, &race);
            } while (next != old && (seen = atom_cmpxchg(word, old, next)) != old);
            if (race != OC_NO_RACE || control[OC_SHADOW_WATCHED_RACE]) {
                oc_visit blamed = visit;
                blamed.event = race == OC_RACE_WITH_COPY ? (uint)(old >> OC_CLOCK_SHIFT) : visit.event;
                oc_report(shadow, control, blamed, cell, race);
            }
        }
    }
}

#define oc_visit_at(clock, access, touch, object, value, offset, bytes, count, step) \
    if (oc_entry(object)[OC_ENTRY_CELLS]) \
        oc_visit_cells(oc_shadow, oc_shadow_control, (touch) & OC_TOUCH_LOCAL ? oc_slot : oc_shadow, \
                       (oc_visit){access, touch, object, oc_who, clock, oc_event, oc_events, oc_pending, oc_barriers, value, \
                                  oc_lane_time(touch)}, \
                       offset, bytes, count, step)
#define oc_clock_of(touch) ((touch) & OC_TOUCH_LOCAL ? oc_local_clock : oc_global_clock)
#define oc_touch(access, touch, object, value, offset, bytes) \
    oc_visit_at(oc_clock_of(touch), access, touch, object, value, offset, bytes, 1, 0)
#define oc_touch_pixel(access, touch, object, value, pixel) \
    oc_visit_at(oc_image_clock, access, touch, object, value, pixel, 1, 1, 0)
/* Each work-item stands for the share of the copy that it moves. */
#define oc_touch_copy(access, touch, object, offset, bytes, count, stride) \
    oc_copy_of[oc_event & 31] = (access) + 1; \
    oc_visit_at(oc_clock_of(touch), access, touch, object, 0, (offset) + oc_item() * (stride) * (bytes), bytes, \
                (sub_sat((ulong)(count), (ulong)oc_item()) + oc_items() - 1) / oc_items(), oc_items() * (stride) * (bytes))
#define oc_own_value() oc_who
