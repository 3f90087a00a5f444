// RUN add tables
// CHECK grewe: comp=1 mem=3 localmem=0 coalesced=3
kernel void add(global float *a, global float *b, global float *c)
{
    size_t i = get_global_id(0);
    c[i] = a[i] + b[i];
}

// RUN strided tables
// CHECK grewe: comp=2 mem=3 localmem=0 coalesced=1
kernel void strided(global float *a, global float *b)
{
    size_t i = get_global_id(0);
    a[2 * i] = b[i + 1];
    a[get_global_id(1)] = 0;
}

// RUN staged tables
// CHECK grewe: comp=2 mem=1 localmem=2 coalesced=1
kernel void staged(global float *a, local float *tile)
{
    a[get_global_id(0)] = fma(tile[0], tile[1], 2.0f);
}
