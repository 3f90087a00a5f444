/* __nv_bfloat16 and __nv_bfloat162, which compute in float. A float has more than twice their digits,
 * so rounding a sum, product, quotient or root twice does no harm. */
#pragma once
#pragma clang system_header

#include "cuda_fp16.h"

#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#define __OCLUDE_NARROW __nv_bfloat16
#define __OCLUDE_PAIR __nv_bfloat162
#define __OCLUDE_VALUE float
#define __OCLUDE_CODE "f"
#define __OCLUDE_ONE 0x3f80
#define __OCLUDE_WORD(before, after) before##bfloat16##after
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __OCLUDE_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define __OCLUDE_NO_OPERATORS
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define __OCLUDE_NO_PAIR_OPERATORS
#endif

__OCLUDE_RAW_FORMS(__nv_bfloat16)
struct __nv_bfloat16 {
    __OCLUDE_NARROW_MEMBERS(__nv_bfloat16, unsigned short)
#ifndef __OCLUDE_NO_CONVERSIONS
    __OCLUDE_DECLARE_CONVERSIONS
    __OCLUDE_SHARED explicit __nv_bfloat16(__half x) : __nv_bfloat16(__half2float(x)) {}
#endif
};
__OCLUDE_PAIR_OF(__nv_bfloat16)
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
typedef __nv_bfloat16_raw __oclude_raw_bfloat16;

__OCLUDE_MAKER float __oclude_value(__nv_bfloat16 x) { return __uint_as_float((unsigned)x.__x << 16); }
__OCLUDE_MAKER __oclude_float2 __oclude_value(__nv_bfloat162 v) { return {__oclude_value(v.x), __oclude_value(v.y)}; }

#define __OCLUDE_TO_BFLOAT_FROM(T, code, mode) \
    unsigned short __oclude_bfloat_##mode(T) __OCLUDE_COMPUTES(to_bfloat_##mode, code); \
    __OCLUDE_MAKER __nv_bfloat16 __oclude_round_##mode(__nv_bfloat16 *, T x) { return __nv_bfloat16_raw{__oclude_bfloat_##mode(x)}; }
#define __OCLUDE_TO_BFLOAT(mode) \
    __OCLUDE_TO_BFLOAT_FROM(float, "f", mode) __OCLUDE_TO_BFLOAT_FROM(double, "d", mode) \
    __OCLUDE_TO_BFLOAT_FROM(int, "i", mode) __OCLUDE_TO_BFLOAT_FROM(unsigned, "j", mode) \
    __OCLUDE_TO_BFLOAT_FROM(long long, "l", mode) __OCLUDE_TO_BFLOAT_FROM(unsigned long long, "m", mode)
__OCLUDE_TO_BFLOAT(rn) __OCLUDE_TO_BFLOAT(rz) __OCLUDE_TO_BFLOAT(ru) __OCLUDE_TO_BFLOAT(rd)
__OCLUDE_MAKER __nv_bfloat162 __oclude_round_rn(__nv_bfloat16 *type, __oclude_float2 v)
{
    return {__oclude_round_rn(type, v.x), __oclude_round_rn(type, v.y)};
}

/* Rounded to odd, which makes the second rounding harmless. */
float __oclude_fma(float, float, float) __OCLUDE_COMPUTES(fma_ro, "fff");
__OCLUDE_MAKER __oclude_float2 __oclude_fma(__oclude_float2 a, __oclude_float2 b, __oclude_float2 c)
{
    return {__oclude_fma(a.x, b.x, c.x), __oclude_fma(a.y, b.y, c.y)};
}
unsigned short __oclude_atomic_add(__nv_bfloat16 *, unsigned short) __OCLUDE_CALLS(atomic_add_bfloat, "PU3AS4Vtt");
unsigned __oclude_atomic_add(__nv_bfloat162 *, unsigned) __OCLUDE_CALLS(atomic_add_bfloat, "PU3AS4Vjj");

#include "oclude/narrow.h"

__OCLUDE_MAKER __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 x) { return {x, x}; }
#ifndef __CUDA_NO_HALF_CONVERSIONS__
__OCLUDE_SHARED __half::__half(__nv_bfloat16 x) : __half(__bfloat162float(x)) {}
#endif

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
