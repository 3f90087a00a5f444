// RUN spaces tables
// CHECK object: in global read
// CHECK object: out global written
// CHECK object: unused global
// CHECK object: weights constant read
// CHECK object: tile local 96 [4] [6] read written
// CHECK usage: dims=2 knows-groups
kernel void spaces(global int *in, global int *out, global int *unused, constant int *weights)
{
    local int tile[4][6];
    tile[get_local_id(1)][get_local_id(0)] = in[0] * weights[0];
    out[0] = tile[0][0];
}

// RUN either tables
// CHECK object: a global written
// CHECK object: b global written
// CHECK object: c global read
// CHECK usage: dims=3
kernel void either(global int *a, global int *b, global int *c)
{
    (c[0] ? a : b)[get_global_id(2)] = 1;
}

// RUN waits tables
// CHECK object: flag global read written
// CHECK usage: dims=1 polls
kernel void waits(global int *flag)
{
    while (atomic_add(flag, 0))
        ;
}

// An atomic whose result is not used waits for nothing.
// RUN adds tables
// CHECK usage: dims=1
kernel void adds(global int *sum)
{
    atomic_add(sum, 1);
}
