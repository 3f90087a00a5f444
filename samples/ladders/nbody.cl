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

// Launch n work-items for this one and the next two.
__kernel void in_memory(__global const float4 *bodies, __global float4 *forces, int n)
{
    int i = get_global_id(0);
    for (int j = 0; j < n; j++)
        forces[i] += (float4)(pull_with_doubles(bodies[i], bodies[j]), 0);
}

__kernel void doubles(__global const float4 *bodies, __global float4 *forces, int n)
{
    int i = get_global_id(0);
    float3 sum = 0;
    for (int j = 0; j < n; j++)
        sum += pull_with_doubles(bodies[i], bodies[j]);
    forces[i] += (float4)(sum, 0);
}

__kernel void floats(__global const float4 *bodies, __global float4 *forces, int n)
{
    int i = get_global_id(0);
    float3 sum = 0;
    for (int j = 0; j < n; j++)
        sum += pull(bodies[i], bodies[j]);
    forces[i] += (float4)(sum, 0);
}

// Launch 32 work-items for each body, in groups of 256.
__kernel void sliced(__global const float4 *bodies, __global float4 *forces, int n)
{
    __local float3 sums[256];
    int i = get_global_id(0) / SLICES, own = get_local_id(0), slice = own % SLICES;
    float3 sum = 0;
    for (int j = slice; j < n; j += SLICES)
        sum += pull(bodies[i], bodies[j]);
    sums[own] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 1; slice == 0 && k < SLICES; k++)
        sum += sums[own + k];
    if (slice == 0)
        forces[i] += (float4)(sum, 0);
}
