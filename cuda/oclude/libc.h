/* The parts of the C and C++ libraries that nvcc gives without an #include, and that are small. */
#pragma once
#pragma clang system_header

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* C's own math.h, for its constants and the host's functions. That of C++ is <cmath>, which takes
 * longer than all the rest. */
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <math.h>
#undef _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#undef fpclassify
#undef isfinite
#undef isgreater
#undef isgreaterequal
#undef isinf
#undef isless
#undef islessequal
#undef islessgreater
#undef isnan
#undef isnormal
#undef isunordered
#undef signbit

#include <initializer_list>
#include <limits>
#include <new>

extern "C" __device__ int printf(const char *format, ...);

__OCLUDE_INLINE void __assert_fail(const char *, const char *, unsigned, const char *) { __builtin_trap(); }

__OCLUDE_INLINE void *memcpy(void *to, const void *from, size_t size) { return __builtin_memcpy(to, from, size); }
__OCLUDE_INLINE void *memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }

__OCLUDE_MEMBER void *operator new(size_t, void *place) noexcept { return place; }
__OCLUDE_MEMBER void *operator new[](size_t, void *place) noexcept { return place; }
__OCLUDE_MEMBER void operator delete(void *, void *) noexcept {}
__OCLUDE_MEMBER void operator delete[](void *, void *) noexcept {}

/* The pack makes each of these give way to the one in <algorithm>. */
namespace std {
template <class T, class... None, class = char[!sizeof...(None)]>
constexpr const T &min(const T &a, const T &b, None...) { return b < a ? b : a; }
template <class T, class... None, class = char[!sizeof...(None)]>
constexpr const T &max(const T &a, const T &b, None...) { return a < b ? b : a; }
using ::memcpy, ::memset, ::printf;
}
