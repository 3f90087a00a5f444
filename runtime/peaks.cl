// Kernels that measure a device. The host defines VECTOR, such as float4, and SCALAR.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// A result that the compiler cannot drop, and that is next to never stored.
#define KEEP(value) \
    { \
        union { VECTOR whole; SCALAR lanes[sizeof(VECTOR) / sizeof(SCALAR)]; } parts = {value}; \
        SCALAR total = 0; \
        for (uint lane = 0; lane < sizeof(VECTOR) / sizeof(SCALAR); lane++) \
            total += parts.lanes[lane]; \
        if (total == (SCALAR)-1.2345f) \
            data[0] = total; \
    }

__kernel void nothing(__global VECTOR *data, uint rounds) {}

// Neighbours read neighbours, and a work-group reads one stretch of the buffer.
__kernel void read_global(__global VECTOR *data, uint rounds)
{
    size_t at = get_group_id(0) * get_local_size(0) * STEPS + get_local_id(0);
    VECTOR sum = 0;
#pragma unroll
    for (uint i = 0; i < STEPS; i++)
        sum += data[at + i * get_local_size(0)];
    KEEP(sum)
}

__kernel void read_local(__global VECTOR *data, uint rounds)
{
    __local VECTOR tile[TILE];
    for (size_t i = get_local_id(0); i < TILE; i += get_local_size(0))
        tile[i] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    VECTOR sum = 0;
    for (uint round = 0; round < rounds; round++) {
        __local VECTOR *start = tile + (get_local_id(0) + 32 * round) % (TILE / 2);
#pragma unroll
        for (uint i = 0; i < STEPS; i++)
            sum += start[i * (TILE / 2 / STEPS)];
    }
    KEEP(sum)
}

// One chain of multiply-adds per work-item: the device must overlap work-items to fill its units.
// With three different operands, a GPU's register file holds it to two thirds of its rate.
__kernel void multiply_add(__global VECTOR *data, uint rounds)
{
    VECTOR x = data[get_local_id(0) % 2];
    for (uint round = 0; round < rounds; round++) {
#pragma unroll
        for (uint i = 0; i < STEPS; i++)
            x = mad(x, x, x);
    }
    KEEP(x)
}
