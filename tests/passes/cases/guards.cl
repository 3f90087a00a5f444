// RUN copy guards
// CHECK site: read +2 shift
// CHECK site: write +3
// RUN copy counters
// CHECK site: none
kernel void copy(global int *in, global int *out, int shift)
{
    int value = in[get_global_id(0) + shift];
    out[get_global_id(0)] = value;
}

// Only what the code alone cannot settle has a guard.
// RUN table guards
// CHECK site: write +4 n
// CHECK site: write +5
kernel void table(int n)
{
    int numbers[4];
    numbers[3] = 1;
    numbers[n] = 2;
    *(numbers + 4) = 3;
}

// RUN divide guards
// CHECK site: division +3 n
kernel void divide(int m, int n)
{
    int half_of_m = m / 2;
    int rest = m % n;
}

// RUN misaligned guards
// CHECK site: write +2 n
// CHECK site: alignment +2 n
// CHECK site: write +3 n
kernel void misaligned(global char *bytes, int n)
{
    *(global int *)(bytes + n) = 1;
    *(global int *)(bytes + 4 * n) = 1;
}

// RUN dead_end guards
// CHECK site: unreachable +3
kernel void dead_end(int n)
{
    if (n)
        __builtin_unreachable();
}
