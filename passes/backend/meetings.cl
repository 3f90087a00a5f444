/* How work-items meet where sub-groups are emulated, or where barriers ignore those that have returned.
 * passes/transform/meetings.c has the design, and print_meetings.c sets the capitals and declares the variables.
 * A file may hold several plain kernels, each with a copy of this. */
#ifndef OC_MEETINGS
#define OC_MEETINGS

#define oc_lowest_lanes(count) ((count) < 64 ? (1UL << (count)) - 1 : ~0UL)
#define oc_lowest_lane(lanes) popcount(~(ulong)(lanes) & ((lanes) - 1))
#define oc_highest_lane(lanes) (63 - clz((ulong)(lanes)))
#define oc_count_lanes(lanes) popcount((ulong)(lanes))
#define oc_has_lane(lanes, lane) ((lane) < 64 && (ulong)(lanes) >> (lane) & 1)
#define oc_first_item(item) ((uint)(item) & -OC_LANES)
#define oc_sub_group_size(item) min((uint)oc_items() - oc_first_item(item), (uint)OC_LANES)
#define oc_sub_group_count(size) ((oc_items() + (size) - 1) / (size))
#define oc_lanes_beside(item) oc_lowest_lanes(oc_sub_group_size(item))
#define oc_each_lane(lane, lanes) for (ulong oc_rest = (lanes), lane; lane = oc_lowest_lane(oc_rest), oc_rest; oc_rest &= oc_rest - 1)

/* A key says what a lane waits for, and is replaced by the answer. */
#define oc_attendance(key) ((key) >> OC_NUMBER_BITS)
#define OC_RELEASED (OC_FINISHED - 1)
#define OC_STUCK (OC_FINISHED - 2)

/* Folds count from 0: add, mul, min, max, and, or, xor. Each starts from its identity, for want of any lane. */
#define OC_FOLD_REALS(name, word, real, bits) \
    static ulong name(__local word *mail, ulong lanes, uint fold) \
    { \
        real sum = fold < 2 ? (lanes && !fold ? -0.0f : fold) : fold == 2 ? INFINITY : -INFINITY; \
        oc_each_lane(lane, lanes) { \
            real x = as_##real((bits)mail[lane]); \
            sum = fold == 0 ? sum + x : fold == 1 ? sum * x : fold == 2 ? fmin(sum, x) : fmax(sum, x); \
        } \
        return as_##bits(sum); \
    }

/* oc_schedule answers the lanes of one sub-group. Meetings that are complete go first, since their lanes may be on the
 * way to any other. Then go the active lanes that lag furthest behind. Else the lanes wait for each other for ever. */
#define OC_MAIL_FUNCTIONS(word) \
    OC_FOLD_REALS(oc_fold_floats_##word, word, float, uint) \
    static ulong oc_fold_integers_##word(__local word *mail, ulong lanes, uint fold) \
    { \
        word sum = fold == 2 || fold == 4 ? (word)-1 : fold == 1; \
        oc_each_lane(lane, lanes) { \
            word x = mail[lane]; \
            sum = fold == 0 ? sum + x : fold == 1 ? sum * x : fold == 2 ? min(sum, x) : fold == 3 ? max(sum, x) \
                : fold == 4 ? sum & x : fold == 5 ? sum | x : sum ^ x; \
        } \
        return sum; \
    } \
    static ulong oc_matching_##word(__local word *mail, ulong lanes, word value) \
    { \
        ulong same = 0; \
        oc_each_lane(lane, lanes) \
            same |= (ulong)(mail[lane] == value) << lane; \
        return same; \
    } \
    static void oc_answer_##word(__local uint *keys, __local word *masks, ulong lanes, uint answer) \
    { \
        oc_each_lane(lane, lanes) { \
            keys[lane] = answer; \
            masks[lane] &= lanes; \
        } \
    } \
    __attribute__((noinline)) static void oc_schedule_##word(__local uint *keys, __local word *masks, uint size, uint stuck) \
    { \
        ulong waiting = 0, finished = 0, laggards = 0; \
        for (uint lane = 0; lane < size; lane++) { \
            finished |= (ulong)(keys[lane] == OC_FINISHED) << lane; \
            waiting |= (ulong)(keys[lane] != OC_FINISHED && keys[lane]) << lane; \
        } \
        uint least = OC_FINISHED; \
        bool has_moved = false; \
        for (ulong left = waiting, peers; left; left &= ~peers) { \
            uint key = keys[oc_lowest_lane(left)]; \
            word mask = masks[oc_lowest_lane(left)]; \
            peers = 0; \
            oc_each_lane(lane, left) \
                peers |= (ulong)(keys[lane] == key && masks[lane] == mask) << lane; \
            ulong awaited = mask & oc_lowest_lanes(size) & ~(oc_attendance(key) == OC_ATTEND_NAMED ? finished : 0); \
            if (oc_attendance(key) != OC_ATTEND_ACTIVE && !(awaited & ~peers)) { \
                oc_answer_##word(keys, masks, peers, OC_RELEASED); \
                has_moved = true; \
            } else if (oc_attendance(key) == OC_ATTEND_ACTIVE ? key < least : !laggards) { \
                least = oc_attendance(key) == OC_ATTEND_ACTIVE ? key : least; \
                laggards = peers; \
            } \
        } \
        if (!has_moved) \
            oc_answer_##word(keys, masks, laggards, least == OC_FINISHED ? stuck : OC_RELEASED); \
    }
OC_MAIL_FUNCTIONS(uint)
OC_MAIL_FUNCTIONS(ulong)

#define oc_paste(name, word) name##word
#define oc_for_word(name, word) oc_paste(name, word)
#define oc_received(present, lane) (oc_has_lane(present, lane) ? oc_inbox()[lane] : 0)
#define oc_matching(lanes, value) oc_for_word(oc_matching_, OC_MAIL)(oc_inbox(), lanes, value)
#define oc_fold_integers(lanes, fold) oc_for_word(oc_fold_integers_, OC_MAIL)(oc_inbox(), lanes, fold)
#define oc_fold_floats(lanes, fold) oc_for_word(oc_fold_floats_, OC_MAIL)(oc_inbox(), lanes, fold)
#define oc_fold_doubles(lanes, fold) oc_fold_doubles_ulong(oc_inbox(), lanes, fold)

/* A plain kernel has nowhere to report a fault, and goes on with the lanes that came. */
#ifdef OC_COUNTERS
#define OC_REPORTS 1
#define oc_complain(site) (oc_fault(oc_state, site, 0, 0), (void)oc_blame(site, 0, 0))
#else
#define OC_REPORTS 0
#define oc_complain(site) (void)0
#endif
#define oc_expect_own_lane(site, mask, lane) (oc_has_lane(mask, lane) ? (void)0 : oc_complain(site))

/* Votes at barriers go into three sums in turn. Whoever reads one clears the one before it, which all have read. */
#define oc_clear_votes() (oc_ayes[0] = oc_ayes[1] = oc_ayes[2] = 0)
#define oc_vote(is_aye) (oc_poll = (oc_poll + 1) % 3, (is_aye) ? atomic_inc(oc_ayes + oc_poll) : 0)
#define oc_votes() (oc_ayes[(oc_poll + 2) % 3] = 0, oc_ayes[oc_poll])
#endif

#if OC_HAS_DOUBLES && !defined(OC_FOLDS_DOUBLES)
#define OC_FOLDS_DOUBLES
OC_FOLD_REALS(oc_fold_doubles_ulong, ulong, double, ulong)
#endif

#undef oc_inbox
#undef oc_post
#undef oc_present
#undef oc_post_key
#undef oc_answer_keys
#undef oc_answer
#if !OC_IN_ROUNDS
/* All come to each meeting together. With two mailboxes in turn, nobody overwrites what another has yet to read. */
#define oc_inbox() (oc_mail[oc_round & 1] + oc_first_item(oc_item()))
#if OC_COMPARES_MASKS
#define oc_post(site, key, mask, value) (oc_mail[++oc_round & 1][oc_item()] = (value), oc_masks[oc_round & 1][oc_item()] = (mask))
#define oc_present(site, mask) \
    (oc_named = (mask) & oc_lanes_beside(oc_item()), \
     oc_for_word(oc_matching_, OC_MAIL)(oc_masks[oc_round & 1] + oc_first_item(oc_item()), oc_named, mask) == oc_named \
         ? (void)0 : oc_complain(site), \
     oc_named)
#else
#define oc_post(site, key, mask, value) (oc_mail[++oc_round & 1][oc_item()] = (value))
#define oc_present(site, mask) ((mask) & oc_lanes_beside(oc_item()))
#endif
#elif OC_HAS_MAIL
#define oc_inbox() (oc_mail + oc_first_item(oc_item()))
#define oc_post(site, key, mask, value) (oc_awaited = (key), oc_named = (mask), oc_sent = (value))
#define oc_present(site, mask) oc_masks[oc_item()]
#define oc_post_key() (oc_keys[oc_item()] = oc_at == OC_FINISHED ? OC_FINISHED : oc_awaited, oc_masks[oc_item()] = oc_named)
#define oc_answer_keys() \
    oc_mail[oc_item()] = oc_sent; \
    if (oc_item() % OC_LANES == 0 && !oc_passes) \
        oc_for_word(oc_schedule_, OC_MAIL)(oc_keys + oc_item(), oc_masks + oc_item(), oc_sub_group_size(oc_item()), \
                                           OC_REPORTS ? OC_STUCK : OC_RELEASED)
#define oc_answer() oc_keys[oc_item()]
#else
#define oc_post_key()
#define oc_answer_keys()
#define oc_answer() 0
#endif

/* One round of the state machine ends. A barrier opens only in a round in which no lanes wait for each other. The
 * group's flags hold the number of the round that set them, so that nobody has to clear them. */
#define oc_end_round() \
    oc_round++; \
    if (oc_at != OC_FINISHED) { \
        oc_alive = oc_round; \
        if (oc_awaited) \
            oc_busy = oc_round; \
        else \
            oc_leader = oc_at; \
    } \
    oc_post_key(); \
    oc_barrier(); \
    oc_passes = oc_busy != oc_round; \
    oc_answer_keys(); \
    if (OC_REPORTS && oc_passes && oc_alive == oc_round && oc_at != oc_leader && \
        (oc_at != OC_FINISHED || !OC_IGNORES_FINISHED)) { \
        oc_apart = 1; \
        oc_complain(min(oc_at, oc_leader)); \
    } \
    oc_barrier()

#define oc_start_round() \
    if (oc_round) { \
        uint oc_told = oc_awaited ? oc_answer() : oc_passes ? OC_RELEASED : 0; \
        if (oc_told == OC_STUCK) { \
            oc_apart = 1; \
            oc_complain(oc_at); \
        } \
        if (oc_at == OC_FINISHED || oc_told != OC_RELEASED) \
            goto oc_meeting; \
        oc_awaited = 0; \
    }
