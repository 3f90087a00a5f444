/* The vector types, with CUDA's sizes and alignments. */
#pragma once
#pragma clang system_header

#define __OCLUDE_MAKER static __attribute__((host, device, always_inline, nodebug)) inline

#define __OCLUDE_VECTORS(name, T)                                                                  \
    struct name##1                                                                                 \
    {                                                                                              \
        T x;                                                                                       \
    };                                                                                             \
    struct __align__(2 * sizeof(T)) name##2                                                        \
    {                                                                                              \
        T x, y;                                                                                    \
    };                                                                                             \
    struct name##3                                                                                 \
    {                                                                                              \
        T x, y, z;                                                                                 \
    };                                                                                             \
    struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4                                   \
    {                                                                                              \
        T x, y, z, w;                                                                              \
    };                                                                                             \
    __OCLUDE_MAKER name##1 make_##name##1(T x)                                                     \
    {                                                                                              \
        return {x};                                                                                \
    }                                                                                              \
    __OCLUDE_MAKER name##2 make_##name##2(T x, T y)                                                \
    {                                                                                              \
        return {x, y};                                                                             \
    }                                                                                              \
    __OCLUDE_MAKER name##3 make_##name##3(T x, T y, T z)                                           \
    {                                                                                              \
        return {x, y, z};                                                                          \
    }                                                                                              \
    __OCLUDE_MAKER name##4 make_##name##4(T x, T y, T z, T w)                                      \
    {                                                                                              \
        return {x, y, z, w};                                                                       \
    }

__OCLUDE_VECTORS(char, signed char)
__OCLUDE_VECTORS(uchar, unsigned char)
__OCLUDE_VECTORS(short, short)
__OCLUDE_VECTORS(ushort, unsigned short)
__OCLUDE_VECTORS(int, int)
__OCLUDE_VECTORS(uint, unsigned)
__OCLUDE_VECTORS(long, long)
__OCLUDE_VECTORS(ulong, unsigned long)
__OCLUDE_VECTORS(longlong, long long)
__OCLUDE_VECTORS(ulonglong, unsigned long long)
__OCLUDE_VECTORS(float, float)
__OCLUDE_VECTORS(double, double)

struct dim3 {
    unsigned x, y, z;
    __attribute__((always_inline, nodebug)) constexpr dim3(unsigned x = 1, unsigned y = 1,
                                                           unsigned z = 1)
        : x(x), y(y), z(z)
    {
    }
    __attribute__((always_inline, nodebug)) constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z)
    {
    }
    __attribute__((always_inline, nodebug)) constexpr operator uint3() const
    {
        return {x, y, z};
    }
};
