"""A small program to record: it smooths a picture ten times, and then sums its rows."""

import numpy as np
import pyopencl as cl

SOURCE = """
kernel void smooth(global const float *in, global float *out)
{
    int x = get_global_id(0), y = get_global_id(1);
    float left = in[y * SIDE + max(x - 1, 0)];
    float right = in[y * SIDE + min(x + 1, SIDE - 1)];
    out[y * SIDE + x] = 0.5f * in[y * SIDE + x] + 0.25f * (left + right);
}

kernel void sum_rows(global const float *in, global float *sums, int width)
{
    int y = get_global_id(0);
    float sum = 0;
    for (int x = 0; x < width; x++)
        sum += in[y * width + x];
    sums[y] = sum;
}
"""
SIDE = 256

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
program = cl.Program(context, SOURCE).build(options=[f"-DSIDE={SIDE}"])
smooth, sum_rows = cl.Kernel(program, "smooth"), cl.Kernel(program, "sum_rows")

picture = (np.arange(SIDE * SIDE) % 7).astype(np.float32)
sums = np.empty(SIDE, np.float32)
now, after = (cl.Buffer(context, cl.mem_flags.READ_WRITE, picture.nbytes) for _ in range(2))
cl.enqueue_copy(queue, now, picture)
for _ in range(10):
    smooth(queue, (SIDE, SIDE), (32, 4), now, after)
    now, after = after, now
sum_rows(queue, (SIDE,), (64,), now, after, np.int32(SIDE))
cl.enqueue_copy(queue, sums, after)
print(f"the mean is {sums.sum() / picture.size:.2f}")
