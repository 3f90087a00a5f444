void set(int *pointer)
{
    *pointer = 1;
}

// RUN known until=flatten
// CHECK access: store global
// CHECK access: store local
kernel void known(global int *a, local int *t)
{
    set(a);
    set(t);
}

// RUN chosen until=flatten
// CHECK access: store global conditional
// CHECK access: store local conditional
// RUN chosen guards
// CHECK object: a global written
// CHECK object: t local written
kernel void chosen(global int *a, local int *t, int n)
{
    set(n ? (int *)a : (int *)t);
}
