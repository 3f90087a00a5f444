// Adds the pull of n bodies on each of them. A body's fourth component is its mass.
#define SLICES 32

float3 pull(float4 on, float4 from)
{
    float3 way = from.xyz - on.xyz;
    float nearness = rsqrt(dot(way, way) + 0.01f);
    return way * (from.w * nearness * nearness * nearness);
}

float3 pull_with_doubles(float4 on, float4 from)
{
    float3 way = from.xyz - on.xyz;
    float nearness = 1.0 / sqrt(dot(way, way) + 0.01);
    return way * (from.w * nearness * nearness * nearness);
}

// Launch n work-items.
__kernel void body_each(__global const float4 *bodies, __global float4 *forces, int n)
{
    int i = get_global_id(0);
    float3 sum = 0;
    for (int j = 0; j < n; j++)
        sum += pull_with_doubles(bodies[i], bodies[j]);
    forces[i] += (float4)(sum, 0);
}

void add_slices(__local float3 *sums, float3 sum, __global float4 *force)
{
    int own = get_local_id(0);
    sums[own] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 1; own % SLICES == 0 && k < SLICES; k++)
        sum += sums[own + k];
    if (own % SLICES == 0)
        *force += (float4)(sum, 0);
}

// Launch 32 work-items for each body, in groups of 256, for this one and the next.
__kernel void sliced(__global const float4 *bodies, __global float4 *forces, int n)
{
    __local float3 sums[256];
    int i = get_global_id(0) / SLICES;
    float3 sum = 0;
    for (int j = get_local_id(0) % SLICES; j < n; j += SLICES)
        sum += pull_with_doubles(bodies[i], bodies[j]);
    add_slices(sums, sum, forces + i);
}

__kernel void floats(__global const float4 *bodies, __global float4 *forces, int n)
{
    __local float3 sums[256];
    int i = get_global_id(0) / SLICES;
    float3 sum = 0;
    for (int j = get_local_id(0) % SLICES; j < n; j += SLICES)
        sum += pull(bodies[i], bodies[j]);
    add_slices(sums, sum, forces + i);
}
