#include <stdio.h>

__device__ void say(const char *format, const char *name, int n)
{
    printf(format, name, n);
}

__global__ void formats(long long big, double x, int n, int *out)
{
    printf("%lld %llu %zu %#llx %ld\n", -big, (unsigned long long)-big, sizeof big, big, (long)big);
    printf("%.12f %lf %8.3e %g %5.1f|\n", x, x, x, x, (float)x);
    printf("%c %s %-5s| %hd %03u %*d %.*f 100%%\n", 'a' + n, n > 2 ? "many" : "few", __func__, (short)-n, n, 4, n, 2, x);
    printf("%p\n", (void *)big);
    say("%s is %d\n", "n", n);
    out[0] = printf("%d %d\n", n, (int)threadIdx.x);
}

__global__ void from_memory(const char *name)
{
    printf("%s\n", name);
}

// CUDA's own printf takes neither %zu nor a precision of *.
__global__ void documented(long long big, double x, int n, int *out)
{
    printf("%lld %llu %#llx %ld\n", -big, (unsigned long long)-big, big, (long)big);
    printf("%.12f %8.3e %g %5.1f|\n", x, x, x, (float)x);
    printf("%c %s %-5s| %hd %03u %*d 100%%\n", 'a' + n, n > 2 ? "many" : "few", "ab", (short)-n, n, 4, n);
    out[0] = printf("%d %d\n", n, (int)threadIdx.x);
}
