// The intrinsics that round in a given way. All are exact.
#include "put.h"

#define MODES(name, ...) \
    PUT(name##_rn(__VA_ARGS__)); PUT(name##_rz(__VA_ARGS__)); PUT(name##_ru(__VA_ARGS__)); PUT(name##_rd(__VA_ARGS__))

__global__ void floats(const float *as, const float *bs, const float *cs, long long *out)
{
    START;
    float a = as[i], b = bs[i], c = cs[i];
    MODES(__fadd, a, b); MODES(__fsub, a, b); MODES(__fmul, a, b); MODES(__fdiv, a, b); MODES(__fmaf, a, b, c);
    MODES(__frcp, a); MODES(__fsqrt, a); PUT(__frsqrt_rn(a)); PUT(__fadd_rn(__fmul_rn(a, b), c));
    MODES(__float2int, a); MODES(__float2uint, a); MODES(__float2ll, a); MODES(__float2ull, a);
}

__global__ void doubles(const double *as, const double *bs, const double *cs, long long *out)
{
    START;
    double a = as[i], b = bs[i], c = cs[i];
    MODES(__dadd, a, b); MODES(__dsub, a, b); MODES(__dmul, a, b); MODES(__ddiv, a, b); MODES(__fma, a, b, c);
    MODES(__drcp, a); MODES(__dsqrt, a); MODES(__double2float, a);
    MODES(__double2int, a); MODES(__double2uint, a); MODES(__double2ll, a); MODES(__double2ull, a);
}
