// RUN fill guards global=64 local=16 a[256]
// CHECK site: none
// CHECK object: a global written proven=256
// RUN fill guards global=64 local=16 a[255]
// CHECK site: write +2
// RUN fill guards global=64 local=16 offset=1 a[256]
// CHECK site: write +2
// RUN fill guards global=64 local=16 offset=1 a[260]
// CHECK site: none
kernel void fill(global int *a)
{
    a[get_global_id(0)] = 1;
}

// RUN stencil guards global=64 local=16 a[256]
// CHECK site: write +2
// RUN stencil guards global=64 local=16 offset=1 a[256]
// CHECK site: none
kernel void stencil(global int *a)
{
    a[get_global_id(0) - 1] = 1;
}

// RUN rows guards global=64 local=16 n=8 a[2048]
// CHECK site: none
// CHECK object: a global written proven=2048
// RUN rows guards global=64 local=16 n=9 a[2048]
// CHECK site: write +3 n
kernel void rows(global int *a, int n)
{
    for (int i = 0; i < n; i++)
        a[get_global_id(0) * n + i] = 1;
}

// RUN divide guards global=64 local=16 n=1
// CHECK site: none
// RUN divide guards global=64 local=16 n=-20
// CHECK site: division +2 n
kernel void divide(int n)
{
    int quotient = 100 / ((int)get_global_id(0) + n);
}
