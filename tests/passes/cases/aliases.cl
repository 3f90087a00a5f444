// What a buffer holds at the start bounds an index only as long as nothing writes to that buffer.

// RUN scatter guards global=64 local=16 indices[256] indices=0..63 out[256]
// CHECK site: none
// CHECK object: indices global read proven=256
// CHECK object: out global written proven=256
// RUN scatter guards global=64 local=16 indices[256] indices=0..64 out[256]
// CHECK site: write +2 indices
// RUN scatter guards global=64 local=16 indices[256] indices=0..63 out[256] out=@indices
// CHECK site: write +2 indices
// CHECK object: indices global read changes proven=256
// CHECK object: out global written scattered
// The input that decides is that of the argument which gives the buffer its contents.
// RUN scatter guards global=64 local=16 indices[256] indices=0..63 out[256] indices=@out
// CHECK site: write +2 out
kernel void scatter(global int *indices, global int *out)
{
    out[indices[get_global_id(0)]] = 1000;
}

// RUN readers guards b=@a
// CHECK object: a global read
// CHECK object: b global read
// CHECK object: out global written
kernel void readers(global int *a, global int *b, global int *out)
{
    out[0] = a[0] + b[0];
}
