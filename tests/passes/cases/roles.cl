// RUN image guards
// CHECK role: width branch address id-bound stride <x *y
// CHECK role: height branch id-bound <y
kernel void image(global float *a, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
        a[y * width + x] = 0;
}

// RUN sweep guards
// CHECK role: n branch loop-bound sweep
kernel void sweep(global float *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i] = 0;
}

// clang masks a shift's count with 31.
// RUN operands guards
// CHECK role: divisor divisor
// CHECK role: count shift 31
// CHECK role: less subtracted
// CHECK role: mode branch 7 8
kernel void operands(global int *a, int divisor, int count, int less, int mode)
{
    int id = get_global_id(0);
    a[0] = id / divisor;
    a[1] = id << count;
    if (mode == 7)
        a[2] = id - less;
}

// RUN gather guards
// CHECK role: indices address indexed
kernel void gather(global int *indices, global int *out)
{
    out[indices[get_global_id(0)]] = 1;
}
