#include "factor.h"

__kernel void scale(__global const float *in, __global float *out, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = FACTOR * in[i];
}
