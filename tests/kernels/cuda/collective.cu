// Threads that work together, for two blocks of 64. No output depends on how a GPU schedules them.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
namespace cg = cooperative_groups;

#define ALL 0xffffffff
#define THREADS 128
#define START int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32, row = 0, x = in[i]
#define PUT(...) out[row++ * THREADS + i] = (__VA_ARGS__)

__global__ void shuffles(const int *in, int *out)
{
    START;
    PUT(__shfl_sync(ALL, x, x));
    PUT(__shfl_sync(ALL, x, lane + 37, 8));
    PUT(__shfl_up_sync(ALL, x, 3));
    PUT(__shfl_up_sync(ALL, x, x % 8, 16));
    PUT(__shfl_down_sync(ALL, x, 5));
    PUT(__shfl_down_sync(ALL, x, x % 4, 4));
    PUT(__shfl_xor_sync(ALL, x, 21));
    PUT(__shfl_xor_sync(ALL, x, 9, 8));
}

__global__ void wide_shuffles(const int *in, double *out)
{
    START;
    PUT(__shfl_xor_sync(ALL, x / 7.0, 1));
    PUT(__shfl_down_sync(ALL, (long long)x << 33, 2));
    PUT(__shfl_up_sync(ALL, x * 0.25f, 1));
    PUT(__half2float(__shfl_sync(ALL, __int2half_rn(x), 31 - lane)));
    PUT(__high2float(__shfl_xor_sync(ALL, __floats2half2_rn(1, x), 4)));
}

__global__ void votes(const int *in, unsigned *out)
{
    START;
    int are_equal;
    PUT(__ballot_sync(ALL, x & 1));
    PUT(__any_sync(ALL, i == 70) + 2 * __all_sync(ALL, i != 5));
    PUT(__uni_sync(ALL, i < 40));
    PUT(__match_any_sync(ALL, x % 5));
    PUT(__match_any_sync(ALL, (unsigned long long)(lane / 4) << 40));
    PUT(__match_all_sync(ALL, i / 48, &are_equal));
    PUT(are_equal);
}

__global__ void reductions(const int *in, int *out)
{
    START;
    unsigned half = lane < 16 ? 0xffff : 0xffff0000;
    PUT(__reduce_add_sync(ALL, x));
    PUT(__reduce_min_sync(ALL, x - 500));
    PUT(__reduce_min_sync(ALL, (unsigned)(x - 500)));
    PUT(__reduce_max_sync(half, x));
    PUT(__reduce_and_sync(half, x | 0x3f0u));
    PUT(__reduce_or_sync(ALL, 1u << x % 29));
    PUT(__reduce_xor_sync(ALL, (unsigned)x));
}

__global__ void under_branches(const int *in, int *out)
{
    START;
    unsigned chosen = __ballot_sync(ALL, x % 3 == 0);
    if (x % 3 == 0)
        PUT(__shfl_sync(chosen, x, __ffs(chosen) - 1) + __popc(__ballot_sync(chosen, x & 1)));
    else
        PUT(-__reduce_add_sync(~chosen, x));
    if (threadIdx.x < 32)
        for (int step = 16; step > 0; step /= 2)
            x += __shfl_xor_sync(ALL, x, step);
    PUT(x + lane);
}

__global__ void uneven_loop(const int *in, int *out)
{
    START;
    int sum = lane;
    for (unsigned left = ALL, trips = x % 6 + 1; trips > 0;) {
        sum += __reduce_max_sync(left, x + (int)trips);
        left = __ballot_sync(left, --trips > 0);
    }
    PUT(sum);
}

__global__ void warp_scan(const int *in, int *out)
{
    __shared__ int sums[64];
    START;
    for (int step = 1; step < 32; step *= 2) {
        sums[threadIdx.x] = x;
        __syncwarp();
        x += lane >= step ? sums[threadIdx.x - step] : 0;
        __syncwarp();
    }
    PUT(x);
    PUT(__syncthreads_count(x & 1) + 100 * __syncthreads_or(i == 3) + 1000 * __syncthreads_and(i < 100));
}

// One atomic for each warp and value.
__global__ void aggregated_atomics(const int *in, int *out)
{
    int lane = threadIdx.x % 32, bin = in[blockIdx.x * blockDim.x + threadIdx.x] % 7;
    unsigned peers = __match_any_sync(ALL, bin);
    if (lane == __ffs(peers) - 1)
        atomicAdd(&out[bin], __popc(peers));
}

__device__ unsigned finished_blocks;

// The block that ends last adds up what all have left.
__global__ void fences(const int *in, volatile int *out)
{
    __shared__ int sum;
    if (threadIdx.x == 0)
        sum = 0;
    __threadfence_block();
    __syncthreads();
    atomicAdd(&sum, in[blockIdx.x * blockDim.x + threadIdx.x]);
    __syncthreads();
    if (threadIdx.x != 0)
        return;
    out[1 + blockIdx.x] = sum;
    __threadfence();
    if (atomicInc(&finished_blocks, gridDim.x) == gridDim.x - 1) {
        __threadfence_system();
        out[0] = out[1] + out[2];
    }
}

__device__ int sum_in(cg::thread_group group, int *cells, int x)
{
    for (int half = group.size() / 2; half > 0; half /= 2) {
        cells[group.thread_rank()] = x;
        group.sync();
        x += cells[group.thread_rank() ^ half];
        group.sync();
    }
    return x;
}

__global__ void block_groups(const int *in, int *out)
{
    __shared__ int cells[64];
    START;
    cg::thread_block block = cg::this_thread_block();
    PUT(block.group_index().x * 1000 + block.thread_index().x + lane * block.size());
    PUT(sum_in(block, cells, x));
    PUT(sum_in(cg::tiled_partition(block, 16), cells + threadIdx.x / 16 * 16, x));
    PUT(cg::this_grid().thread_rank() + cg::this_grid().size());
}

__global__ void tiles(const int *in, int *out)
{
    START;
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    auto tile = cg::tiled_partition<8>(warp);
    PUT(tile.thread_rank() + 10 * tile.meta_group_rank() + 100 * tile.meta_group_size() + 1000 * warp.meta_group_rank());
    PUT(tile.shfl(x, 3) + warp.shfl_xor(x, 17));
    PUT(tile.shfl_up(x, 2) - tile.shfl_down(x, 3));
    PUT(tile.ballot(x & 1) + 256 * tile.any(lane == 9) + 512 * tile.all(lane != 20));
    PUT(tile.match_any(x % 3));
}

__global__ void tile_reductions(const int *in, int *out)
{
    START;
    auto tile = cg::tiled_partition<16>(cg::this_thread_block());
    PUT(cg::reduce(tile, x, cg::plus<int>()));
    PUT(cg::reduce(tile, x * 0.5f, cg::greater<float>()));
    PUT(cg::reduce(tile, x + lane, cg::bit_xor<int>()));
    PUT(cg::inclusive_scan(tile, x));
    PUT(cg::exclusive_scan(tile, x));
}

__global__ void partitions(const int *in, int *out)
{
    START;
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    cg::coalesced_group side = cg::binary_partition(warp, x & 1), peers = cg::labeled_partition(warp, x % 5);
    PUT(side.size() * 100 + side.thread_rank());
    PUT(side.shfl(x, 0) + side.ballot(lane % 3 == 0) % 1000);
    PUT(cg::reduce(peers, x, cg::less<int>()) + 1000 * peers.size());
}

// The sums are small integers, so they are exact in any order.
__global__ void narrow_sums(const int *in, float *out)
{
    __shared__ __half2 pairs[64];
    START;
    __nv_bfloat16 sum = __int2bfloat16_rn(x % 8);
    for (int step = 16; step > 0; step /= 2)
        sum += __shfl_xor_sync(ALL, sum, step);
    pairs[threadIdx.x] = __floats2half2_rn(x % 16, lane);
    __syncthreads();
    __half2 product = __hfma2(pairs[63 - threadIdx.x], pairs[threadIdx.x], __float2half2_rn(0.5f));
    PUT(__bfloat162float(sum));
    PUT(__low2float(product) - __high2float(product));
}
