// Kernels for oclude export.

typedef struct {
    char tag;
    float3 position;
    short marks[2];
    long serial;
} Particle;

// Every kind of argument, under names that mean something else in the exported program.
__kernel void everything(__global Particle *arguments, Particle launch, __constant float *stdout,
                         __local int *errno, int3 check, float EOF, __global float *size,
                         sampler_t CL_TRUE, __read_only image1d_t line,
                         __read_only image1d_buffer_t row, __read_only image1d_array_t lines,
                         __read_only image2d_t plane, __read_only image2d_array_t planes,
                         __read_only image3d_t volume, __write_only image2d_t out)
{
    int i = get_global_id(0);
    errno[get_local_id(0)] = i + check.z;
    barrier(CLK_LOCAL_MEM_FENCE);
    arguments[i].tag = launch.tag;
    arguments[i].position += launch.position * stdout[i % 4];
    arguments[i].marks[1] = errno[get_local_size(0) - 1 - get_local_id(0)];
    size[i] = i == 0 ? NAN : i == 1 ? INFINITY : i * EOF;
    int4 at = (int4)(i, i % 2, i % 3, 0);
    float4 sum = read_imagef(line, i) + read_imagef(row, i) + read_imagef(lines, at.xy) +
                 read_imagef(plane, CL_TRUE, (float2)(0.3f * i, 0.4f)) + read_imagef(planes, at) +
                 read_imagef(volume, at);
    write_imagef(out, (int2)(i, 0), sum);
}

__kernel void tickets(__global int *next, __global int *ticket)
{
    ticket[get_global_id(0)] = atomic_inc(next);
}

__kernel void racy(__global int *out, __local int *shared)
{
    int i = get_local_id(0);
    shared[i] = i;
    out[get_global_id(0)] = shared[(i + 1) % get_local_size(0)];
}

// Each output holds the bits of one input.
__kernel void bits(__global const float *in, __constant Particle *many, Particle one, char3 small,
                   ulong large, float odd, __global uint *out)
{
    int i = get_global_id(0);
    __global uint *own = out + 6 * i;
    own[0] = as_uint(in[i]);
    own[1] = as_uint(many[i].position.z);
    own[2] = one.marks[1];
    own[3] = small.z;
    own[4] = large >> 32;
    own[5] = as_uint(odd);
}
