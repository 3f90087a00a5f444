/* The math library, by its names in C, in C++ and in namespace std.
 *
 * The standard library defines some of these as constexpr, which would make them device functions
 * too. clang leaves them to the host if it has seen a device function of that type before. */
#pragma once
#pragma clang system_header

/* A call with integers, or with a float and a double, computes in double. */
template <bool> struct __oclude_double_if {};
template <> struct __oclude_double_if<true> { typedef double type; };
template <class... T> struct __oclude_promotion : __oclude_double_if<((__is_arithmetic(T) || __is_enum(T)) && ...)> {};
template <class... T> using __oclude_promoted = typename __oclude_promotion<T...>::type;

/* `codes` makes the codes of all parameters from that of the type. */
#define __OCLUDE_REAL(name, built_in, codes, floats, doubles) \
    float name##f floats __OCLUDE_COMPUTES(built_in, codes("f")); \
    float name floats __OCLUDE_COMPUTES(built_in, codes("f")); \
    double name doubles __OCLUDE_COMPUTES(built_in, codes("d"));
#define __OCLUDE_X(x) x
#define __OCLUDE_XX(x) x x
#define __OCLUDE_XXX(x) x x x
#define __OCLUDE_XI(x) x "i"

#define __OCLUDE_UNARY_AS(name, built_in) \
    __OCLUDE_REAL(name, built_in, __OCLUDE_X, (float), (double)) \
    template <class A> __OCLUDE_INLINE __oclude_promoted<A> name(A a) { return name((double)a); }
#define __OCLUDE_UNARY(name) __OCLUDE_UNARY_AS(name, name)
#define __OCLUDE_BINARY(name) \
    __OCLUDE_REAL(name, name, __OCLUDE_XX, (float, float), (double, double)) \
    template <class A, class B> __OCLUDE_INLINE __oclude_promoted<A, B> name(A a, B b) { return name((double)a, (double)b); }
#define __OCLUDE_SCALING(name) \
    __OCLUDE_REAL(name, ldexp, __OCLUDE_XI, (float, int), (double, int)) \
    template <class A> __OCLUDE_INLINE __oclude_promoted<A> name(A a, int n) { return name((double)a, n); }

__OCLUDE_UNARY(acos) __OCLUDE_UNARY(acosh) __OCLUDE_UNARY(asin) __OCLUDE_UNARY(asinh)
__OCLUDE_UNARY(atan) __OCLUDE_UNARY(atanh) __OCLUDE_UNARY(cos) __OCLUDE_UNARY(cosh)
__OCLUDE_UNARY(cospi) __OCLUDE_UNARY(sin) __OCLUDE_UNARY(sinh) __OCLUDE_UNARY(sinpi)
__OCLUDE_UNARY(tan) __OCLUDE_UNARY(tanh) __OCLUDE_BINARY(atan2)

__OCLUDE_UNARY(exp) __OCLUDE_UNARY(exp2) __OCLUDE_UNARY(exp10) __OCLUDE_UNARY(expm1)
__OCLUDE_UNARY(log) __OCLUDE_UNARY(log2) __OCLUDE_UNARY(log10) __OCLUDE_UNARY(log1p)
__OCLUDE_UNARY(logb) __OCLUDE_UNARY(sqrt) __OCLUDE_UNARY(rsqrt) __OCLUDE_UNARY(cbrt)
__OCLUDE_BINARY(pow) __OCLUDE_BINARY(hypot) __OCLUDE_SCALING(ldexp) __OCLUDE_SCALING(scalbn)

__OCLUDE_UNARY(erf) __OCLUDE_UNARY(erfc) __OCLUDE_UNARY(lgamma) __OCLUDE_UNARY(tgamma)

__OCLUDE_UNARY(ceil) __OCLUDE_UNARY(floor) __OCLUDE_UNARY(trunc) __OCLUDE_UNARY(round)
__OCLUDE_UNARY(rint) __OCLUDE_UNARY_AS(nearbyint, rint) __OCLUDE_UNARY(fabs)
__OCLUDE_BINARY(fmod) __OCLUDE_BINARY(remainder) __OCLUDE_BINARY(copysign)
__OCLUDE_BINARY(nextafter) __OCLUDE_BINARY(fdim) __OCLUDE_BINARY(fmax) __OCLUDE_BINARY(fmin)

__OCLUDE_REAL(fma, fma, __OCLUDE_XXX, (float, float, float), (double, double, double))
template <class A, class B, class C>
__OCLUDE_INLINE __oclude_promoted<A, B, C> fma(A a, B b, C c) { return fma((double)a, (double)b, (double)c); }

double pow(double, int) __OCLUDE_COMPUTES(pown, "di");
__OCLUDE_INLINE double pow(float x, int n) { return pow((double)x, n); }
__OCLUDE_INLINE float fdividef(float a, float b) { return a / b; }
__OCLUDE_INLINE double fdivide(double a, double b) { return a / b; }

/* OpenCL lacks these, so the printer supplies them. */
__OCLUDE_UNARY(erfinv) __OCLUDE_UNARY(erfcinv) __OCLUDE_UNARY(erfcx) __OCLUDE_UNARY(normcdf)
__OCLUDE_UNARY(normcdfinv) __OCLUDE_UNARY(rcbrt) __OCLUDE_BINARY(rhypot)

#define __OCLUDE_OF_TYPE(T, code, f) \
    T norm3d##f(T, T, T) __OCLUDE_COMPUTES(norm3d, code code code); \
    T rnorm3d##f(T, T, T) __OCLUDE_COMPUTES(rnorm3d, code code code); \
    T norm4d##f(T, T, T, T) __OCLUDE_COMPUTES(norm4d, code code code code); \
    T rnorm4d##f(T, T, T, T) __OCLUDE_COMPUTES(rnorm4d, code code code code); \
    __OCLUDE_INLINE T norm##f(int count, const T *values) \
    { \
        T length = 0; \
        for (int i = 0; i < count; i++) \
            length = hypot(length, values[i]); \
        return length; \
    } \
    __OCLUDE_INLINE T rnorm##f(int count, const T *values) { return 1 / norm##f(count, values); } \
    __OCLUDE_INLINE T nan##f(const char *) { return __builtin_nan##f(""); } \
    T __oclude_sincos(T, T *) __OCLUDE_CALLS(sincos, code "PU3AS4" code); \
    int __oclude_ilogb(T) __OCLUDE_COMPUTES(ilogb, code);
__OCLUDE_OF_TYPE(float, "f", f)
__OCLUDE_OF_TYPE(double, "d", )

/* Those with other results than one number of their own type. CUDA's ilogb of NaN is INT_MIN. */
#define __OCLUDE_OTHERS(T, code, f) \
    T frexp##f(T, int *) __OCLUDE_CALLS(frexp, code "PU3AS4i"); \
    T modf##f(T, T *) __OCLUDE_CALLS(modf, code "PU3AS4" code); \
    T remquo##f(T, T, int *) __OCLUDE_CALLS(remquo, code code "PU3AS4i"); \
    long lrint##f(T) __OCLUDE_COMPUTES(to_long_rn, code); \
    long long llrint##f(T) __OCLUDE_COMPUTES(to_long_rn, code); \
    long lround##f(T) __OCLUDE_COMPUTES(to_long_ra, code); \
    long long llround##f(T) __OCLUDE_COMPUTES(to_long_ra, code); \
    __OCLUDE_INLINE int ilogb##f(T x) { return x != x || x == 0 ? INT_MIN : __oclude_ilogb(x); } \
    __OCLUDE_INLINE T scalbln##f(T x, long n) { return ldexp(x, n > 9999 ? 9999 : n < -9999 ? -9999 : (int)n); } \
    __OCLUDE_INLINE void sincos##f(T x, T *sine, T *cosine) { *sine = __oclude_sincos(x, cosine); } \
    __OCLUDE_INLINE void sincospi##f(T x, T *sine, T *cosine) { *sine = sinpi(x), *cosine = cospi(x); }
__OCLUDE_OTHERS(float, "f", f)
__OCLUDE_OTHERS(float, "f", )
__OCLUDE_OTHERS(double, "d", )

template <class A, class B>
__OCLUDE_INLINE __oclude_promoted<A, B> remquo(A a, B b, int *quotient) { return remquo((double)a, (double)b, quotient); }
template <class A> __OCLUDE_INLINE __oclude_promoted<A> frexp(A a, int *exponent) { return frexp((double)a, exponent); }

#define __OCLUDE_OF_INTEGER(Result, name) \
    template <class A, class = __oclude_promoted<A>> __OCLUDE_INLINE Result name(A a) { return name((double)a); }
__OCLUDE_OF_INTEGER(long, lrint) __OCLUDE_OF_INTEGER(long long, llrint) __OCLUDE_OF_INTEGER(int, ilogb)
__OCLUDE_OF_INTEGER(long, lround) __OCLUDE_OF_INTEGER(long long, llround)

#define __OCLUDE_TEST(name) \
    int __##name##f(float) __OCLUDE_COMPUTES(name, "f"); \
    int __##name(double) __OCLUDE_COMPUTES(name, "d"); \
    __OCLUDE_INLINE bool name(float x) { return __##name##f(x); } \
    __OCLUDE_INLINE bool name(double x) { return __##name(x); } \
    __OCLUDE_OF_INTEGER(bool, name)
__OCLUDE_TEST(isnan) __OCLUDE_TEST(isinf) __OCLUDE_TEST(isfinite) __OCLUDE_TEST(isnormal) __OCLUDE_TEST(signbit)
int __finitef(float) __OCLUDE_COMPUTES(isfinite, "f");
int __finite(double) __OCLUDE_COMPUTES(isfinite, "d");

#define __OCLUDE_EXOTIC(name, ...) \
    float name##f(__VA_ARGS__ float) __OCLUDE_UNSUPPORTED("oclude has no Bessel functions"); \
    double name(__VA_ARGS__ double) __OCLUDE_UNSUPPORTED("oclude has no Bessel functions");
__OCLUDE_EXOTIC(j0) __OCLUDE_EXOTIC(j1) __OCLUDE_EXOTIC(jn, int,) __OCLUDE_EXOTIC(cyl_bessel_i0)
__OCLUDE_EXOTIC(y0) __OCLUDE_EXOTIC(y1) __OCLUDE_EXOTIC(yn, int,) __OCLUDE_EXOTIC(cyl_bessel_i1)

int abs(int) __OCLUDE_COMPUTES(abs, "i");
long abs(long) __OCLUDE_COMPUTES(abs, "l");
long long abs(long long) __OCLUDE_COMPUTES(abs, "l");
float abs(float) __OCLUDE_COMPUTES(fabs, "f");
double abs(double) __OCLUDE_COMPUTES(fabs, "d");
long labs(long) __OCLUDE_COMPUTES(abs, "l");
long long llabs(long long) __OCLUDE_COMPUTES(abs, "l");

/* A mix of signed and unsigned compares as unsigned. */
#define __OCLUDE_EXTREME_OF(name, T, code, unsigned_code) \
    T name(T, T) __OCLUDE_COMPUTES(name, code); \
    unsigned T name(unsigned T, unsigned T) __OCLUDE_COMPUTES(name, unsigned_code); \
    unsigned T name(T, unsigned T) __OCLUDE_COMPUTES(name, unsigned_code); \
    unsigned T name(unsigned T, T) __OCLUDE_COMPUTES(name, unsigned_code);
#define __OCLUDE_EXTREME(name) \
    __OCLUDE_EXTREME_OF(name, int, "ii", "jj") \
    __OCLUDE_EXTREME_OF(name, long, "ll", "mm") \
    __OCLUDE_EXTREME_OF(name, long long, "ll", "mm") \
    float name(float, float) __OCLUDE_COMPUTES(f##name, "ff"); \
    double name(double, double) __OCLUDE_COMPUTES(f##name, "dd"); \
    __OCLUDE_INLINE double name(float a, double b) { return name((double)a, b); } \
    __OCLUDE_INLINE double name(double a, float b) { return name(a, (double)b); } \
    unsigned u##name(unsigned, unsigned) __OCLUDE_COMPUTES(name, "jj"); \
    long long ll##name(long long, long long) __OCLUDE_COMPUTES(name, "ll"); \
    unsigned long long ull##name(unsigned long long, unsigned long long) __OCLUDE_COMPUTES(name, "mm");
__OCLUDE_EXTREME(min)
__OCLUDE_EXTREME(max)

/* For the host, as templates that give way to any other. */
#define __OCLUDE_ON_HOST(A, B) template <class = void> decltype(A() + B()) min(A, B); template <class = void> decltype(A() + B()) max(A, B);
#define __OCLUDE_MIXED_ON_HOST(A, B) __OCLUDE_ON_HOST(A, A) __OCLUDE_ON_HOST(A, B) __OCLUDE_ON_HOST(B, A) __OCLUDE_ON_HOST(B, B)
__OCLUDE_MIXED_ON_HOST(int, uint) __OCLUDE_MIXED_ON_HOST(long, ulong) __OCLUDE_MIXED_ON_HOST(float, double)

#define __OCLUDE_BOTH(name) using ::name, ::name##f;
namespace std {
__OCLUDE_BOTH(acos) __OCLUDE_BOTH(acosh) __OCLUDE_BOTH(asin) __OCLUDE_BOTH(asinh) __OCLUDE_BOTH(atan)
__OCLUDE_BOTH(atan2) __OCLUDE_BOTH(atanh) __OCLUDE_BOTH(cbrt) __OCLUDE_BOTH(ceil) __OCLUDE_BOTH(copysign)
__OCLUDE_BOTH(cos) __OCLUDE_BOTH(cosh) __OCLUDE_BOTH(erf) __OCLUDE_BOTH(erfc) __OCLUDE_BOTH(exp)
__OCLUDE_BOTH(exp2) __OCLUDE_BOTH(expm1) __OCLUDE_BOTH(fabs) __OCLUDE_BOTH(fdim) __OCLUDE_BOTH(floor)
__OCLUDE_BOTH(fma) __OCLUDE_BOTH(fmax) __OCLUDE_BOTH(fmin) __OCLUDE_BOTH(fmod) __OCLUDE_BOTH(frexp)
__OCLUDE_BOTH(hypot) __OCLUDE_BOTH(ilogb) __OCLUDE_BOTH(ldexp) __OCLUDE_BOTH(lgamma) __OCLUDE_BOTH(llrint)
__OCLUDE_BOTH(llround) __OCLUDE_BOTH(log) __OCLUDE_BOTH(log10) __OCLUDE_BOTH(log1p) __OCLUDE_BOTH(log2)
__OCLUDE_BOTH(logb) __OCLUDE_BOTH(lrint) __OCLUDE_BOTH(lround) __OCLUDE_BOTH(modf) __OCLUDE_BOTH(nan)
__OCLUDE_BOTH(nearbyint) __OCLUDE_BOTH(nextafter) __OCLUDE_BOTH(pow) __OCLUDE_BOTH(remainder)
__OCLUDE_BOTH(remquo) __OCLUDE_BOTH(rint) __OCLUDE_BOTH(round) __OCLUDE_BOTH(scalbln) __OCLUDE_BOTH(scalbn)
__OCLUDE_BOTH(sin) __OCLUDE_BOTH(sinh) __OCLUDE_BOTH(sqrt) __OCLUDE_BOTH(tan) __OCLUDE_BOTH(tanh)
__OCLUDE_BOTH(tgamma) __OCLUDE_BOTH(trunc)
using ::abs, ::labs, ::llabs, ::isfinite, ::isinf, ::isnan, ::isnormal, ::signbit;
}
