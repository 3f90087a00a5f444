// Each work-item averages an element with its two neighbours. One edge has been forgotten.
__kernel void smooth(__global const float *in, __global float *out, int n)
{
    int i = get_global_id(0);
    int left = i > 0 ? i - 1 : i;
    int right = i < n ? i + 1 : i;
    out[i] = (in[left] + in[i] + in[right]) / 3;
}
