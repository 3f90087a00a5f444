/* The intrinsics for floating-point numbers, integers and memory. */
#pragma once
#pragma clang system_header

float __cosf(float) __OCLUDE_COMPUTES(native_cos, "f");
float __sinf(float) __OCLUDE_COMPUTES(native_sin, "f");
float __tanf(float) __OCLUDE_COMPUTES(native_tan, "f");
float __tanhf(float) __OCLUDE_COMPUTES(tanh, "f");
float __expf(float) __OCLUDE_COMPUTES(native_exp, "f");
float __exp10f(float) __OCLUDE_COMPUTES(native_exp10, "f");
float __logf(float) __OCLUDE_COMPUTES(native_log, "f");
float __log2f(float) __OCLUDE_COMPUTES(native_log2, "f");
float __log10f(float) __OCLUDE_COMPUTES(native_log10, "f");
float __powf(float, float) __OCLUDE_COMPUTES(native_powr, "ff");
float __fdividef(float, float) __OCLUDE_COMPUTES(native_divide, "ff");
float __saturatef(float) __OCLUDE_COMPUTES(saturate, "f");
__OCLUDE_INLINE void __sincosf(float x, float *sine, float *cosine) { *sine = __sinf(x), *cosine = __cosf(x); }

/* clang fuses a product and a sum only within one expression, so it never fuses these. */
#define __OCLUDE_TO_NEAREST(T, prefix) \
    __OCLUDE_INLINE T prefix##add_rn(T a, T b) { return a + b; } \
    __OCLUDE_INLINE T prefix##sub_rn(T a, T b) { return a - b; } \
    __OCLUDE_INLINE T prefix##mul_rn(T a, T b) { return a * b; }
__OCLUDE_TO_NEAREST(float, __f)
__OCLUDE_TO_NEAREST(double, __d)
float __fmaf_rn(float, float, float) __OCLUDE_COMPUTES(fma, "fff");
float __fmaf_ieee_rn(float, float, float) __OCLUDE_COMPUTES(fma, "fff");
double __fma_rn(double, double, double) __OCLUDE_COMPUTES(fma, "ddd");
float __frsqrt_rn(float) __OCLUDE_COMPUTES(rsqrt_rn, "f");

#define __OCLUDE_DIRECTED(mode) \
    float __fadd_##mode(float, float) __OCLUDE_COMPUTES(add_##mode, "ff"); \
    float __fsub_##mode(float, float) __OCLUDE_COMPUTES(sub_##mode, "ff"); \
    float __fmul_##mode(float, float) __OCLUDE_COMPUTES(mul_##mode, "ff"); \
    float __fmaf_##mode(float, float, float) __OCLUDE_COMPUTES(fma_##mode, "fff"); \
    float __fmaf_ieee_##mode(float, float, float) __OCLUDE_COMPUTES(fma_##mode, "fff"); \
    double __dadd_##mode(double, double) __OCLUDE_COMPUTES(add_##mode, "dd"); \
    double __dsub_##mode(double, double) __OCLUDE_COMPUTES(sub_##mode, "dd"); \
    double __dmul_##mode(double, double) __OCLUDE_COMPUTES(mul_##mode, "dd"); \
    double __fma_##mode(double, double, double) __OCLUDE_COMPUTES(fma_##mode, "ddd");
__OCLUDE_DIRECTED(rz) __OCLUDE_DIRECTED(ru) __OCLUDE_DIRECTED(rd)

#define __OCLUDE_TO_INTEGERS(T, code, mode) \
    int __##T##2int_##mode(T) __OCLUDE_COMPUTES(to_int_##mode, code); \
    unsigned __##T##2uint_##mode(T) __OCLUDE_COMPUTES(to_uint_##mode, code); \
    long long __##T##2ll_##mode(T) __OCLUDE_COMPUTES(to_long_##mode, code); \
    unsigned long long __##T##2ull_##mode(T) __OCLUDE_COMPUTES(to_ulong_##mode, code);
#define __OCLUDE_ROUNDED(mode) \
    float __fdiv_##mode(float, float) __OCLUDE_COMPUTES(div_##mode, "ff"); \
    float __frcp_##mode(float) __OCLUDE_COMPUTES(rcp_##mode, "f"); \
    float __fsqrt_##mode(float) __OCLUDE_COMPUTES(sqrt_##mode, "f"); \
    double __ddiv_##mode(double, double) __OCLUDE_COMPUTES(div_##mode, "dd"); \
    double __drcp_##mode(double) __OCLUDE_COMPUTES(rcp_##mode, "d"); \
    double __dsqrt_##mode(double) __OCLUDE_COMPUTES(sqrt_##mode, "d"); \
    __OCLUDE_TO_INTEGERS(float, "f", mode) \
    __OCLUDE_TO_INTEGERS(double, "d", mode) \
    float __int2float_##mode(int) __OCLUDE_COMPUTES(to_float_##mode, "i"); \
    float __uint2float_##mode(unsigned) __OCLUDE_COMPUTES(to_float_##mode, "j"); \
    float __ll2float_##mode(long long) __OCLUDE_COMPUTES(to_float_##mode, "l"); \
    float __ull2float_##mode(unsigned long long) __OCLUDE_COMPUTES(to_float_##mode, "m"); \
    float __double2float_##mode(double) __OCLUDE_COMPUTES(to_float_##mode, "d"); \
    double __ll2double_##mode(long long) __OCLUDE_COMPUTES(to_double_##mode, "l"); \
    double __ull2double_##mode(unsigned long long) __OCLUDE_COMPUTES(to_double_##mode, "m");
__OCLUDE_ROUNDED(rn) __OCLUDE_ROUNDED(rz) __OCLUDE_ROUNDED(ru) __OCLUDE_ROUNDED(rd)
__OCLUDE_INLINE double __int2double_rn(int x) { return x; }
__OCLUDE_INLINE double __uint2double_rn(unsigned x) { return x; }

#define __OCLUDE_BITS(name, To, From) __OCLUDE_INLINE To name(From x) { return __builtin_bit_cast(To, x); }
__OCLUDE_BITS(__float_as_int, int, float)
__OCLUDE_BITS(__float_as_uint, unsigned, float)
__OCLUDE_BITS(__int_as_float, float, int)
__OCLUDE_BITS(__uint_as_float, float, unsigned)
__OCLUDE_BITS(__double_as_longlong, long long, double)
__OCLUDE_BITS(__longlong_as_double, double, long long)
__OCLUDE_INLINE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
__OCLUDE_INLINE int __double2loint(double x) { return __double_as_longlong(x); }
__OCLUDE_INLINE double __hiloint2double(int high, int low)
{
    return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}

int __popc(unsigned) __OCLUDE_COMPUTES(popcount, "j");
int __clz(int) __OCLUDE_COMPUTES(clz, "i");
long __oclude_popcount(unsigned long) __OCLUDE_COMPUTES(popcount, "m");
long __oclude_clz(long) __OCLUDE_COMPUTES(clz, "l");
__OCLUDE_INLINE int __popcll(unsigned long long x) { return __oclude_popcount(x); }
__OCLUDE_INLINE int __clzll(long long x) { return __oclude_clz(x); }
int __ffs(int) __OCLUDE_COMPUTES(ffs, "j");
int __ffsll(long long) __OCLUDE_COMPUTES(ffs, "m");
unsigned __fns(unsigned, unsigned, int) __OCLUDE_COMPUTES(fns, "jji");
__OCLUDE_INLINE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__OCLUDE_INLINE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
unsigned __byte_perm(unsigned, unsigned, unsigned) __OCLUDE_COMPUTES(byte_perm, "jjj");
unsigned __funnelshift_l(unsigned, unsigned, unsigned) __OCLUDE_COMPUTES(funnelshift_l, "jjj");
unsigned __funnelshift_lc(unsigned, unsigned, unsigned) __OCLUDE_COMPUTES(funnelshift_lc, "jjj");
unsigned __funnelshift_r(unsigned, unsigned, unsigned) __OCLUDE_COMPUTES(funnelshift_r, "jjj");
unsigned __funnelshift_rc(unsigned, unsigned, unsigned) __OCLUDE_COMPUTES(funnelshift_rc, "jjj");

/* OpenCL's mul24 is undefined for wider operands, of which CUDA's takes the low 24 bits. */
__OCLUDE_INLINE int __mul24(int a, int b) { return (unsigned)(a << 8 >> 8) * (unsigned)(b << 8 >> 8); }
__OCLUDE_INLINE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
int __mulhi(int, int) __OCLUDE_COMPUTES(mul_hi, "ii");
unsigned __umulhi(unsigned, unsigned) __OCLUDE_COMPUTES(mul_hi, "jj");
long long __mul64hi(long long, long long) __OCLUDE_COMPUTES(mul_hi, "ll");
unsigned long long __umul64hi(unsigned long long, unsigned long long) __OCLUDE_COMPUTES(mul_hi, "mm");
int __hadd(int, int) __OCLUDE_COMPUTES(hadd, "ii");
int __rhadd(int, int) __OCLUDE_COMPUTES(rhadd, "ii");
unsigned __uhadd(unsigned, unsigned) __OCLUDE_COMPUTES(hadd, "jj");
unsigned __urhadd(unsigned, unsigned) __OCLUDE_COMPUTES(rhadd, "jj");
unsigned __sad(int, int, unsigned) __OCLUDE_COMPUTES(sad, "iij");
unsigned __usad(unsigned, unsigned, unsigned) __OCLUDE_COMPUTES(sad, "jjj");

/* A hint to the caches changes no result. */
template <class T> struct __oclude_same { typedef T type; };
#define __OCLUDE_LOAD(name) template <class T> __OCLUDE_INLINE T name(const T *from) { return *from; }
#define __OCLUDE_STORE(name) \
    template <class T> __OCLUDE_INLINE void name(T *to, typename __oclude_same<T>::type value) { *to = value; }
__OCLUDE_LOAD(__ldg) __OCLUDE_LOAD(__ldca) __OCLUDE_LOAD(__ldcg) __OCLUDE_LOAD(__ldcs)
__OCLUDE_LOAD(__ldlu)
template <class T> __OCLUDE_INLINE T __ldcv(const T *from)
{
    if constexpr (__is_scalar(T))
        return *(const volatile T *)from;
    else
        return *from;
}
__OCLUDE_STORE(__stwb) __OCLUDE_STORE(__stcg) __OCLUDE_STORE(__stcs) __OCLUDE_STORE(__stwt)

/* A thread may sleep for no time at all. */
__OCLUDE_INLINE void __nanosleep(unsigned) {}
__OCLUDE_INLINE void __trap() { __builtin_trap(); }
__OCLUDE_INLINE void __brkpt() { __builtin_trap(); }
