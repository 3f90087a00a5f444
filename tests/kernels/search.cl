// Kernels that random arguments would send out of bounds, or leave idle.
#define ID ((int)get_global_id(0))

__kernel void fixed_array(__global const float *in, __global float *out, int count)
{
    float window[6];
    for (int i = 0; i < count; i++)
        window[i] = in[ID * count + i];
    out[ID] = window[ID % count];
}

__kernel void margin(__global const float *in, __global float *out, int radius, int n)
{
    if (ID < radius || ID >= n - radius)
        return;
    float sum = 0;
    for (int i = -radius; i <= radius; i++)
        sum += in[ID + i];
    out[ID] = sum;
}

typedef struct { int first, count; float scale; short step; } range_t;

__kernel void parameters_in_buffer(__constant range_t *range, __global float *out)
{
    if (ID >= range->first && ID < range->count)
        out[(ID - range->first) / range->step] = range->scale;
}

__kernel void struct_fields(range_t range, __global float *out)
{
    if (ID >= range.first && ID < range.count)
        out[(ID - range.first) / range.step] = range.scale;
}

__kernel void vector_size(int2 size, __global float *out)
{
    int y = get_global_id(1);
    if (ID < size.x && y < size.y)
        out[y * size.x + ID] = 1;
}

__constant float weights[5] = {1, 2, 3, 4, 5};

__kernel void small_table(__global const int *kinds, __global float *out)
{
    out[ID] = weights[kinds[ID]];
}

__kernel void divisors(__global const int *a, __global const int *b, __global int *out, int by)
{
    out[ID] = a[ID] / b[ID] % by;
}

__kernel void modes(__global float *data, int mode, int version)
{
    if (mode == 1234)
        if (version > 70)
            data[ID] *= 2;
}

__kernel void rectangle(__global float *out, int left, int right, int top, int bottom, int pitch)
{
    int y = get_global_id(1);
    if (ID >= left && ID < right && y >= top && y < bottom)
        out[y * pitch + ID] = 1;
}

__kernel void linked_list(__global const int *next, __global int *out)
{
    int length = 0;
    for (int at = next[ID]; at >= 0; at = next[at])
        length++;
    out[ID] = length;
}

#define REVERSE(size)                                                                              \
    __local float tile[size];                                                                      \
    tile[get_local_id(0)] = data[ID];                                                              \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    data[ID] = tile[size - 1 - get_local_id(0)]

__kernel void small_tile(__global float *data) { REVERSE(32); }
__kernel void large_tile(__global float *data) { REVERSE(512); }

__kernel void returns_early(__global float *data, int n)
{
    __local float tile[256];
    if (ID >= n)
        return;
    tile[get_local_id(0)] = data[ID];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[ID] = tile[0];
}

__kernel void square_tile(__global float *data)
{
    __local float tile[8][8];
    size_t at = get_global_id(1) * get_global_size(0) + ID;
    tile[get_local_id(1)][get_local_id(0)] = data[at];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[at] = tile[get_local_id(0)][get_local_id(1)];
}

__kernel void volume(__global float *out, int nx, int ny, int nz)
{
    int y = get_global_id(1), z = get_global_id(2);
    if (ID < nx && y < ny && z < nz)
        out[(z * ny + y) * nx + ID] = 1;
}

__kernel void sentinel(__global uint *levels, __global const uint *edges, __global uint *out, uint level)
{
    if (levels[ID] == level && levels[edges[ID]] == UINT_MAX)
        levels[edges[ID]] = level + 1;
    out[ID] = 1;
}
