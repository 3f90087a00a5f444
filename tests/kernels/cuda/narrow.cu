// __half and __nv_bfloat16. a, b and c are of that type, p, q and r are pairs of them, f is a float and n an integer.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__device__ long long word_of(__half value) { return __double_as_longlong(__half2float(value)); }
__device__ long long word_of(__nv_bfloat16 value) { return __double_as_longlong(__bfloat162float(value)); }
#include "put.h"

#define MODES(name, x) PUT(name##_rn(x)); PUT(name##_rz(x)); PUT(name##_ru(x)); PUT(name##_rd(x))
#define BOTH(...) PUT((__VA_ARGS__).x); PUT((__VA_ARGS__).y)
#define COMPARE(name) PUT(__h##name(a, b)); PUT(__hb##name##2(p, q)); PUT(__h##name##2(p, q).y); PUT(__h##name##2_mask(p, q))
#define FUNCTION(name) PUT(h##name(a)); PUT(h2##name(p).y)
#define ALL(T, word) \
    START; \
    T a = as[i], b = bs[i], c = cs[i], t = a; \
    T##2 p = __halves2##word##2(a, b), q = make_##word##2(b, c), r = __lowhigh2highlow(q); \
    float f = fs[i]; \
    long long n = ns[i]; \
    MODES(__float2##word, f); MODES(__int2##word, n); MODES(__uint2##word, n); MODES(__short2##word, n); \
    MODES(__ushort2##word, n); MODES(__ll2##word, n); MODES(__ull2##word, n); \
    MODES(__##word##2int, a); MODES(__##word##2uint, a); MODES(__##word##2short, a); MODES(__##word##2ushort, a); \
    MODES(__##word##2ll, a); MODES(__##word##2ull, a); \
    PUT(AS(narrow(f * (1 + 2**-40)), __double2##word(f * (1 + 0x1p-40)))); PUT(AS(narrow(f), T(f))); PUT(AS(narrow(n), T(n))); \
    PUT(AS(__half2int_rz(a), int(a))); PUT(AS(a, float(a))); PUT(AS(a != 0, bool(a))); \
    PUT(AS(a, __ushort_as_##word(__##word##_as_ushort(a)))); PUT(AS(b, __##word##22float2(p).y)); \
    PUT(AS(narrow(-f), __high2float(__floats2##word##2_rn(f, -f)))); PUT(AS(b, __lows2##word##2(p, q).y)); \
    PUT(__hadd(a, b)); PUT(__hsub(a, b)); PUT(__hmul(a, b)); PUT(__hfma(a, b, c)); PUT(__hneg(a)); PUT(__habs(a)); \
    PUT(__hadd_sat(a, b)); PUT(__hmul_rn(a, b)); PUT(__hfma_sat(a, b, c)); PUT(__hfma_relu(a, b, c)); PUT(__hdiv(a, b)); \
    PUT(__hmax(a, b)); PUT(__hmin(a, b)); PUT(__hmax_nan(a, b)); PUT(__hisnan(a)); PUT(__hisinf(a)); \
    BOTH(__hadd2(p, q)); BOTH(__hsub2_sat(p, q)); BOTH(__hmul2(p, q)); BOTH(__h2div(p, q)); BOTH(__hfma2(p, q, r)); \
    BOTH(__hneg2(p)); BOTH(__habs2(p)); BOTH(__hmin2(p, q)); BOTH(__hmin2_nan(p, q)); BOTH(__hisnan2(p)); \
    COMPARE(eq); COMPARE(ne); COMPARE(lt); COMPARE(le); COMPARE(gt); COMPARE(ge); \
    COMPARE(equ); COMPARE(neu); COMPARE(ltu); COMPARE(leu); COMPARE(gtu); COMPARE(geu); \
    FUNCTION(ceil); FUNCTION(floor); FUNCTION(rint); FUNCTION(trunc); FUNCTION(sqrt); FUNCTION(rsqrt); FUNCTION(rcp); \
    FUNCTION(exp); FUNCTION(exp2); FUNCTION(exp10); FUNCTION(log); FUNCTION(log2); FUNCTION(log10); FUNCTION(tanh); \
    FUNCTION(sin); FUNCTION(cos); \
    PUT(AS(__hsub(a, b), a - b)); PUT(AS(__hdiv(a, b), a / b)); PUT(AS(-a, -a)); PUT(a < b); PUT(a != b); \
    PUT(AS(__hmul(b, c), (p * q).y)); PUT(AS(__hbneu2(p, q), p != q)); PUT(AS(a, t++)); \
    PUT(AS(__hdiv(__hadd(a, 1), b), t /= b)); \
    __shared__ volatile T kept[THREADS]; \
    kept[threadIdx.x] = given; \
    PUT(AS(1.5, T(kept[threadIdx.x])))

__global__ void halves(const half *as, const half *bs, const half *cs, const float *fs, const long long *ns, half given,
                       long long *out)
{
    ALL(__half, half);
}

__global__ void bfloats(const nv_bfloat16 *as, const nv_bfloat16 *bs, const nv_bfloat16 *cs, const float *fs,
                        const long long *ns, nv_bfloat16 given, long long *out)
{
    ALL(__nv_bfloat16, bfloat16);
}
