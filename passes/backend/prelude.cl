/* What printed kernels call. Unused functions cost a driver next to nothing. */
#ifndef OC_PRELUDE
#define OC_PRELUDE
#pragma OPENCL FP_CONTRACT OFF

#define oc_linear(id, size) (id(0) + size(0) * (id(1) + size(1) * id(2)))
#define oc_item() oc_linear(get_local_id, get_local_size)
#define oc_items() (get_local_size(0) * get_local_size(1) * get_local_size(2))
#define oc_group() oc_linear(get_group_id, get_num_groups)
#define oc_groups() (get_num_groups(0) * get_num_groups(1) * get_num_groups(2))
#define oc_global_id(d) (get_global_id(d) - get_global_offset(d))
#define oc_global_item() oc_linear(oc_global_id, get_global_size)
#define oc_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define oc_pin(x)
/* Before OpenCL C 2.0 there is one kind of fence. */
#if __OPENCL_C_VERSION__ < 200
#undef atomic_work_item_fence
#define atomic_work_item_fence(flags, order, scope) mem_fence(flags)
#endif

/* A generic pointer is an address plus the tag of its space; global has none, so null is 0. */
#define oc_tag(space) ((space) == 1 ? 0UL : (ulong)((space) + 1) << 60)
#define oc_tagged(p, space) (((p) & 15UL << 60) == oc_tag(space))
#define oc_points_to(p, space) \
    ((space) == 1 ? !oc_tagged(p, 0) && !oc_tagged(p, 2) && !oc_tagged(p, 3) : oc_tagged(p, space))

/* The kernel was compiled with clang's numbers for these, and a driver may have its own. */
#define oc_channel_order(x) \
    ((x) == CLK_R ? 0x10B0 : (x) == CLK_A ? 0x10B1 : (x) == CLK_RG ? 0x10B2 : (x) == CLK_RA ? 0x10B3 : \
     (x) == CLK_RGBA ? 0x10B5 : (x) == CLK_BGRA ? 0x10B6 : (x) == CLK_ARGB ? 0x10B7 : \
     (x) == CLK_INTENSITY ? 0x10B8 : (x) == CLK_LUMINANCE ? 0x10B9 : (x))
#define oc_channel_type(x) \
    ((x) == CLK_SNORM_INT8 ? 0x10D0 : (x) == CLK_SNORM_INT16 ? 0x10D1 : (x) == CLK_UNORM_INT8 ? 0x10D2 : \
     (x) == CLK_UNORM_INT16 ? 0x10D3 : (x) == CLK_SIGNED_INT8 ? 0x10D7 : (x) == CLK_SIGNED_INT16 ? 0x10D8 : \
     (x) == CLK_SIGNED_INT32 ? 0x10D9 : (x) == CLK_UNSIGNED_INT8 ? 0x10DA : \
     (x) == CLK_UNSIGNED_INT16 ? 0x10DB : (x) == CLK_UNSIGNED_INT32 ? 0x10DC : \
     (x) == CLK_HALF_FLOAT ? 0x10DD : (x) == CLK_FLOAT ? 0x10DE : (x))

/* Integers of 65 to 128 bits, low half first. The optimiser makes them when it sums a loop. */
#define oc_wide_add(a, b) ((ulong2)((a).x + (b).x, (a).y + (b).y + ((a).x + (b).x < (a).x)))
#define oc_wide_sub(a, b) ((ulong2)((a).x - (b).x, (a).y - (b).y - ((a).x < (b).x)))
#define oc_wide_mul(a, b) ((ulong2)((a).x * (b).x, mul_hi((a).x, (b).x) + (a).x * (b).y + (a).y * (b).x))
#define oc_wide_and(a, b) ((a) & (b))
#define oc_wide_or(a, b) ((a) | (b))
#define oc_wide_xor(a, b) ((a) ^ (b))
#define oc_wide_shl(a, n) \
    ((n).x >= 64 ? (ulong2)(0, (a).x << (n).x) : (ulong2)((a).x << (n).x, (a).y << (n).x | (a).x >> 1 >> (63 - (n).x)))
#define oc_wide_lshr(a, n) \
    ((n).x >= 64 ? (ulong2)((a).y >> (n).x, 0) : (ulong2)((a).x >> (n).x | (a).y << 1 << (63 - (n).x), (a).y >> (n).x))

#define OC_FINISHED 0xffffffffU

/* The caller of an outlined body. All work-items of a group stop at the same barriers, or all finish. */
#define OC_FRAME_HEAD \
    size_t local_id[3], local_size[3], group_id[3], num_groups[3], global_offset[3]; \
    uint work_dim, next_step
#define oc_all_three(get) {get(0), get(1), get(2)}
/* The barrier lets a driver see that a group sits out as a whole. */
#define oc_open_frame() \
    oc_barrier(); \
    oc_Frame oc_frame = {oc_all_three(get_local_id), oc_all_three(get_local_size), oc_all_three(get_group_id), \
                         oc_all_three(get_num_groups), oc_all_three(get_global_offset), get_work_dim()}
#define oc_run_in_steps(call) \
    oc_barrier(); \
    do { \
        call; \
        oc_barrier(); \
    } while (oc_frame.next_step != OC_FINISHED)

/* QUIRK_ADDS_BARRIERS_TO_BRANCHES. Only PoCL pays for the load, and it is known by its macro. Each anchor has its own
 * address, or two could be merged. A test turns them off, to provoke the fault. */
#if defined(POCL_DEVICE_ADDRESS_BITS) && !defined(OC_NO_ANCHORS)
#ifdef OC_OBJECTS
#define oc_anchor(k) (void)((volatile __global const uchar *)oc_control)[(k) % (OC_OBJECTS * 8)]
#else
__constant uchar oc_anchors[16] = {1};
#define oc_anchor(k) (void)((volatile __constant uchar *)oc_anchors)[(k) % 16]
#endif
#else
#define oc_anchor(k)
#endif

/* A barrier that the compiler may not merge with its twin on another edge. */
#ifdef __has_attribute
#if __has_attribute(nomerge)
#define oc_seal() __attribute__((nomerge)) barrier(CLK_LOCAL_MEM_FENCE)
#endif
#endif
#ifndef oc_seal
#define oc_seal() barrier(CLK_LOCAL_MEM_FENCE)
#endif
#endif

#ifdef OC_COUNTERS
#define oc_low(word) ((volatile __global uint *)(oc_state + (word)))
#ifdef OC_IN_SLOTS
#define oc_own(k) oc_slots[k][oc_item()]
#else
#define oc_own(k) oc_counter[k]
#endif
#define oc_count(k, amount) (oc_own(k) += (amount))
#define oc_wrote() (oc_own(0) = 0)
#define oc_once_per_group(count) (oc_item() == 0 ? (count) : 0)

static void oc_add(__global ulong *total, ulong amount)
{
#ifdef OC_INT64_ATOMICS
    atom_add((volatile __global ulong *)total, amount);
#else
    uint low = (uint)amount;
    uint high = (uint)(amount >> 32) + (atomic_add((volatile __global uint *)total, low) + low < low);
    if (high)
        atomic_add((volatile __global uint *)total + 1, high);
#endif
}

#define oc_sits_out() \
    (((oc_group() ^ oc_group() >> oc_control[OC_PROBE_SHIFT]) & ((1UL << oc_control[OC_PROBE_SHIFT]) - 1)) && \
     oc_group() != oc_groups() - 1)

#define oc_shard() (oc_state + OC_COUNTERS + (uint)oc_group() % OC_SHARDS * OC_SHARD_WORDS)
#define oc_flush(k) \
    if (oc_counter[k]) \
        oc_add(oc_shard() + (k), oc_counter[k])

__attribute__((noinline)) static void oc_flush_all(__global ulong *shard, __private ulong *counters, uint count)
{
    for (uint k = 0; k < count; k++)
        if (counters[k])
            oc_add(shard + k, counters[k]);
}

#ifdef OC_SPECIALISED
#define oc_never() (get_local_id(0) >= oc_control[OC_FUEL])
#define oc_if_first() if (get_local_id(2) == 0) if (get_local_id(1) == 0) if (get_local_id(0) == 0)
#ifdef OC_STATIC_SUMS
#define OC_SUM_LINKAGE static
#else
#define OC_SUM_LINKAGE /* QUIRK_LOSES_FOLDED_LOCAL_ADDRESSES */
#endif
/* As calls under those three tests, they leave a CPU's loop over the work-items simple enough to drop. */
#define OC_SUM(type) \
    __attribute__((noinline)) OC_SUM_LINKAGE void oc_sum_##type##s(__global ulong *shard, __local type *slots, \
                                                                   uint count, size_t items) \
    { \
        for (uint k = 0; k < count; k++, slots += items) { \
            type sum = 0; \
            for (size_t i = 0; i < items; i++) \
                sum += slots[i]; \
            if (sum) \
                oc_add(shard + k, sum); \
        } \
    }
OC_SUM(uint)
OC_SUM(ulong)
#endif

#ifdef OC_WARP_SUMS
/* Whichever lanes arrive together go through all the sums together. Each takes one of the results,
 * so that a single atomic instruction adds them all. */
#define oc_join_warp() \
    uint oc_lanes, oc_lower, oc_sum, oc_taken = 0; \
    asm volatile("activemask.b32 %0;" : "=r"(oc_lanes)); \
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(oc_lower)); \
    uint oc_rank = popcount(oc_lanes & oc_lower), oc_present = popcount(oc_lanes)
#define oc_across_warp(operation, value) \
    ({ asm volatile("redux.sync." operation " %0, %1, %2;" : "=r"(oc_sum) : "r"((uint)(value)), "r"(oc_lanes)); oc_sum; })
#define oc_any_in_warp(bits) oc_across_warp("or.b32", (bits) != 0)
#define oc_sum_in_warp(k) \
    if (sizeof oc_counter[k] > 4 && oc_counter[k] >> 27) { \
        oc_add(oc_shard() + (k), oc_counter[k]); \
        oc_counter[k] = 0; \
    } \
    oc_counter[k] = oc_across_warp("add.u32", oc_counter[k]); \
    oc_taken = oc_rank == (k) ? (uint)oc_counter[k] : oc_taken
#define oc_flush_taken() if (oc_taken) oc_add(oc_shard() + oc_rank, oc_taken)
#define oc_flush_untaken(k) if ((k) >= oc_present) oc_flush(k)
#endif

static uint oc_distance(ulong bytes)
{
    return bytes < 1UL << 31 ? (uint)bytes
                             : (uint)min((1UL << 31) + ((bytes - 1) >> OC_DISTANCE_SHIFT) + 1, 0xffffffffUL);
}

__attribute__((noinline)) static void oc_fault(__global ulong *oc_state, uint site, uint object, long offset)
{
    long limit = (1L << (OC_OFFSET_BITS - 1)) - 1;
    offset = clamp(offset, -limit, limit);
    uint distance = oc_distance(abs(offset) + 1);
    size_t record = OC_SITES + (size_t)site * OC_SITE_WORDS;
    if (*oc_low(record + OC_DISTANCE) < distance && atomic_max(oc_low(record + OC_DISTANCE), distance) < distance)
        oc_state[record + OC_WITNESS] = (ulong)object << OC_OFFSET_BITS | (offset & ((1UL << OC_OFFSET_BITS) - 1));
}

#ifndef OC_TRACED
#define oc_blame(site, object, offset) 0
#endif

/* The state machine's one meeting point. oc_at is a barrier's site, or OC_FINISHED. */
#define oc_meet() \
    if (oc_item() == 0) \
        oc_leader = oc_at; \
    oc_barrier(); \
    if (oc_at != oc_leader) { \
        oc_apart = 1; \
        oc_fault(oc_state, min(oc_at, oc_leader), 0, 0); \
        oc_blame(min(oc_at, oc_leader), 0, 0); \
    } \
    oc_barrier()
#endif

#ifdef OC_GUARDED
#define oc_extent(object) oc_control[OC_OBJECTS + (object) * OC_OBJECT_WORDS + OC_EXTENT]
#define oc_capacity(object) oc_control[OC_OBJECTS + (object) * OC_OBJECT_WORDS + OC_CAPACITY]

__attribute__((noinline)) static int oc_miss(__global ulong *oc_state, uint site, uint object, long offset,
                                             ulong bytes, ulong capacity)
{
    ulong end = add_sat((ulong)offset, bytes);
    if (offset >= 0 && *oc_low(OC_REACH + object) < oc_distance(end))
        atomic_max(oc_low(OC_REACH + object), oc_distance(end));
    if (bytes == 0 || end <= capacity)
        return 1;
    oc_fault(oc_state, site, object, offset < 0 ? offset : (long)min(end - 1, (ulong)LONG_MAX));
    return 0;
}

#ifdef OC_TRACED
#define oc_variable(number, slot)
#define oc_pointer(number, pointer)
#define oc_work(instructions)
#define oc_branch(number, condition)
#define oc_stretch() (oc_trace[OC_PERIOD] ? oc_group() / oc_trace[OC_PERIOD] : 0)
#undef oc_sits_out
#define oc_sits_out() (oc_trace[OC_PERIOD] && oc_trace[OC_GROUPS + oc_stretch()] != oc_group())
#define oc_open_trace() \
    oc_mine = oc_trace + oc_trace[OC_ITEMS_AT] + (oc_stretch() * oc_items() + oc_item()) * OC_ITEM_WORDS; \
    oc_own_trace = oc_trace + oc_mine[OC_START]; \
    oc_room = oc_mine[OC_ROOM]
#define oc_record(word) (oc_own_trace[oc_length < oc_room ? oc_length : oc_room] = (word), oc_length++)
#define oc_close_trace() (oc_mine[OC_LENGTH] = oc_length)
#define oc_address(object, offset) \
    ((ulong)(object) << OC_OFFSET_BITS | ((ulong)(offset) & ((1UL << OC_OFFSET_BITS) - 1)))

__attribute__((noinline)) static int oc_note_fault(__global ulong *oc_trace, __global ulong *mine, ulong item,
                                                   uint site, ulong at, ulong address)
{
    atomic_min((volatile __global uint *)(oc_trace + OC_FIRST_FAULTY), (uint)min(item, 0xffffffffUL));
    if (!mine[OC_FAULT]) {
        mine[OC_FAULT] = site + 1;
        mine[OC_FAULT_AT] = at;
        mine[OC_FAULT_ADDRESS] = address;
    }
    return 0;
}
#define oc_blame(site, object, offset) \
    oc_note_fault(oc_trace, oc_mine, oc_global_item(), site, oc_length, oc_address(object, offset))
#endif

#define oc_fits(offset, bytes, extent) ((offset) < ((extent) < (bytes) ? 0 : (extent) - (bytes) + 1))
#ifdef OC_SPECIALISED
#if defined(OC_LEAVES)
#define oc_expect(site, holds, object, offset) \
    ({ if (__builtin_expect(!(holds), 0)) { oc_own(OC_MISSES) = 2; goto oc_exit; } 1; })
#elif defined(OC_IN_SLOTS)
#define oc_expect(site, holds, object, offset) ((holds) || (oc_own(OC_MISSES) = 2, 0))
#else
#define oc_expect(site, holds, object, offset) (oc_own(OC_MISSES) |= (holds) ? 0 : 2, (holds))
#endif
#define oc_check(site, object, offset, bytes, extent) oc_expect(, oc_fits(offset, bytes, extent), , )
#else
#define oc_check(site, object, offset, bytes, extent) \
    (__builtin_expect(oc_fits(offset, bytes, extent), 1) || \
     oc_miss(oc_state, site, object, (long)(offset), bytes, oc_capacity(object)) || oc_blame(site, object, offset))
#define oc_expect(site, holds, object, offset) \
    (__builtin_expect(holds, 1) || (oc_fault(oc_state, site, object, (long)(offset)), oc_blame(site, object, offset)))
#endif

/* Bytes from the first piece to the end of the last; all ones when that overflows. */
#define oc_span(count, stride, size) \
    ((count) ? mad_sat(mad_sat((count) - 1, stride, 1UL), size, 0UL) : 0)
/* How far an offset is from an object. Inside wins over just past the end of a neighbour. */
#define oc_gap(object, offset) \
    ((long)(offset) < 0 ? 1 - (offset) : sub_sat((offset) + 1, oc_capacity(object)))
#define oc_texel(at, sampler, extent) \
    convert_long_sat_rtn((sampler) & OC_NORMALIZED ? (float)(at) * (float)(extent) : (float)(at))

/* Once one work-item has run dry the launch is void, so those that start later give up at once. */
#define oc_tank() (*oc_low(OC_OUT_OF_FUEL) ? 0 : oc_control[OC_FUEL])
__attribute__((noinline)) static int oc_run_dry(__global ulong *oc_state, uint site)
{
    int is_first = !*oc_low(OC_OUT_OF_FUEL) && !atomic_xchg(oc_low(OC_OUT_OF_FUEL), 1);
    if (is_first)
        oc_fault(oc_state, site, 0, 0);
    return is_first;
}

#define oc_burn_from(tank, site, amount) \
    (__builtin_expect(((tank) -= (amount)) < 0, 0) && (oc_run_dry(oc_state, site) && oc_blame(site, 0, 0), 1))
#define oc_burn(site, amount) oc_burn_from(oc_fuel, site, amount)
#define oc_burn_together(site, amount) oc_burn_from(oc_group_fuel, site, amount)

#define OC_UNWRITTEN 0xdeadbeefU
#define oc_mark_unwritten(memory, object) \
    for (size_t oc_i = oc_item(); oc_i < oc_capacity(object) / 4; oc_i += oc_items()) \
        ((__local oc_word *)(memory))[oc_i] = OC_UNWRITTEN
#define oc_watch(bits) \
    if (__builtin_expect((uint)(bits) == OC_UNWRITTEN, 0)) \
        *oc_low(OC_UNWRITTEN_LOCAL) = 1
typedef uint __attribute__((may_alias)) oc_word;
#endif
