// The math library, by its names in C.
#include "put.h"
#include <cuComplex.h>
#include <math_constants.h>

#define UNARY(f) \
    PUT(acos##f(a)); PUT(acosh##f(a)); PUT(asin##f(a)); PUT(asinh##f(a)); PUT(atan##f(a)); PUT(atanh##f(a)); \
    PUT(cos##f(a)); PUT(cosh##f(a)); PUT(cospi##f(a)); PUT(sin##f(a)); PUT(sinh##f(a)); PUT(sinpi##f(a)); \
    PUT(tan##f(a)); PUT(tanh##f(a)); PUT(exp##f(a)); PUT(exp2##f(a)); PUT(exp10##f(a)); PUT(expm1##f(a)); \
    PUT(log##f(a)); PUT(log2##f(a)); PUT(log10##f(a)); PUT(log1p##f(a)); PUT(logb##f(a)); PUT(ilogb##f(a)); \
    PUT(sqrt##f(a)); PUT(rsqrt##f(a)); PUT(cbrt##f(a)); PUT(rcbrt##f(a)); PUT(erf##f(a)); PUT(erfc##f(a)); \
    PUT(erfcx##f(a)); PUT(erfinv##f(a)); PUT(erfcinv##f(a)); PUT(normcdf##f(a)); PUT(normcdfinv##f(a)); \
    PUT(lgamma##f(c)); PUT(tgamma##f(c)); PUT(ceil##f(a)); PUT(floor##f(a)); PUT(trunc##f(a)); PUT(round##f(a)); \
    PUT(rint##f(a)); PUT(nearbyint##f(a)); PUT(lrint##f(b)); PUT(llrint##f(b)); PUT(lround##f(b)); \
    PUT(llround##f(b)); PUT(fabs##f(a)); PUT(isnan(a)); PUT(isinf(a)); PUT(isfinite(a)); PUT(signbit(b))
#define OTHERS(f) \
    PUT(atan2##f(a, b)); PUT(pow##f(c, b)); PUT(hypot##f(a, b)); PUT(rhypot##f(a, b)); PUT(fmod##f(b, c)); \
    PUT(remainder##f(b, c)); PUT(copysign##f(c, b)); PUT(nextafter##f(b, c)); PUT(fdim##f(b, c)); \
    PUT(fmax##f(a, c)); PUT(fmin##f(a, c)); PUT(fma##f(a, b, c)); PUT(norm3d##f(a, b, c)); PUT(rnorm3d##f(a, b, c)); \
    PUT(norm4d##f(a, b, c, c)); PUT(rnorm4d##f(a, b, c, c)); PUT(ldexp##f(b, i - 99)); PUT(scalbn##f(b, i - 99)); \
    PUT(scalbln##f(b, i - 99)); PUT(nan##f("")); PUT(norm##f(2, pair)); PUT(rnorm##f(2, pair)); \
    sincos##f(a, &first, &second); PUT(AS(sin(a), first)); PUT(AS(cos(a), second)); \
    sincospi##f(a, &first, &second); PUT(AS(sinpi(a), first)); PUT(AS(cospi(a), second)); \
    PUT(AS(modf(b), modf##f(b, &first))); PUT(AS(trunc(b), first)); PUT(AS(frexp(c), frexp##f(c, &n))); PUT(AS(ilogb(c) + 1, n)); \
    PUT(AS(remainder(c, 0.375), remquo##f(c, 0.375f, &n))); PUT(AS(lrint(c / 0.375) % 8, n % 8))
#define COMPLEX(f) \
    PUT(AS(near((y * z).real), cuCreal##f(cuCmul##f(y, z)))); PUT(AS(near((z / y).imag), cuCimag##f(cuCdiv##f(z, y)))); \
    PUT(AS(near((y * y + z).imag), cuCfma##f(y, y, z).y)); PUT(AS(near(abs(y + z)), cuCabs##f(cuCadd##f(y, z)))); \
    PUT(AS(near((z - y).imag), cuConj##f(cuCsub##f(y, z)).y))

__global__ void floats(const float *as, const float *bs, const float *cs, long long *out)
{
    START, n;
    float a = as[i], b = bs[i], c = cs[i], pair[] = {b, c}, first, second;
    cuComplex y = make_cuComplex(c, 2), z = make_cuFloatComplex(3, -c);
    UNARY(f); OTHERS(f); COMPLEX(f);
    PUT(fdividef(a, b)); PUT(__saturatef(a)); PUT(AS(pi, CUDART_PI_F)); PUT(AS(inf, CUDART_INF_F));
}

__global__ void doubles(const double *as, const double *bs, const double *cs, long long *out)
{
    START, n;
    double a = as[i], b = bs[i], c = cs[i], pair[] = {b, c}, first, second;
    cuDoubleComplex y = make_cuDoubleComplex(c, 2), z = make_cuDoubleComplex(3, -c);
    UNARY(); OTHERS(); COMPLEX();
    PUT(AS(pi, M_PI)); PUT(AS(log(2), CUDART_LN2));
}

__global__ void fast(const float *as, const float *bs, const float *cs, long long *out)
{
    START;
    float b = bs[i], c = cs[i], first, second;
    PUT(__cosf(c)); PUT(__sinf(c)); PUT(__tanf(c / 8)); PUT(__expf(b)); PUT(__exp10f(c)); PUT(__logf(c));
    PUT(__log2f(c)); PUT(__log10f(c)); PUT(__powf(c, b)); PUT(__fdividef(b, c)); PUT(__tanhf(b));
    __sincosf(c, &first, &second); PUT(AS(__sinf(c), first)); PUT(AS(__cosf(c), second));
}
