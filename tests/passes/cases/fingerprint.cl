kernel void first(global int *a, int n)
{
    if (n < 3)
        a[0] = n + 1;
}

// RUN renamed tables
// CHECK same-hash: first
kernel void renamed(global int *out, int size) { if (size < 3) /* small */ out[0] = size + 1; }

// RUN other_constant tables
// CHECK same-hash: none
kernel void other_constant(global int *a, int n) { if (n < 3) a[0] = n + 2; }

// RUN other_operator tables
// CHECK same-hash: none
kernel void other_operator(global int *a, int n) { if (n < 3) a[0] = n - 1; }

// RUN other_comparison tables
// CHECK same-hash: none
kernel void other_comparison(global int *a, int n) { if (n > 3) a[0] = n + 1; }

// RUN other_space tables
// CHECK same-hash: none
kernel void other_space(local int *a, int n) { if (n < 3) a[0] = n + 1; }
