// A loop, a switch, a helper that touches no memory, a copy of varying length and a generic pointer.
__attribute__((noinline)) int collatz(int n)
{
    int steps = 0;
    for (; n > 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

__attribute__((noinline)) void bump(int *where)
{
    *where += 1;
}

__kernel void k(__global int *out)
{
    int i = get_global_id(0), own = 0;
    collatz(i + 7);
    bump(i % 4 ? &own : (int *)&out[i]);
    switch (i % 5) {
    case 0: own += collatz(i); break;
    case 3: __builtin_memset(out + 64 + 8 * i, 0, 4 * (i % 8)); break;
    case 4: out[i] = 2; break;
    }
    out[i] += own;
}
