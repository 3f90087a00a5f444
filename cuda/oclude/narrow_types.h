/* The structs of __half and __nv_bfloat16, and of their pairs. passes/ir/debug_types.c knows their
 * names and members. narrow.h defines the conversions. */
#pragma once
#pragma clang system_header

#define __OCLUDE_SHARED __attribute__((host, device, always_inline, nodebug)) inline

int __oclude_clamp(int, int, int) __OCLUDE_COMPUTES(clamp, "iii");

#define __OCLUDE_CONVERSIONS(each) \
    each(float, float, float) each(short, int, short_rz) each(unsigned short, int, ushort_rz) \
    each(int, int, int_rz) each(unsigned, unsigned, uint_rz) each(long, long long, ll_rz) \
    each(unsigned long, unsigned long long, ull_rz) each(long long, long long, ll_rz) \
    each(unsigned long long, unsigned long long, ull_rz)
#define __OCLUDE_DECLARE_CONVERSION(T, Wide, function) \
    __OCLUDE_SHARED __OCLUDE_NARROW(T); \
    __OCLUDE_SHARED operator T() const;
#define __OCLUDE_DECLARE_CONVERSIONS \
    __OCLUDE_CONVERSIONS(__OCLUDE_DECLARE_CONVERSION) \
    __OCLUDE_SHARED __OCLUDE_NARROW(double); \
    __OCLUDE_SHARED operator bool() const; \
    __OCLUDE_SHARED operator char() const; \
    __OCLUDE_SHARED operator signed char() const; \
    __OCLUDE_SHARED operator unsigned char() const;

/* A volatile one is read and written by way of its raw form. */
#define __OCLUDE_NARROW_MEMBERS(Narrow, Stored) \
    Stored __x; \
    Narrow() = default; \
    __OCLUDE_SHARED constexpr Narrow(const Narrow##_raw &raw) : __x(__builtin_bit_cast(Stored, raw.x)) {} \
    __OCLUDE_SHARED operator Narrow##_raw() const { return {__builtin_bit_cast(unsigned short, __x)}; } \
    __OCLUDE_SHARED operator Narrow##_raw() const volatile { return {__builtin_bit_cast(unsigned short, (Stored)__x)}; } \
    __OCLUDE_SHARED void operator=(const Narrow##_raw &raw) volatile { __x = __builtin_bit_cast(Stored, raw.x); } \
    __OCLUDE_SHARED Narrow &operator=(const Narrow##_raw &raw) { return *this = Narrow(raw); }

#define __OCLUDE_RAW_FORMS(Narrow) \
    struct Narrow##_raw { unsigned short x; }; \
    struct __align__(4) Narrow##2_raw { unsigned short x, y; };

#define __OCLUDE_PAIR_OF(Narrow) \
    struct __align__(4) Narrow##2 { \
        Narrow x, y; \
        Narrow##2() = default; \
        __OCLUDE_SHARED constexpr Narrow##2(const Narrow &x, const Narrow &y) : x(x), y(y) {} \
        __OCLUDE_SHARED Narrow##2(const Narrow##2_raw &raw) : x(Narrow##_raw{raw.x}), y(Narrow##_raw{raw.y}) {} \
        __OCLUDE_SHARED operator Narrow##2_raw() const { return __builtin_bit_cast(Narrow##2_raw, *this); } \
    };
