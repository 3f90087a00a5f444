/* All that __half and __nv_bfloat16 share. Each of their headers includes this once, with these:
 *
 *   __OCLUDE_NARROW        the type, and __OCLUDE_PAIR the type of two
 *   __OCLUDE_VALUE         the type that it computes in, and __OCLUDE_CODE that type's mangled name
 *   __OCLUDE_ONE           the bits of 1
 *   __OCLUDE_WORD(a, b)    a name with "half" or "bfloat16" in the middle
 *   __oclude_value(x)      the value of a number or a pair
 *   __oclude_round_MODE    a value or another number, rounded into the type that the first argument points at
 *   __oclude_fma           of values, such that rounding the result is right */
#pragma clang system_header

#define __Narrow __OCLUDE_NARROW
#define __Pair __OCLUDE_PAIR
#define __WORD __OCLUDE_WORD
#define __ROUND(mode, x) __oclude_round_##mode((__Narrow *)0, x)

/* Conversions. */

#define __OCLUDE_INTEGER(name, T, mode, from_float) \
    __OCLUDE_MAKER T __WORD(__, 2##name##_##mode)(__Narrow x) { return from_float; } \
    __OCLUDE_MAKER __Narrow __WORD(__##name##2, _##mode)(T x) { return __ROUND(mode, +x); }
#define __OCLUDE_IN_MODE(mode) \
    __OCLUDE_MAKER __Narrow __WORD(__float2, _##mode)(float x) { return __ROUND(mode, x); } \
    __OCLUDE_INTEGER(int, int, mode, __float2int_##mode(__oclude_value(x))) \
    __OCLUDE_INTEGER(uint, unsigned, mode, __float2uint_##mode(__oclude_value(x))) \
    __OCLUDE_INTEGER(ll, long long, mode, __float2ll_##mode(__oclude_value(x))) \
    __OCLUDE_INTEGER(ull, unsigned long long, mode, __float2ull_##mode(__oclude_value(x))) \
    __OCLUDE_INTEGER(short, short, mode, __oclude_clamp(__float2int_##mode(__oclude_value(x)), SHRT_MIN, SHRT_MAX)) \
    __OCLUDE_INTEGER(ushort, unsigned short, mode, __oclude_clamp(__float2int_##mode(__oclude_value(x)), 0, USHRT_MAX))
__OCLUDE_IN_MODE(rn) __OCLUDE_IN_MODE(rz) __OCLUDE_IN_MODE(ru) __OCLUDE_IN_MODE(rd)

__OCLUDE_MAKER signed char __WORD(__, 2char_rz)(__Narrow x) { return __oclude_clamp(__WORD(__, 2int_rz)(x), -128, 127); }
__OCLUDE_MAKER unsigned char __WORD(__, 2uchar_rz)(__Narrow x) { return __oclude_clamp(__WORD(__, 2int_rz)(x), 0, 255); }
__OCLUDE_MAKER __Narrow __WORD(__float2, )(float x) { return __ROUND(rn, x); }
__OCLUDE_MAKER __Narrow __WORD(__double2, )(double x) { return __ROUND(rn, x); }
__OCLUDE_MAKER float __WORD(__, 2float)(__Narrow x) { return __oclude_value(x); }
__OCLUDE_MAKER short __WORD(__, _as_short)(__Narrow x) { return __builtin_bit_cast(short, x.__x); }
__OCLUDE_MAKER unsigned short __WORD(__, _as_ushort)(__Narrow x) { return __builtin_bit_cast(unsigned short, x.__x); }
__OCLUDE_MAKER __Narrow __WORD(__ushort_as_, )(unsigned short x) { return __WORD(__oclude_raw_, ){x}; }
__OCLUDE_MAKER __Narrow __WORD(__short_as_, )(short x) { return __WORD(__ushort_as_, )(x); }

__OCLUDE_MAKER __Pair __WORD(make_, 2)(__Narrow x, __Narrow y) { return {x, y}; }
__OCLUDE_MAKER __Pair __WORD(__halves2, 2)(__Narrow x, __Narrow y) { return {x, y}; }
__OCLUDE_MAKER __Pair __WORD(__floats2, 2_rn)(float x, float y) { return {__ROUND(rn, x), __ROUND(rn, y)}; }
__OCLUDE_MAKER __Pair __WORD(__float22, 2_rn)(float2 v) { return __WORD(__floats2, 2_rn)(v.x, v.y); }
__OCLUDE_MAKER __Pair __WORD(__float2, 2_rn)(float x) { __Narrow both = __ROUND(rn, x); return {both, both}; }
__OCLUDE_MAKER float __low2float(__Pair v) { return __oclude_value(v.x); }
__OCLUDE_MAKER float __high2float(__Pair v) { return __oclude_value(v.y); }
__OCLUDE_MAKER float2 __WORD(__, 22float2)(__Pair v) { return {__low2float(v), __high2float(v)}; }
__OCLUDE_MAKER __Narrow __WORD(__low2, )(__Pair v) { return v.x; }
__OCLUDE_MAKER __Narrow __WORD(__high2, )(__Pair v) { return v.y; }
__OCLUDE_MAKER __Pair __WORD(__low2, 2)(__Pair v) { return {v.x, v.x}; }
__OCLUDE_MAKER __Pair __WORD(__high2, 2)(__Pair v) { return {v.y, v.y}; }
__OCLUDE_MAKER __Pair __WORD(__lows2, 2)(__Pair a, __Pair b) { return {a.x, b.x}; }
__OCLUDE_MAKER __Pair __WORD(__highs2, 2)(__Pair a, __Pair b) { return {a.y, b.y}; }
__OCLUDE_MAKER __Pair __lowhigh2highlow(__Pair v) { return {v.y, v.x}; }

#ifndef __OCLUDE_NO_CONVERSIONS
#define __OCLUDE_DEFINE_CONVERSIONS(T, Wide, function) \
    __OCLUDE_SHARED __Narrow::__Narrow(T x) : __x(__ROUND(rn, (Wide)x).__x) {} \
    __OCLUDE_SHARED __Narrow::operator T() const { return __WORD(__, 2##function)(*this); }
__OCLUDE_CONVERSIONS(__OCLUDE_DEFINE_CONVERSIONS)
__OCLUDE_SHARED __Narrow::__Narrow(double x) : __x(__ROUND(rn, x).__x) {}
__OCLUDE_SHARED __Narrow::operator bool() const { return __oclude_value(*this) != 0; }
__OCLUDE_SHARED __Narrow::operator char() const { return __WORD(__, 2char_rz)(*this); }
__OCLUDE_SHARED __Narrow::operator signed char() const { return __WORD(__, 2char_rz)(*this); }
__OCLUDE_SHARED __Narrow::operator unsigned char() const { return __WORD(__, 2uchar_rz)(*this); }
#endif

/* Arithmetic. */

#define __OCLUDE_EACH_1(pair, single) __OCLUDE_MAKER __Pair pair(__Pair a) { return {single(a.x), single(a.y)}; }
#define __OCLUDE_EACH_2(pair, single) __OCLUDE_MAKER __Pair pair(__Pair a, __Pair b) { return {single(a.x, b.x), single(a.y, b.y)}; }

__OCLUDE_MAKER __Narrow __oclude_saturated(__Narrow x) { return __ROUND(rn, __saturatef(__oclude_value(x))); }
__OCLUDE_MAKER __Narrow __oclude_relu(__Narrow x) { return __oclude_value(x) <= 0 ? __WORD(__ushort_as_, )(0) : x; }
__OCLUDE_EACH_1(__oclude_saturated, __oclude_saturated)
__OCLUDE_EACH_1(__oclude_relu, __oclude_relu)

#define __OCLUDE_OPERATION(T, name, sign) \
    __OCLUDE_MAKER T name(T a, T b) { return __ROUND(rn, __oclude_value(a) sign __oclude_value(b)); }
#define __OCLUDE_VARIANTS(T, name, sign) \
    __OCLUDE_OPERATION(T, name, sign) \
    __OCLUDE_OPERATION(T, name##_rn, sign) \
    __OCLUDE_MAKER T name##_sat(T a, T b) { return __oclude_saturated(name(a, b)); }
#define __OCLUDE_ARITHMETIC(T, n) \
    __OCLUDE_VARIANTS(T, __hadd##n, +) \
    __OCLUDE_VARIANTS(T, __hsub##n, -) \
    __OCLUDE_VARIANTS(T, __hmul##n, *) \
    __OCLUDE_OPERATION(T, __h##n##div, /) \
    __OCLUDE_MAKER T __hfma##n(T a, T b, T c) \
    { \
        return __ROUND(rn, __oclude_fma(__oclude_value(a), __oclude_value(b), __oclude_value(c))); \
    } \
    __OCLUDE_MAKER T __hfma##n##_sat(T a, T b, T c) { return __oclude_saturated(__hfma##n(a, b, c)); } \
    __OCLUDE_MAKER T __hfma##n##_relu(T a, T b, T c) { return __oclude_relu(__hfma##n(a, b, c)); }
__OCLUDE_ARITHMETIC(__Narrow, )
__OCLUDE_ARITHMETIC(__Pair, 2)

__OCLUDE_MAKER __Narrow __hneg(__Narrow x) { return __WORD(__ushort_as_, )(__WORD(__, _as_ushort)(x) ^ 0x8000); }
__OCLUDE_MAKER __Narrow __habs(__Narrow x) { return __WORD(__ushort_as_, )(__WORD(__, _as_ushort)(x) & 0x7fff); }
__OCLUDE_EACH_1(__hneg2, __hneg)
__OCLUDE_EACH_1(__habs2, __habs)
__OCLUDE_MAKER __Pair __hcmadd(__Pair a, __Pair b, __Pair c)
{
    return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

#define __OCLUDE_FUNCTION(name, built_in) \
    __OCLUDE_VALUE __oclude_h##name(__OCLUDE_VALUE) __OCLUDE_COMPUTES(built_in, __OCLUDE_CODE); \
    __OCLUDE_MAKER __Narrow h##name(__Narrow x) { return __ROUND(rn, __oclude_h##name(__oclude_value(x))); } \
    __OCLUDE_EACH_1(h2##name, h##name)
__OCLUDE_FUNCTION(ceil, ceil) __OCLUDE_FUNCTION(floor, floor) __OCLUDE_FUNCTION(rint, rint)
__OCLUDE_FUNCTION(trunc, trunc) __OCLUDE_FUNCTION(sqrt, sqrt) __OCLUDE_FUNCTION(rsqrt, rsqrt)
__OCLUDE_FUNCTION(cos, cos) __OCLUDE_FUNCTION(sin, sin) __OCLUDE_FUNCTION(tanh, tanh)
__OCLUDE_FUNCTION(tanh_approx, tanh) __OCLUDE_FUNCTION(exp, exp) __OCLUDE_FUNCTION(exp2, exp2)
__OCLUDE_FUNCTION(exp10, exp10) __OCLUDE_FUNCTION(log, log) __OCLUDE_FUNCTION(log2, log2)
__OCLUDE_FUNCTION(log10, log10)
__OCLUDE_MAKER __Narrow hrcp(__Narrow x) { return __ROUND(rn, (__OCLUDE_VALUE)1 / __oclude_value(x)); }
__OCLUDE_EACH_1(h2rcp, hrcp)

/* Comparisons. A name that ends in u is true of a NaN. */

__OCLUDE_MAKER __Narrow __oclude_truth(__Narrow *, bool is_true) { return __WORD(__ushort_as_, )(is_true ? __OCLUDE_ONE : 0); }
#define __OCLUDE_COMPARISON(name, u, test) \
    __OCLUDE_MAKER bool __h##name##u(__Narrow x, __Narrow y) { __OCLUDE_VALUE a = __oclude_value(x), b = __oclude_value(y); return test; } \
    __OCLUDE_MAKER bool __hb##name##u##2(__Pair a, __Pair b) { return __h##name##u(a.x, b.x) & __h##name##u(a.y, b.y); } \
    __OCLUDE_MAKER __Pair __h##name##u##2(__Pair a, __Pair b) \
    { \
        return {__oclude_truth(&a.x, __h##name##u(a.x, b.x)), __oclude_truth(&a.x, __h##name##u(a.y, b.y))}; \
    } \
    __OCLUDE_MAKER unsigned __h##name##u##2_mask(__Pair a, __Pair b) \
    { \
        return (__h##name##u(a.x, b.x) ? 0xffff : 0) | (__h##name##u(a.y, b.y) ? 0xffff0000 : 0); \
    }
__OCLUDE_COMPARISON(eq, , a == b) __OCLUDE_COMPARISON(eq, u, !__builtin_islessgreater(a, b))
__OCLUDE_COMPARISON(ne, , __builtin_islessgreater(a, b)) __OCLUDE_COMPARISON(ne, u, a != b)
__OCLUDE_COMPARISON(lt, , a < b) __OCLUDE_COMPARISON(lt, u, !(a >= b))
__OCLUDE_COMPARISON(le, , a <= b) __OCLUDE_COMPARISON(le, u, !(a > b))
__OCLUDE_COMPARISON(gt, , a > b) __OCLUDE_COMPARISON(gt, u, !(a <= b))
__OCLUDE_COMPARISON(ge, , a >= b) __OCLUDE_COMPARISON(ge, u, !(a < b))

__OCLUDE_MAKER bool __hisnan(__Narrow x) { return __hneu(x, x); }
__OCLUDE_MAKER __Pair __hisnan2(__Pair v) { return __hneu2(v, v); }
__OCLUDE_MAKER int __hisinf(__Narrow x) { return (__oclude_value(x) == INFINITY) - (__oclude_value(x) == -INFINITY); }

/* Of two zeros the positive one is the larger. */
#define __OCLUDE_NARROW_EXTREME(name, wins, join) \
    __OCLUDE_MAKER __Narrow __h##name(__Narrow a, __Narrow b) \
    { \
        unsigned short x = __WORD(__, _as_ushort)(a), y = __WORD(__, _as_ushort)(b); \
        return __WORD(__ushort_as_, )(__heq(a, b) ? x join y : wins(a, b) | __hisnan(b) ? x : y); \
    } \
    __OCLUDE_MAKER __Narrow __h##name##_nan(__Narrow a, __Narrow b) \
    { \
        return __hisnan(a) | __hisnan(b) ? __WORD(__ushort_as_, )(0x7fff) : __h##name(a, b); \
    } \
    __OCLUDE_EACH_2(__h##name##2, __h##name) \
    __OCLUDE_EACH_2(__h##name##2_nan, __h##name##_nan)
__OCLUDE_NARROW_EXTREME(max, __hgt, &)
__OCLUDE_NARROW_EXTREME(min, __hlt, |)

/* Operators. Two pairs compare as true if both halves do. */

#define __OCLUDE_OPERATOR(T, sign) \
    __OCLUDE_MAKER T operator sign(const T &a, const T &b) { return __ROUND(rn, __oclude_value(a) sign __oclude_value(b)); } \
    __OCLUDE_MAKER T &operator sign##=(T &a, const T &b) { return a = a sign b; }
#define __OCLUDE_RELATION(T, sign, function) __OCLUDE_MAKER bool operator sign(const T &a, const T &b) { return function(a, b); }
#define __OCLUDE_OPERATORS(T, b, n, one) \
    __OCLUDE_OPERATOR(T, +) __OCLUDE_OPERATOR(T, -) __OCLUDE_OPERATOR(T, *) __OCLUDE_OPERATOR(T, /) \
    __OCLUDE_RELATION(T, ==, __h##b##eq##n) __OCLUDE_RELATION(T, !=, __h##b##neu##n) \
    __OCLUDE_RELATION(T, <, __h##b##lt##n) __OCLUDE_RELATION(T, <=, __h##b##le##n) \
    __OCLUDE_RELATION(T, >, __h##b##gt##n) __OCLUDE_RELATION(T, >=, __h##b##ge##n) \
    __OCLUDE_MAKER T operator+(const T &a) { return a; } \
    __OCLUDE_MAKER T operator-(const T &a) { return __hneg##n(a); } \
    __OCLUDE_MAKER T &operator++(T &a) { return a += one; } \
    __OCLUDE_MAKER T &operator--(T &a) { return a -= one; } \
    __OCLUDE_MAKER T operator++(T &a, int) { T old = a; ++a; return old; } \
    __OCLUDE_MAKER T operator--(T &a, int) { T old = a; --a; return old; }
#ifndef __OCLUDE_NO_OPERATORS
__OCLUDE_OPERATORS(__Narrow, , , __WORD(__ushort_as_, )(__OCLUDE_ONE))
#endif
#ifndef __OCLUDE_NO_PAIR_OPERATORS
__OCLUDE_OPERATORS(__Pair, b, 2, __Pair(__WORD(__ushort_as_, )(__OCLUDE_ONE), __WORD(__ushort_as_, )(__OCLUDE_ONE)))
#endif

/* Templates, so that they give way to those that older programs define for themselves. */
template <class = void> __OCLUDE_INLINE __Narrow atomicAdd(__Narrow *to, __Narrow value)
{
    return __WORD(__ushort_as_, )(__oclude_atomic_add(to, __WORD(__, _as_ushort)(value)));
}
template <class = void> __OCLUDE_INLINE __Pair atomicAdd(__Pair *to, __Pair value)
{
    return __builtin_bit_cast(__Pair, __oclude_atomic_add(to, __builtin_bit_cast(unsigned, value)));
}

#undef __Narrow
#undef __Pair
#undef __WORD
#undef __ROUND
#undef __OCLUDE_NARROW
#undef __OCLUDE_PAIR
#undef __OCLUDE_VALUE
#undef __OCLUDE_CODE
#undef __OCLUDE_WORD
#undef __OCLUDE_ONE
#undef __OCLUDE_NO_CONVERSIONS
#undef __OCLUDE_NO_OPERATORS
#undef __OCLUDE_NO_PAIR_OPERATORS
