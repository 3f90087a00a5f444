/* __half and __half2, which compute in LLVM's half. */
#pragma once
#pragma clang system_header

#include "oclude/narrow_types.h"

#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#define __OCLUDE_NARROW __half
#define __OCLUDE_PAIR __half2
#define __OCLUDE_VALUE _Float16
#define __OCLUDE_CODE "Dh"
#define __OCLUDE_ONE 0x3c00
#define __OCLUDE_WORD(before, after) before##half##after
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define __OCLUDE_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define __OCLUDE_NO_OPERATORS
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define __OCLUDE_NO_PAIR_OPERATORS
#endif

struct __nv_bfloat16;
__OCLUDE_RAW_FORMS(__half)
struct __half {
    __OCLUDE_NARROW_MEMBERS(__half, _Float16)
#ifndef __OCLUDE_NO_CONVERSIONS
    __OCLUDE_DECLARE_CONVERSIONS
    __OCLUDE_SHARED explicit __half(__nv_bfloat16);
#endif
};
__OCLUDE_PAIR_OF(__half)
typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw, __oclude_raw_half;
typedef __half2_raw __nv_half2_raw;

typedef _Float16 __oclude_half2 __attribute__((ext_vector_type(2)));
__OCLUDE_MAKER _Float16 __oclude_value(__half x) { return x.__x; }
__OCLUDE_MAKER __oclude_half2 __oclude_value(__half2 v) { return __builtin_bit_cast(__oclude_half2, v); }

template <class T> __OCLUDE_MAKER __half __oclude_round_rn(__half *, T x)
{
    __half result;
    result.__x = x;
    return result;
}
__OCLUDE_MAKER __half2 __oclude_round_rn(__half *, __oclude_half2 v) { return __builtin_bit_cast(__half2, v); }

/* An integer that a float cannot hold is far past the largest half. */
#define __OCLUDE_TO_HALF(mode, built_in) \
    _Float16 __oclude_half_##mode(float) __OCLUDE_COMPUTES(built_in, "f"); \
    __OCLUDE_MAKER __half __oclude_round_##mode(__half *type, float x) { return __oclude_round_rn(type, __oclude_half_##mode(x)); }
__OCLUDE_TO_HALF(rz, convert_half_rtz) __OCLUDE_TO_HALF(ru, convert_half_rtp) __OCLUDE_TO_HALF(rd, convert_half_rtn)

_Float16 __oclude_fma(_Float16, _Float16, _Float16) __OCLUDE_COMPUTES(fma, "DhDhDh");
__oclude_half2 __oclude_fma(__oclude_half2, __oclude_half2, __oclude_half2) __OCLUDE_COMPUTES(fma, "Dv2_DhS_S_");
unsigned short __oclude_atomic_add(__half *, unsigned short) __OCLUDE_CALLS(atomic_add_half, "PU3AS4Vtt");
unsigned __oclude_atomic_add(__half2 *, unsigned) __OCLUDE_CALLS(atomic_add_half, "PU3AS4Vjj");

#include "oclude/narrow.h"

__OCLUDE_MAKER __half2 __half2half2(__half x) { return {x, x}; }

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_ZERO_FP16 __ushort_as_half(0)
