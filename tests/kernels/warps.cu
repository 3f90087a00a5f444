// For blocks of 64, unless a test says otherwise.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

#define ALL 0xffffffff
#define ID (blockIdx.x * blockDim.x + threadIdx.x)

// Threads past the end return before the barriers. Each other one takes its left neighbour's number.
__global__ void early_return(int *out, int n)
{
    __shared__ int tile[64];
    if (ID >= n)
        return;
    tile[threadIdx.x] = ID;
    int present = __syncthreads_count(1), odd = __syncthreads_count(ID & 1);
    int votes = __syncthreads_and(ID < 70) * 10 + __syncthreads_or(ID == 3);
    int lanes = __popc(__ballot_sync(ALL, 1)), first;
    if (threadIdx.x % 32 == 0)
        first = ID;
    first = __shfl_sync(ALL, first, 0);
    int values[] = {tile[threadIdx.x ? threadIdx.x - 1 : 0], present, odd, votes, lanes, first};
    for (int k = 0; k < 6; k++)
        out[6 * ID + k] = values[k];
}

// Lanes may meet at different calls, if they call the same function with the same mask.
__global__ void two_calls(int *out)
{
    if (threadIdx.x & 1)
        out[ID] = __shfl_xor_sync(ALL, ID, 1);
    else
        out[ID] = -__shfl_xor_sync(ALL, 100 + ID, 1);
}

__global__ void bad_masks(int *out, unsigned callers, unsigned mask)
{
    if (callers >> threadIdx.x % 32 & 1)
        out[ID] = __ballot_sync(mask, 1);
    __syncthreads();
}

// All lanes call, so this needs no state machine.
__global__ void unequal_masks(int *out)
{
    out[ID] = __ballot_sync(threadIdx.x % 32 < 16 ? ALL : 0xffff0000, 1);
}

// The last steps of a reduction. The bits of `waits` say which of its two barriers are there.
__global__ void last_warp(const int *in, int *out, int waits)
{
    __shared__ int sums[64];
    unsigned t = threadIdx.x;
    sums[t] = in[ID];
    __syncthreads();
    if (t >= 32)
        return;
    for (int step = 32; step > 0; step /= 2) {
        int sum = sums[t] + sums[t + step];
        if (waits & 1)
            __syncwarp();
        sums[t] = sum;
        if (waits & 2)
            __syncwarp();
    }
    if (t == 0)
        out[blockIdx.x] = sums[0];
}

__global__ void whole_grid(int *out)
{
    cg::grid_group grid = cg::this_grid();
    out[grid.thread_rank()] = 1;
    grid.sync();
}
