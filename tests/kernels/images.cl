// Every shape of image, and constant samplers of every kind.
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))

__constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
__constant sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
__constant sampler_t tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
__constant sampler_t mirrored = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR;

float4 sample(__read_only image2d_t picture, sampler_t how, float2 at)
{
    return read_imagef(picture, how, at);
}

__kernel void samplers(__read_only image2d_t in, __write_only image2d_t out, sampler_t given)
{
    float2 at = (float2)(X - 1.25f, Y + 0.75f);
    float4 sum = sample(in, nearest, at) + 2 * sample(in, linear, at) + 4 * sample(in, tiled, at / 8) +
                 8 * sample(in, mirrored, at / 8) + 16 * sample(in, given, at);
    write_imagef(out, (int2)(X, Y), sum);
}

__kernel void lines(__read_only image1d_t in, __read_only image1d_array_t layers, __write_only image1d_t out)
{
    write_imagei(out, X, read_imagei(in, nearest, X + 1) - read_imagei(layers, (int2)(X, X % 6)));
}

__kernel void buffers(__read_only image1d_buffer_t in, __global uint4 *out)
{
    out[X] = read_imageui(in, 2 * X);
}

__kernel void volumes(__read_only image3d_t in, __read_only image2d_array_t layers, __write_only image3d_t out)
{
    int4 at = (int4)(X, Y, get_global_id(2), 0);
    write_imagef(out, at, read_imagef(in, nearest, at + 1) + read_imagef(layers, at));
}

__kernel void queries(__read_only image2d_t in, __global int4 *out)
{
    out[X] = (int4)(get_image_dim(in), get_image_channel_order(in) == CLK_RGBA,
                    get_image_channel_data_type(in) == CLK_FLOAT);
}
