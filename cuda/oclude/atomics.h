/* The atomic functions. Each is one call, and the printer supplies those that OpenCL lacks. Their
 * order is relaxed, and OpenCL's are atomic in every scope, so the scope changes nothing. */
#pragma once
#pragma clang system_header

#define __OCLUDE_SCOPES(declare, name, ...) \
    declare(name, __VA_ARGS__) declare(name##_block, __VA_ARGS__) declare(name##_system, __VA_ARGS__)
#define __OCLUDE_UPDATE(name, T, built_in, code) T name(T *, T) __OCLUDE_CALLS(built_in, "PU3AS4V" code code);
#define __OCLUDE_SWAP(name, T, built_in, code) T name(T *, T, T) __OCLUDE_CALLS(built_in, "PU3AS4V" code code code);
#define __OCLUDE_ATOMIC(...) __OCLUDE_SCOPES(__OCLUDE_UPDATE, __VA_ARGS__)

#define __OCLUDE_INTEGER_ATOMIC(declare, name, operation) \
    __OCLUDE_SCOPES(declare, name, int, atomic_##operation, "i") \
    __OCLUDE_SCOPES(declare, name, unsigned, atomic_##operation, "j") \
    __OCLUDE_SCOPES(declare, name, unsigned long long, atom_##operation, "m")
#define __OCLUDE_SIGNED_TOO(name, operation) \
    __OCLUDE_INTEGER_ATOMIC(__OCLUDE_UPDATE, name, operation) \
    __OCLUDE_ATOMIC(name, long long, atom_##operation, "l")

__OCLUDE_INTEGER_ATOMIC(__OCLUDE_UPDATE, atomicAdd, add)
__OCLUDE_INTEGER_ATOMIC(__OCLUDE_UPDATE, atomicExch, xchg)
__OCLUDE_INTEGER_ATOMIC(__OCLUDE_SWAP, atomicCAS, cmpxchg)
__OCLUDE_SIGNED_TOO(atomicMin, min)
__OCLUDE_SIGNED_TOO(atomicMax, max)
__OCLUDE_SIGNED_TOO(atomicAnd, and)
__OCLUDE_SIGNED_TOO(atomicOr, or)
__OCLUDE_SIGNED_TOO(atomicXor, xor)
__OCLUDE_ATOMIC(atomicSub, int, atomic_sub, "i")
__OCLUDE_ATOMIC(atomicSub, unsigned, atomic_sub, "j")
__OCLUDE_ATOMIC(atomicInc, unsigned, atomic_inc_wrap, "j")
__OCLUDE_ATOMIC(atomicDec, unsigned, atomic_dec_wrap, "j")
__OCLUDE_ATOMIC(atomicAdd, float, atomic_add, "f")
__OCLUDE_ATOMIC(atomicExch, float, atomic_xchg, "f")
__OCLUDE_SCOPES(__OCLUDE_SWAP, atomicCAS, unsigned short, atomic_cmpxchg, "t")

/* A template gives way to the function that older programs define for themselves. */
__OCLUDE_UPDATE(__oclude_atomic_add, double, atom_add, "d")
#define __OCLUDE_ADD_DOUBLE(name, T) \
    template <class = void> __OCLUDE_INLINE T name(T *to, T value) { return __oclude_atomic_add(to, value); }
__OCLUDE_SCOPES(__OCLUDE_ADD_DOUBLE, atomicAdd, double)

typedef float __oclude_float2 __attribute__((ext_vector_type(2)));
typedef float __oclude_float4 __attribute__((ext_vector_type(4)));
__oclude_float2 __oclude_atomic_add(float2 *, __oclude_float2) __OCLUDE_CALLS(atomic_add, "PU3AS4VDv2_fS_");
__oclude_float4 __oclude_atomic_add(float4 *, __oclude_float4) __OCLUDE_CALLS(atomic_add, "PU3AS4VDv4_fS_");
#define __OCLUDE_ADD_VECTOR(name, T) \
    template <class = void> __OCLUDE_INLINE T name(T *to, T value) \
    { \
        return __builtin_bit_cast(T, __oclude_atomic_add(to, __builtin_bit_cast(__oclude_##T, value))); \
    }
__OCLUDE_SCOPES(__OCLUDE_ADD_VECTOR, atomicAdd, float2)
__OCLUDE_SCOPES(__OCLUDE_ADD_VECTOR, atomicAdd, float4)
