/* Races within a sub-group whose lanes pass barriers of their own. It follows shadow.cl, which finds all others.
 *
 * Time is the group's count of rounds and barriers. An access comes before a lane's present if it is older than the last
 * barrier of all lanes, or than the lane's clock for whoever made it. A cell keeps its last write, and of the other
 * accesses that nothing has followed, those of the lowest and the highest lane. So what is found is a race. One can
 * only be missed where a mask has gaps, and names both of those lanes but not one between them. */
#define oc_now() (oc_round + oc_barriers + 1)
#define oc_clocks_of(item) ((__global uint *)oc_slot + (item) * OC_LANES)

__attribute__((noinline)) static void oc_join_clocks(__global uint *clocks, uint own, ulong lanes, uint now)
{
    for (uint other = 0; other < OC_LANES; other++) {
        uint known = now;
        if (!oc_has_lane(lanes, other)) {
            known = 0;
            oc_each_lane(lane, lanes)
                known = max(known, clocks[lane * OC_LANES + other]);
        }
        clocks[own * OC_LANES + other] = known;
    }
}

/* After a barrier of the lanes, or of the whole group. */
#define oc_order_lanes(flags, mask) \
    oc_lane_barriers++; \
    if (!(oc_lanes_beside(oc_item()) & ~(ulong)(mask))) { \
        oc_local_since = (flags) & 1 ? oc_now() : oc_local_since; \
        oc_global_since = (flags) & 6 ? oc_now() : oc_global_since; \
    } else if (OC_ORDERS_SOME_LANES && oc_shadow_control[OC_SHADOW_SLOT_WORDS]) \
        oc_join_clocks(oc_clocks_of(oc_first_item(oc_item())), oc_item() % OC_LANES, \
                       (mask) & oc_lanes_beside(oc_item()), oc_now())

/* A record of an access has, from its low bits up: log2 of its type, a hash of its value, its number, its time, and the
 * low bits of who made it. */
#define OC_RECORD_HASH_SHIFT 2
#define OC_RECORD_ACCESS_SHIFT 12
#define OC_RECORD_TIME_SHIFT (OC_RECORD_ACCESS_SHIFT + OC_SHADOW_ACCESS_BITS)
#define OC_RECORD_TIME_MASK ((1U << 22) - 1)
#define OC_RECORD_WHO_SHIFT (OC_RECORD_TIME_SHIFT + 22)

/* Whether it is another lane's of the same sub-group, and nothing orders it. */
static bool oc_is_rival(ulong record, ulong own, oc_visit visit, uint lane_mask)
{
    uint who = record >> OC_RECORD_WHO_SHIFT, apart = (record ^ own) >> OC_RECORD_WHO_SHIFT;
    uint time = record >> OC_RECORD_TIME_SHIFT & OC_RECORD_TIME_MASK;
    return apart && apart <= lane_mask && time >= visit.since &&
           (!OC_ORDERS_SOME_LANES || time >= visit.clocks[who & lane_mask]);
}

static void oc_judge_rival(__global ulong *shadow, __global const ulong *control, oc_visit visit, ulong cell,
                           ulong record, ulong own)
{
    uint type = visit.touch & OC_TOUCH_TYPES, other = 1U << (record & 3), item_bits = control[OC_SHADOW_ITEM_BITS];
    bool differs = type & other & OC_TOUCH_WRITE && (record ^ own) >> OC_RECORD_HASH_SHIFT & OC_HASH_MASK;
    uint race = differs || other & oc_harmful_with(type) ? OC_RACE_OF_LANES
                : other & oc_benign_with(type)           ? OC_RACE_BENIGN_OF_LANES
                                                         : OC_NO_RACE;
    if (race == OC_NO_RACE)
        return;
    oc_report(shadow, control, visit, cell, race);
    ulong lanes = (ulong)visit.who << OC_SHADOW_LANE_BITS | (record >> OC_RECORD_WHO_SHIFT & oc_lane_mask(item_bits));
    ulong first = record >> OC_RECORD_ACCESS_SHIFT & ((1U << OC_SHADOW_ACCESS_BITS) - 1);
    if (control[OC_SHADOW_WATCHED_RACE] == race + 1 && oc_key(race, visit, item_bits, cell) == control[OC_SHADOW_WATCHED_KEY])
        oc_raise(shadow + OC_FINDING_LANE_PAIR,
                 ~((lanes << OC_SHADOW_ACCESS_BITS | first) << OC_SHADOW_ACCESS_BITS | visit.access));
}

/* Each access first leaves its own record and then looks at the others, so of two at once, one sees the other. */
__attribute__((noinline)) static void oc_visit_lanes(__global ulong *shadow, __global const ulong *control,
                                                     volatile __global ulong *words, oc_visit visit, ulong cell)
{
    if (visit.time > OC_RECORD_TIME_MASK)
        oc_raise(shadow + OC_FINDING_LANES_WRAPPED, 1);
    uint type = visit.touch & OC_TOUCH_TYPES, lane_mask = oc_lane_mask(control[OC_SHADOW_ITEM_BITS]);
    ulong own = (ulong)visit.who << OC_RECORD_WHO_SHIFT | (ulong)(visit.time & OC_RECORD_TIME_MASK) << OC_RECORD_TIME_SHIFT |
                visit.access << OC_RECORD_ACCESS_SHIFT | oc_value_hash(visit.value) << OC_RECORD_HASH_SHIFT | (31 - clz(type));
    for (uint step = 0; step < OC_CELL_WORDS - 1; step++) {
        uint k = type == OC_TOUCH_WRITE ? OC_CELL_LAST_WRITE + step : OC_CELL_HIGHEST_READ - step;
        ulong old, seen = words[k];
        bool is_rival, replaces;
        do {
            old = seen;
            is_rival = oc_is_rival(old, own, visit, lane_mask);
            replaces = type == OC_TOUCH_WRITE ? k == OC_CELL_LAST_WRITE
                                              : k != OC_CELL_LAST_WRITE && (!is_rival || (k == OC_CELL_LOWEST_READ) == (own < old));
        } while (replaces && old != own && (seen = atom_cmpxchg(words + k, old, own)) != old);
        if (is_rival)
            oc_judge_rival(shadow, control, visit, cell, old, own);
    }
}
