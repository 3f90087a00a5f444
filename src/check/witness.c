#include "check/witness.h"

#define WHO_MASK ((UINT64_C(1) << SHADOW_WHO_BITS) - 1)

static bool is_across_groups(RaceClass race)
{
    return race == RACE_OF_GROUPS || race == RACE_BENIGN_OF_GROUPS;
}

static bool writes_same_value(const Witness *a, const Witness *b)
{
    const Extremes *first = &a->seen[WITNESS_VALUE];
    const Extremes *second = &b->seen[WITNESS_VALUE];
    return !((a->access->touch | b->access->touch) & TOUCH_BY_COPY) &&
           MIN(first->least, second->least) >> SHADOW_WHO_BITS ==
               MAX(first->most, second->most) >> SHADOW_WHO_BITS;
}

/* What it means if two work-items make these two accesses with nothing between them. */
static Verdict conflict_of(const Witness *a, const Witness *b)
{
    unsigned types = (a->access->touch | b->access->touch) & TOUCH_TYPES;
    if (types == TOUCH_WRITE)
        return writes_same_value(a, b) ? VERDICT_BENIGN : VERDICT_FOUND;
    if (types == (TOUCH_ATOMIC | TOUCH_PEEK))
        return a->access->is_atomic_load || b->access->is_atomic_load ? VERDICT_NONE
                                                                      : VERDICT_BENIGN;
    return (types & TOUCH_WRITE) || types == (TOUCH_ATOMIC | TOUCH_READ) ? VERDICT_FOUND
                                                                         : VERDICT_NONE;
}

/* Two different writers are best shown with different values. Returns whether there are two. */
static bool choose_items(Witness *a, Witness *b, unsigned ignored_bits)
{
    bool are_writes = ((a->access->touch | b->access->touch) & TOUCH_TYPES) == TOUCH_WRITE;
    for (int by_value = are_writes; by_value >= 0; by_value--) {
        const Extremes *first = &a->seen[by_value ? WITNESS_VALUE : WITNESS_WHO];
        const Extremes *second = &b->seen[by_value ? WITNESS_VALUE : WITNESS_WHO];
        const uint64_t pairs[][2] = {{first->least, second->least},
                                     {first->least, second->most},
                                     {first->most, second->least},
                                     {first->most, second->most}};
        for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
            a->who = pairs[i][0] & WHO_MASK;
            b->who = pairs[i][1] & WHO_MASK;
            if ((a->who ^ b->who) >> ignored_bits &&
                (!by_value || (pairs[i][0] ^ pairs[i][1]) >> SHADOW_WHO_BITS))
                return true;
        }
    }
    return false;
}

/* Work-items that differ only in these low bits count as one for such a race. */
static unsigned bits_ignored(const Trial *trial, RaceClass race)
{
    const Facts *facts = trial->build->program->facts;
    unsigned item_bits = shadow_item_bits(&trial->launch->geometry);
    return is_across_groups(race) ? item_bits
           : facts->orders_lanes  ? MIN(item_bits, g_bit_storage(facts->sub_group_size) - 1)
                                  : 0;
}

static unsigned flags_between(const Witness *a, const Witness *b)
{
    return (a->access->releases & b->access->acquires) |
           (b->access->releases & a->access->acquires);
}

static Verdict judge(const Trial *trial, RaceClass race, Witness *a, Witness *b)
{
    bool across = is_across_groups(race);
    bool by_copy = (a->access->touch | b->access->touch) & TOUCH_BY_COPY;
    /* The shadow's clocks wrap, and the witnesses' do not. */
    bool same_epoch = a->seen[WITNESS_EPOCH].least <= b->seen[WITNESS_EPOCH].most &&
                      b->seen[WITNESS_EPOCH].least <= a->seen[WITNESS_EPOCH].most;
    bool are_two = choose_items(a, b, bits_ignored(trial, race));
    bool is_unordered = across ? are_two
                        : race == RACE_WITH_COPY
                            ? by_copy && a->access != b->access
                            : same_epoch && (are_two || (by_copy && a->access != b->access));
    Verdict verdict = is_unordered ? conflict_of(a, b) : VERDICT_NONE;
    bool may_be_ordered =
        (flags_between(a, b) & (across ? FLAG_ACROSS_GROUPS : FLAG_WITHIN_GROUP)) ||
        (!across && trial->build->program->facts->has_sub_group_barriers);
    return verdict == VERDICT_FOUND && may_be_ordered && race != RACE_WITH_COPY ? VERDICT_POSSIBLE
                                                                                : verdict;
}

static void set_pair(Race *race, Verdict verdict, Witness a, Witness b)
{
    bool is_swapped = a.access->place.line > b.access->place.line;
    race->verdict = verdict;
    race->pair[is_swapped] = a;
    race->pair[!is_swapped] = b;
}

/* Only the kernel knows the order of lanes, so it names the two itself. */
static void take_lanes(const Trial *trial, Race *race)
{
    const Facts *facts = trial->build->program->facts;
    uint64_t found = ~shadow_finding(trial, FINDING_LANE_PAIR);
    race->verdict = VERDICT_NONE;
    if (found == UINT64_MAX)
        return;
    Witness pair[2] = {0};
    for (size_t i = 0; i < 2; i++, found >>= SHADOW_ACCESS_BITS) {
        pair[i].access = &facts->shared_accesses[found % (1U << SHADOW_ACCESS_BITS)];
        pair[i].seen[WITNESS_OBJECT].most = race->owner;
    }
    unsigned ignored = bits_ignored(trial, race->race);
    pair[0].who = found >> SHADOW_LANE_BITS;
    pair[1].who = pair[0].who >> ignored << ignored | found % (1U << SHADOW_LANE_BITS);
    Verdict verdict =
        flags_between(&pair[0], &pair[1]) & FLAG_WITHIN_GROUP ? VERDICT_POSSIBLE : VERDICT_FOUND;
    set_pair(race, race->race == RACE_OF_LANES ? verdict : conflict_of(&pair[0], &pair[1]), pair[1],
             pair[0]);
}

void witness_choose(const Trial *trial, Race *race)
{
    if (race_is_of_lanes(race)) {
        take_lanes(trial, race);
        return;
    }
    const Facts *facts = trial->build->program->facts;
    g_autoptr(GArray) witnesses = g_array_new(false, false, sizeof(Witness));
    for (size_t i = 0; i < facts->n_shared_accesses; i++) {
        Witness witness = {&facts->shared_accesses[i]};
        if (shadow_witness(trial, i, witness.seen))
            g_array_append_val(witnesses, witness);
    }
    race->verdict = VERDICT_NONE;
    for (size_t i = 0; i < witnesses->len; i++) {
        for (size_t k = i; k < witnesses->len; k++) {
            Witness a = g_array_index(witnesses, Witness, i);
            Witness b = g_array_index(witnesses, Witness, k);
            Verdict verdict = judge(trial, race->race, &a, &b);
            if (verdict > race->verdict)
                set_pair(race, verdict, a, b);
        }
    }
}
