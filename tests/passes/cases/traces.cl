// An address takes a word of the trace, and in a trace of steps so does each lane of the value.

// RUN stage warp-trace
// CHECK event: +2 reads global 8 words=1
// CHECK event: +3 writes local 8 words=1
// CHECK event: +4 barrier words=0
// RUN stage step-trace
// CHECK event: +2 reads global 8 words=3
// CHECK event: +3 writes local 8 words=3
// CHECK event: +4 barrier words=0
// RUN stage counters
// CHECK event: none
kernel void stage(global float2 *in, local float2 *tile)
{
    float2 value = in[get_global_id(0)];
    tile[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
}

// RUN decide feature-trace
// CHECK event: +2 branch words=1
// CHECK event: +3 reads writes global 4 words=1
kernel void decide(global int *sum, int n)
{
    if (n)
        atomic_inc(sum);
}
