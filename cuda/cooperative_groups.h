/* Cooperative groups: the block, tiles of up to a warp, and coalesced threads. The grid tells its
 * sizes, but cannot wait, since its blocks need not run at the same time. */
#pragma once
#pragma clang system_header

#define __OCLUDE_MEMBER __attribute__((device, always_inline, nodebug))
#define __OCLUDE_NO_GRID_SYNC __OCLUDE_UNSUPPORTED("oclude cannot make a whole grid wait")

unsigned long __oclude_linear_id() __OCLUDE_BUILT_IN("_Z19get_local_linear_idv")
    __attribute__((const));

namespace cooperative_groups
{

__OCLUDE_INLINE unsigned __own_lane()
{
    return __oclude_linear_id() % warpSize;
}

__OCLUDE_INLINE unsigned __lowest_lanes(unsigned count)
{
    return (1UL << count) - 1;
}

/* The lanes of the mask from the given rank on. */
__OCLUDE_INLINE unsigned __lanes_from(unsigned mask, unsigned rank)
{
    for (; rank && mask; rank--)
        mask &= mask - 1;
    return mask;
}

/* Some lanes of a warp, or without any the whole block. */
class thread_group
{
  public:
    __OCLUDE_MEMBER explicit thread_group(unsigned lanes) : __lanes(lanes)
    {
    }

    __OCLUDE_MEMBER unsigned num_threads() const
    {
        return __lanes ? __builtin_popcount(__lanes) : blockDim.x * blockDim.y * blockDim.z;
    }
    __OCLUDE_MEMBER unsigned size() const
    {
        return num_threads();
    }
    __OCLUDE_MEMBER unsigned thread_rank() const
    {
        return __lanes ? __builtin_popcount(__lanes & __lowest_lanes(__own_lane()))
                       : __oclude_linear_id();
    }
    __OCLUDE_MEMBER void sync() const
    {
        if (__lanes)
            __syncwarp(__lanes);
        else
            __syncthreads();
    }

    /* The lanes of this thread's tile, when the group is cut into tiles of that size. */
    __OCLUDE_MEMBER unsigned __tile(unsigned size) const
    {
        if (!__lanes)
            return __lowest_lanes(size) << (__own_lane() & -size);
        unsigned rest = __lanes_from(__lanes, thread_rank() / size * size);
        return rest & ~__lanes_from(rest, size);
    }

    unsigned __lanes;
};

class thread_block : public thread_group
{
  public:
    __OCLUDE_MEMBER thread_block() : thread_group(0)
    {
    }

    __OCLUDE_INLINE void sync()
    {
        __syncthreads();
    }
    __OCLUDE_INLINE unsigned num_threads()
    {
        return blockDim.x * blockDim.y * blockDim.z;
    }
    __OCLUDE_INLINE unsigned size()
    {
        return num_threads();
    }
    __OCLUDE_INLINE unsigned thread_rank()
    {
        return __oclude_linear_id();
    }
    __OCLUDE_INLINE dim3 group_index()
    {
        return blockIdx;
    }
    __OCLUDE_INLINE dim3 thread_index()
    {
        return threadIdx;
    }
    __OCLUDE_INLINE dim3 dim_threads()
    {
        return blockDim;
    }
    __OCLUDE_INLINE dim3 group_dim()
    {
        return blockDim;
    }
};

class grid_group
{
  public:
    void sync() const __OCLUDE_NO_GRID_SYNC;
    __OCLUDE_INLINE bool is_valid()
    {
        return false;
    }

    __OCLUDE_INLINE unsigned long long num_blocks()
    {
        return 1ULL * gridDim.x * gridDim.y * gridDim.z;
    }
    __OCLUDE_INLINE unsigned long long block_rank()
    {
        return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    __OCLUDE_INLINE unsigned long long num_threads()
    {
        return num_blocks() * thread_block::size();
    }
    __OCLUDE_INLINE unsigned long long size()
    {
        return num_threads();
    }
    __OCLUDE_INLINE unsigned long long thread_rank()
    {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    __OCLUDE_INLINE dim3 block_index()
    {
        return blockIdx;
    }
    __OCLUDE_INLINE dim3 dim_blocks()
    {
        return gridDim;
    }
    __OCLUDE_INLINE dim3 group_dim()
    {
        return gridDim;
    }
};

/* A part of a warp that was cut from a larger group, as one of several. */
class __partition : public thread_group
{
  public:
    __OCLUDE_MEMBER __partition(unsigned lanes, unsigned rank, unsigned count)
        : thread_group(lanes), __rank(rank), __count(count)
    {
    }

    __OCLUDE_MEMBER unsigned meta_group_rank() const
    {
        return __rank;
    }
    __OCLUDE_MEMBER unsigned meta_group_size() const
    {
        return __count;
    }

  private:
    unsigned __rank, __count;
};

class coalesced_group : public __partition
{
  public:
    __OCLUDE_MEMBER explicit coalesced_group(unsigned lanes, unsigned rank = 0, unsigned count = 1)
        : __partition(lanes, rank, count)
    {
    }

    __OCLUDE_MEMBER void sync() const
    {
        __syncwarp(__lanes);
    }
    __OCLUDE_MEMBER unsigned num_threads() const
    {
        return __builtin_popcount(__lanes);
    }
    __OCLUDE_MEMBER unsigned size() const
    {
        return num_threads();
    }
    __OCLUDE_MEMBER unsigned thread_rank() const
    {
        return __builtin_popcount(__lanes & __lowest_lanes(__own_lane()));
    }

    template <class T>
    __OCLUDE_MEMBER T shfl(T value __attribute__((maybe_undef)), unsigned rank) const
    {
        return __shfl_sync(__lanes, value, __builtin_ctz(__lanes_from(__lanes, rank % size())));
    }
    template <class T> __OCLUDE_MEMBER T shfl_up(T value, unsigned delta) const
    {
        return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
    }
    template <class T> __OCLUDE_MEMBER T shfl_down(T value, unsigned delta) const
    {
        return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
    }
    __OCLUDE_MEMBER int any(int predicate) const
    {
        return __any_sync(__lanes, predicate);
    }
    __OCLUDE_MEMBER int all(int predicate) const
    {
        return __all_sync(__lanes, predicate);
    }
    __OCLUDE_MEMBER unsigned ballot(int predicate) const
    {
        return __ranks_of(__ballot_sync(__lanes, predicate));
    }
    template <class T> __OCLUDE_MEMBER unsigned match_any(T value) const
    {
        return __ranks_of(__match_any_sync(__lanes, value));
    }
    template <class T> __OCLUDE_MEMBER unsigned match_all(T value, int &are_equal) const
    {
        return __ranks_of(__match_all_sync(__lanes, value, &are_equal));
    }

  private:
    __OCLUDE_MEMBER unsigned __ranks_of(unsigned lanes) const
    {
        unsigned ranks = 0;
        for (unsigned rest = __lanes, bit = 1; rest; rest &= rest - 1, bit <<= 1)
            ranks |= lanes & rest & -rest ? bit : 0;
        return ranks;
    }
};

template <unsigned Size> struct __tile_size {
    static_assert(Size && !(Size & (Size - 1)), "the size of a tile is a power of two");
    __OCLUDE_INLINE void check()
    {
    }
};
#define __OCLUDE_LARGE_TILE(size)                                                                  \
    template <> struct __tile_size<size> {                                                         \
        static void check() __OCLUDE_UNSUPPORTED("oclude has no tiles larger than a warp");        \
    }
__OCLUDE_LARGE_TILE(64);
__OCLUDE_LARGE_TILE(128);
__OCLUDE_LARGE_TILE(256);
__OCLUDE_LARGE_TILE(512);

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public __partition
{
  public:
    __OCLUDE_MEMBER thread_block_tile(unsigned rank, unsigned count)
        : __partition(__mask(), rank, count)
    {
        __tile_size<Size>::check();
    }

    __OCLUDE_INLINE void sync()
    {
        __syncwarp(__mask());
    }
    __OCLUDE_INLINE constexpr unsigned num_threads()
    {
        return Size;
    }
    __OCLUDE_INLINE constexpr unsigned size()
    {
        return Size;
    }
    __OCLUDE_INLINE unsigned thread_rank()
    {
        return __oclude_linear_id() % Size;
    }

    template <class T> __OCLUDE_INLINE T shfl(T value __attribute__((maybe_undef)), int rank)
    {
        return __shfl_sync(__mask(), value, rank, Size);
    }
    template <class T> __OCLUDE_INLINE T shfl_up(T value, unsigned delta)
    {
        return __shfl_up_sync(__mask(), value, delta, Size);
    }
    template <class T> __OCLUDE_INLINE T shfl_down(T value, unsigned delta)
    {
        return __shfl_down_sync(__mask(), value, delta, Size);
    }
    template <class T> __OCLUDE_INLINE T shfl_xor(T value, unsigned bits)
    {
        return __shfl_xor_sync(__mask(), value, bits, Size);
    }
    __OCLUDE_INLINE int any(int predicate)
    {
        return __any_sync(__mask(), predicate);
    }
    __OCLUDE_INLINE int all(int predicate)
    {
        return __all_sync(__mask(), predicate);
    }
    __OCLUDE_INLINE unsigned ballot(int predicate)
    {
        return __ballot_sync(__mask(), predicate) >> __first_lane();
    }
    template <class T> __OCLUDE_INLINE unsigned match_any(T value)
    {
        return __match_any_sync(__mask(), value) >> __first_lane();
    }
    template <class T> __OCLUDE_INLINE unsigned match_all(T value, int &are_equal)
    {
        return __match_all_sync(__mask(), value, &are_equal) >> __first_lane();
    }

  private:
    __OCLUDE_INLINE unsigned __first_lane()
    {
        return Size < warpSize ? __own_lane() & -Size : 0;
    }
    __OCLUDE_INLINE unsigned __mask()
    {
        return Size < warpSize ? __lowest_lanes(Size) << __first_lane() : 0xffffffff;
    }
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size, void>
{
  public:
    __OCLUDE_MEMBER thread_block_tile(unsigned rank, unsigned count)
        : thread_block_tile<Size, void>(rank, count)
    {
    }
};

/* Only tiles larger than a warp would use it. */
template <unsigned MostThreads = 1024> struct block_tile_memory {
};

__OCLUDE_INLINE thread_block this_thread_block()
{
    return {};
}
template <unsigned MostThreads>
__OCLUDE_INLINE thread_block this_thread_block(block_tile_memory<MostThreads> &)
{
    return {};
}
__OCLUDE_INLINE grid_group this_grid()
{
    return {};
}
__OCLUDE_INLINE coalesced_group coalesced_threads()
{
    return coalesced_group(__activemask());
}
__OCLUDE_INLINE thread_block_tile<1> this_thread()
{
    return {thread_block::thread_rank(), thread_block::size()};
}
grid_group this_multi_grid() __OCLUDE_UNSUPPORTED("oclude runs one grid, on one device");
grid_group this_cluster() __OCLUDE_UNSUPPORTED("oclude has no clusters of blocks");

template <unsigned Size, class Parent>
__OCLUDE_INLINE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent)
{
    return {parent.thread_rank() / Size, (parent.size() + Size - 1) / Size};
}
__OCLUDE_INLINE thread_group tiled_partition(const thread_group &parent, unsigned size)
{
    return thread_group(parent.__tile(size));
}
__OCLUDE_INLINE coalesced_group tiled_partition(const coalesced_group &parent, unsigned size)
{
    return coalesced_group(parent.__tile(size), parent.thread_rank() / size,
                           (parent.size() + size - 1) / size);
}

/* The groups rank by their lowest lanes. */
template <class Label>
__OCLUDE_INLINE coalesced_group labeled_partition(const __partition &parent, Label label)
{
    unsigned lanes = __match_any_sync(parent.__lanes, label), first = __builtin_ctz(lanes);
    unsigned firsts = __ballot_sync(parent.__lanes, first == __own_lane());
    return coalesced_group(lanes, __builtin_popcount(firsts & __lowest_lanes(first)),
                           __builtin_popcount(firsts));
}
__OCLUDE_INLINE coalesced_group binary_partition(const __partition &parent, bool predicate)
{
    return labeled_partition(parent, predicate);
}

template <class Group> __OCLUDE_INLINE void sync(const Group &group)
{
    group.sync();
}
template <class Group> __OCLUDE_INLINE void synchronize(const Group &group)
{
    group.sync();
}
void sync(const grid_group &) __OCLUDE_NO_GRID_SYNC;
void synchronize(const grid_group &) __OCLUDE_NO_GRID_SYNC;

template <class Group> __OCLUDE_INLINE auto thread_rank(const Group &group)
{
    return group.thread_rank();
}
template <class Group> __OCLUDE_INLINE auto group_size(const Group &group)
{
    return group.size();
}

/* The operators of reductions and scans. The two comparisons give the value that wins. */
#define __OCLUDE_OPERATOR(name, result)                                                            \
    template <class T> struct name {                                                               \
        __OCLUDE_MEMBER T operator()(T a, T b) const                                               \
        {                                                                                          \
            return result;                                                                         \
        }                                                                                          \
    }
__OCLUDE_OPERATOR(plus, a + b);
__OCLUDE_OPERATOR(less, b < a ? b : a);
__OCLUDE_OPERATOR(greater, a < b ? b : a);
__OCLUDE_OPERATOR(bit_and, a &b);
__OCLUDE_OPERATOR(bit_or, a | b);
__OCLUDE_OPERATOR(bit_xor, a ^ b);

} // namespace cooperative_groups
