/* The tensor cores, declared so that their use is refused by name. */
#pragma once
#pragma clang system_header

#include "cuda_bf16.h"

#define __OCLUDE_TENSOR(T, name) \
    template <class... Any> T name(const Any &...) __OCLUDE_UNSUPPORTED("oclude has no tensor cores");

namespace nvcuda::wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
namespace precision { struct tf32; }
enum layout_t { mem_row_major, mem_col_major };

template <class T> struct __element { typedef T type; };
template <> struct __element<precision::tf32> { typedef float type; };
template <class Use, int m, int n, int k, class T, class Layout = void> struct fragment {
    typedef typename __element<T>::type element_type;
    static constexpr int num_elements = 8, num_storage_elements = 8;
    element_type x[num_elements];
};

__OCLUDE_TENSOR(void, fill_fragment) __OCLUDE_TENSOR(void, mma_sync) __OCLUDE_TENSOR(float, __float_to_tf32)
__OCLUDE_TENSOR(void, load_matrix_sync) __OCLUDE_TENSOR(void, store_matrix_sync)
}
